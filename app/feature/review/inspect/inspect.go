// Package inspect declares the ways of looking at a builder: its screen, its diff and its files.
package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/pulls"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/tool/git"
)

// Screen is what a builder's terminal shows.
type Screen struct {
	builder.Ref
	Text string `json:"text"`
}

// Peek returns a builder's last screen or, if its terminal has closed, its last words. It types nothing and resizes nothing.
var Peek = action.Action[builder.Ref, Screen]{
	Name:        "peek",
	Description: "Returns a builder's last screen or, if its terminal has closed, its last words. It leaves a turn unread.",
	Alone:       true,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Readable, func(b builder.Builder) error {
			if b.Status == builder.Stopped {
				return nil
			}
			return action.Hosted(b)
		})
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (Screen, error) {
		b, _ := snapshot.Find(ref)
		from, err := host.SourceOf(b)
		if err != nil {
			return Screen{}, err
		}
		text, err := from.Peek(ctx, b)
		if errors.Is(err, source.ErrNoScreen) {
			text, err = lastWords(ctx, host, from, b)
		}
		if err != nil {
			return Screen{}, fmt.Errorf("%s cannot be shown: %w", b.ID, err)
		}
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = strings.TrimRight(line, " ")
		}
		return Screen{Ref: ref, Text: strings.Trim(strings.Join(lines, "\n"), "\n")}, nil
	},
}

// lastWords stands in for a screen: the last reply, with what the user said before and after it.
func lastWords(ctx context.Context, host *action.Host, from source.Source, b builder.Builder) (string, error) {
	conversation, err := from.Conversation(ctx, b)
	if err != nil {
		return "", err
	}
	turns, _ := readLog(ctx, host, conversation) // with none, the cause is that there is no screen
	if len(turns) == 0 {
		return "", fmt.Errorf("%w, and no words of its are kept; start it", source.ErrNoScreen)
	}
	const few = 3
	parts := []string{"Its terminal has closed. These are the last words of its conversation."}
	for _, turn := range turns[max(0, len(turns)-few):] {
		if turn.Role == "user" {
			turn.Text = "> " + strings.ReplaceAll(turn.Text, "\n", "\n> ")
		}
		parts = append(parts, turn.Text)
	}
	return strings.Join(parts, "\n\n"), nil
}

// MarkRead clears a builder's unread mark. So does attaching to it, or writing to it.
var MarkRead = action.Action[builder.Ref, action.None]{
	Name:        "mark-read",
	Description: "Clears a builder's unread mark.",
	Alone:       true,
	Check:       func(snapshot builder.Snapshot, ref builder.Ref) error { return action.Require(snapshot, ref) },
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, _ builder.Ref) (action.None, error) {
		return action.None{}, host.MarkRead(ctx, s.Builder)
	}),
}

// LookAgain is for a window whose user has turned to a builder. Nothing announces what they have done there in an editor or a shell.
var LookAgain = action.Action[builder.Ref, action.None]{
	Name:        "look-again",
	Description: "Has a builder's `detail` found again for those who watch it, and its pull request asked for if that is due.",
	Check:       func(snapshot builder.Snapshot, ref builder.Ref) error { return action.Require(snapshot, ref) },
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (action.None, error) {
		host.LookAgain(ref)
		pulls.Glance(ctx, host, s.Snapshot, []builder.Builder{s.Builder})
		return action.None{}, nil
	}),
}

// Dismiss clears the mark of a failed or interrupted turn, or of a pull request's news, and tells the agent nothing.
var Dismiss = action.Action[builder.Ref, action.None]{
	Name:        "dismiss",
	Description: "Clears the mark of a failed or interrupted turn, or of a pull request's news, and tells the agent nothing.",
	Lock:        action.LockBuilder,
	Alone:       true,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, func(b builder.Builder) error {
			if !b.Attention.Dismissible() {
				return action.Refuse(action.CodeNothingToDo, "nothing went wrong", "the last turn of %s neither failed nor was cut off",
					b.ID)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, _ builder.Ref) (action.None, error) {
		if s.Builder.Attention.OfPullRequest() {
			return action.None{}, pulls.Settle(ctx, host, s.Builder, s.Builder.Pull.News[:1])
		}
		return action.None{}, s.Source.Dismiss(ctx, s.Builder)
	}),
}

// Changes are a builder's work, as a patch.
type Changes struct {
	builder.Ref
	// Base is the branch that the patch is against. With no base it is the commit that the builder began at,
	// or HEAD where only uncommitted work is shown.
	Base  string `json:"base"`
	Patch string `json:"patch"`
	// Cut is true where the patch was longer than git.MaxDiff.
	Cut bool `json:"cut,omitempty"`
}

// DiffRequest asks for a builder's work.
type DiffRequest struct {
	builder.Ref
	// Uncommitted leaves out what it has committed.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Against is the id of another builder of its workspace, from whose files the patch then leads.
	Against string `json:"against,omitempty"`
	// Since is the `looked` of an earlier `review`, from which the patch then leads.
	Since string `json:"since,omitempty"`
}

// options returns what git needs for the request, and the name of what the patch leads from if that is not the base.
func (r DiffRequest) options(host *action.Host, s action.Subject) (options git.DiffOptions, from string, err error) {
	switch {
	case r.Uncommitted:
		return git.DiffOptions{Uncommitted: true}, "HEAD", nil
	case r.Against != "":
		ref := builder.Ref{Workspace: r.Workspace, ID: r.Against}
		other, _ := s.Snapshot.Find(ref)
		return git.DiffOptions{Against: other.WorktreePath}, r.Against, action.Require(s.Snapshot, ref, action.Trusted, action.HasFolder)
	case r.Since != "":
		book := checkpoint.Book{Paths: host.Paths, Key: s.Builder.Handle}
		state, err := book.State(r.Since)
		if err != nil {
			return options, "", errors.New("what you last saw has been thinned out of its checkpoints; look at all its changes")
		}
		return git.DiffOptions{Since: &state, Shelf: book.Shelf(s.Builder.WorktreePath)}, "your last look", nil
	}
	return options, "", nil
}

// Diff returns a builder's branch against its base, with its uncommitted work.
var Diff = action.Action[DiffRequest, Changes]{
	Name:        "diff",
	Description: "Returns a builder's work against its base, committed or not. It leaves a turn unread.",
	Check: func(snapshot builder.Snapshot, request DiffRequest) error {
		return action.Require(snapshot, request.Ref, action.HasFolder)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request DiffRequest) (Changes, error) {
		return request.Changes(ctx, host, s, false)
	}),
}

// Changes is Diff for another action, which may want git.DiffOptions.FullNames.
func (r DiffRequest) Changes(ctx context.Context, host *action.Host, s action.Subject, fullNames bool) (Changes, error) {
	b := s.Builder
	options, from, err := r.options(host, s)
	if err != nil {
		return Changes{}, err
	}
	options.FullNames = fullNames
	// With no base or no branch, the pair still has what is known.
	pair, err := git.PairOf(ctx, b)
	if pair.Top == "" {
		return Changes{}, fmt.Errorf("%s has no diff: %w", b.ID, err)
	}
	changes := Changes{Ref: b.Ref(), Base: cmp.Or(from, pair.Base, fmt.Sprintf("%.12s", pair.Origin.Commit), "HEAD")}
	changes.Patch, changes.Cut, err = pair.Diff(ctx, options)
	return changes, err
}
