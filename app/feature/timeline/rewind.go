package timeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/tool/git"
)

// RewindRequest asks for a worktree to be put back to a checkpoint.
type RewindRequest struct {
	builder.Ref
	N int `json:"n"`
	// Quiet tells the agent nothing.
	Quiet bool `json:"quiet,omitempty"`
}

// Rewound is what a rewind or a rebuild has done.
type Rewound struct {
	builder.Ref
	N int `json:"n"`
	// Undo is the checkpoint that has the worktree as it was before.
	Undo int `json:"undo"`
	// Files are those that have changed.
	Files    []string `json:"files"`
	Warnings []string `json:"warnings,omitempty"`
}

// Summary words the result in one sentence.
func (r Rewound) Summary() string {
	return fmt.Sprintf("Put %s back to checkpoint %d, which changed %s.", r.ID, r.N, builder.Count(len(r.Files), "file"))
}

// Rewind puts a worktree back to a checkpoint, after making one of the present.
var Rewind = action.Action[RewindRequest, Rewound]{
	Name: "rewind",
	Description: "Puts a builder's worktree back to the checkpoint `n`, after making one of the present, and tells its agent. " +
		"A worktree that has gone is made again first.",
	Lock: action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request RewindRequest) error {
		return action.Require(snapshot, request.Ref, action.Owned, action.Trusted, action.Readable, action.BetweenTurns, rewindable)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request RewindRequest) (Rewound, error) {
		result, err := rewind(ctx, host, s, &request.N)
		if err != nil {
			return result, fmt.Errorf("%s was not rewound: %w", request.ID, err)
		}
		if !request.Quiet && !s.Builder.WorktreeMissing && result.Undo != result.N {
			result.tell(context.WithoutCancel(ctx), host, s)
		}
		return result, nil
	}),
}

// Rebuild makes a worktree that has gone again, from its last checkpoint.
var Rebuild = action.Action[builder.Ref, Rewound]{
	Name:        "rebuild",
	Description: "Makes a builder's worktree that has gone again, from its last checkpoint.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Trusted, action.Readable, rewindable, func(b builder.Builder) error {
			if !b.WorktreeMissing {
				return action.Refuse(action.CodeNothingToDo, "its worktree is there",
					"the worktree of %s is there; `muster rewind` puts it back", b.ID)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Rewound, error) {
		result, err := rewind(ctx, host, s, nil)
		if err != nil {
			return result, fmt.Errorf("%s was not rebuilt: %w", ref.ID, err)
		}
		return result, nil
	}),
}

func rewindable(b builder.Builder) error {
	switch {
	case !b.WorktreeMissing || b.SharedFolder:
		return action.OwnWorktree(b)
	case b.Status.Running():
		return action.Refuse(action.CodeBusy, "it runs in a folder that has gone",
			"%s still runs in the folder that has gone; run `muster stop %[1]s` first", b.ID)
	}
	return nil
}

