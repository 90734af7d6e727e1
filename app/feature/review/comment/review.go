package comment

import (
	"context"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/store/checkpoint"
)

// ReviewRequest asks for all that a review of a builder's work shows.
type ReviewRequest struct {
	inspect.DiffRequest
	// Whole names the files whose whole text is wanted, for more context.
	Whole []string `json:"whole,omitempty"`
}

// Review is a builder's work with the user's marks on it.
type Review struct {
	inspect.Changes
	Comments []Comment `json:"comments"`
	// Viewed has the version of each file that the user has marked as viewed.
	Viewed map[string]string `json:"viewed"`
	// Texts has the files that were asked for, and those with comments.
	Texts map[string]string `json:"texts"`
	// Looked names the state in which the user has last seen the work, for `since`.
	Looked string `json:"looked,omitempty"`
	// Problem is why the marks cannot be read.
	Problem string `json:"problem,omitempty"`
}

// Read returns a builder's work with its comments and marks.
var Read = action.Action[ReviewRequest, Review]{
	Name:        "review",
	Description: "Returns a builder's work as `diff` does, with its open comments, its marks of viewed files, and the files in `whole`.",
	Check:       func(snapshot builder.Snapshot, request ReviewRequest) error { return reviewable(snapshot, request.Ref) },
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request ReviewRequest) (Review, error) {
		changes, err := request.Changes(ctx, host, s, true)
		if err != nil {
			return Review{}, err
		}
		stored, damage := load(host, s.Builder)
		files := worktreeOf(ctx, s.Builder)
		result := Review{Changes: changes, Comments: stored.open(files), Viewed: stored.Viewed, Texts: map[string]string{}}
		list, _ := checkpoint.Book{Paths: host.Paths, Key: s.Builder.Handle}.Read() // the list of turns says what is wrong
		result.Looked = list.Looked
		if damage != nil {
			result.Problem = damage.Error()
		}
		names := request.Whole
		for _, one := range result.Comments {
			names = append(names, one.File)
		}
		for _, name := range names {
			if text, err := files.text(name); err == nil {
				result.Texts[name] = text
			}
		}
		return result, nil
	}),
}

// Look says that the user has seen a patch.
type Look struct {
	inspect.DiffRequest
	// Digest is the patch's, as DigestOf gives it.
	Digest string `json:"digest"`
}

// DigestOf names a patch of a Review.
func DigestOf(patch string) string { return config.ShortHash(patch) }

// MarkLooked notes the state in which the user has seen a builder's work.
var MarkLooked = action.Action[Look, action.None]{
	Name:        "mark-looked",
	Description: "Keeps a builder's files as those that the user has last seen, unless they have changed since the patch with `digest`.",
	Check: func(snapshot builder.Snapshot, request Look) error {
		return action.Require(snapshot, request.Ref, action.OwnWorktree)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request Look) (action.None, error) {
		conf, _ := host.Config() // with a broken file, the defaults hold
		changes, err := request.Changes(ctx, host, s, true)
		if err != nil || !conf.Checkpoints || DigestOf(changes.Patch) != request.Digest {
			return action.None{}, err
		}
		book, err := checkpoint.Book{Paths: host.Paths, Key: s.Builder.Handle}.Open(ctx)
		if err != nil {
			return action.None{}, err
		}
		defer book.Close()
		return action.None{}, book.NoteLook(ctx, s.Builder.WorktreePath)
	}),
}

// Viewing marks a file as viewed in one version.
type Viewing struct {
	builder.Ref
	File string `json:"file"`
	// Version is any text that changes when the file does. With none, the mark is taken away.
	Version string `json:"version,omitempty"`
}

// MarkViewed marks a file as viewed, or takes the mark away.
var MarkViewed = action.Action[Viewing, action.None]{
	Name:        "mark-viewed",
	Description: "Marks a builder's file as viewed in a `version`, or with none takes the mark away.",
	Check:       func(snapshot builder.Snapshot, request Viewing) error { return action.Require(snapshot, request.Ref) },
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request Viewing) (action.None, error) {
		return action.None{}, change(ctx, host, s.Builder, func(stored *review) error {
			stored.Viewed[request.File] = request.Version
			if request.Version == "" {
				delete(stored.Viewed, request.File)
			}
			return nil
		})
	}),
}