// rewind goes to a checkpoint or, with none named, to the latest.
func rewind(ctx context.Context, host *action.Host, s action.Subject, n *int) (result Rewound, err error) {
	b := s.Builder
	book, err := checkpoint.Book{Paths: host.Paths, Key: b.Handle}.Open(ctx)
	if err != nil {
		return result, err
	}
	defer book.Close()
	if len(book.Checkpoints) == 0 {
		return result, errors.New("it has no checkpoint")
	}
	result = Rewound{Ref: b.Ref(), N: *cmp.Or(n, new(book.Latest().N))}
	target, err := stateOf(book.Book, book.List, result.N)
	if err != nil {
		return result, err
	}
	shelf := book.Shelf(repositoryOf(b.Workspace, book.List))
	if b.WorktreeMissing {
		if result.Warnings, err = replant(ctx, host, shelf, b.WorktreePath, target); err != nil {
			return result, err
		}
		defer func() { result.Warnings = append(result.Warnings, project.Refurnish(ctx, host.Store, b)...) }()
	}
	moment := checkpoint.Moment{Cause: checkpoint.BeforeRewind, Top: b.WorktreePath, Conversation: b.ConversationID}
	undo, present, err := book.Add(ctx, moment)
	if err != nil {
		return result, err
	}
	result.Undo = undo.N
	if n == nil && present.Head != target.Head && git.Contains(ctx, shelf.Repository, present.Head, target.Head) {
		result.Warnings = append(result.Warnings,
			fmt.Sprintf("its branch has later commits than checkpoint %d, and is rebuilt with those; "+
				"`muster rewind %s %[1]d` gives the checkpoint itself", result.N, b.ID))
		result.N = undo.N
		return result, nil
	}
	result.Files, _ = shelf.Changed(ctx, present, target) // the rewind itself says what is wrong
	done, err := git.Rewind{Shelf: shelf, Top: b.WorktreePath, From: present, To: target, MayMove: mayMove(ctx, b, book)}.Run(ctx)
	if err != nil {
		return result, fmt.Errorf("%w. Checkpoint %d has the worktree as it was; rewind again, to either", err, undo.N)
	}
	result.warnOf(done, target)
	// The next turn's own diff begins here.
	moment.Cause = checkpoint.AfterRewind
	if _, _, err := book.Add(context.WithoutCancel(ctx), moment); err != nil {
		result.Warnings = append(result.Warnings, err.Error())
	}
	return result, nil
}

func replant(ctx context.Context, host *action.Host, shelf git.Shelf, top string, state git.State) ([]string, error) {
	unlock, err := safefile.Lock(ctx, source.RepositoryLock(host.Paths, shelf.Repository))
	if err != nil {
		return nil, err
	}
	defer unlock()
	return shelf.Replant(ctx, top, state)
}

// mayMove lets a rewind move only a branch that is the builder's own, and only from a commit that some checkpoint has.
func mayMove(ctx context.Context, b builder.Builder, book *checkpoint.Open) func(branch, tip string) bool {
	return func(branch, tip string) bool {
		pair, _ := git.PairOf(ctx, b)
		own := branch == pair.Origin.Branch || branch != git.ShortRef(pair.Origin.Ref) &&
			git.BeganSince(ctx, b.WorktreePath, branch, pair.Origin.At)
		shelf := book.Shelf(book.Repository)
		return own && slices.ContainsFunc(book.Checkpoints, func(one checkpoint.Checkpoint) bool {
			state, _ := book.State(one.State)
			return state.Head == tip || one.N == book.Latest().N && git.Contains(ctx, shelf.Repository, state.Head, tip)
		})
	}
}

func (r *Rewound) warnOf(done git.Rewound, target git.State) {
	left := setOfNames(done.Left)
	r.Files = append([]string{}, slices.DeleteFunc(r.Files, func(name string) bool { return left[name] })...)
	if len(done.Left) > 0 {
		r.Warnings = append(r.Warnings,
			"these stay as they are, since they are ignored, too large for a checkpoint or other repositories: "+builder.FewOf(done.Left))
	}
	if done.Detached {
		r.Warnings = append(r.Warnings, "it is on no branch now, since "+target.Branch+" has moved on and is not its own to move back")
	}
}

func setOfNames(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

// tell has the agent know what was undone, now or at its next start.
func (r *Rewound) tell(ctx context.Context, host *action.Host, s action.Subject) {
	const most = 40
	text := "I have rewound your worktree, with its commits and its index, to an earlier state."
	if len(r.Files) > 0 {
		files := strings.Join(r.Files[:min(most, len(r.Files))], "\n")
		if len(r.Files) > most {
			files += fmt.Sprintf("\nand %d more", len(r.Files)-most)
		}
		text += " What was done to these files since is undone:\n" + lifecycle.Quoted(files) + "\n"
	}
	text += " Read a file again before you change it. Do not redo anything now: only confirm, and wait for my next message."
	if err := lifecycle.Leave(ctx, host, s, strings.ReplaceAll(text, "\n ", "\n")); err != nil {
		r.Warnings = append(r.Warnings, "its agent was not told: "+err.Error())
	}
}
