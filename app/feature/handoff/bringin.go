package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// arrival is what a builder has gained elsewhere.
type arrival struct {
	// work is a later handoff's worktree, if there has been one.
	work *git.Packed
	// pushed is the branch on the remote, if it has been pushed since the latest handoff.
	pushed string
	// hold is what of them waits for the user's trust. trusted is true where the user has given that to all.
	hold    hold
	trusted bool
}

// commit returns one that shows what has arrived.
func (a arrival) commit() string {
	if a.work != nil {
		return a.work.Commit + " " + a.work.Head
	}
	return a.pushed
}

func fetchWork(ctx context.Context, origin remote, record Record) (*git.Packed, error) {
	if err := origin.Fetch(ctx, record.Work); err != nil {
		return nil, fmt.Errorf("its work cannot be fetched: %w", err)
	}
	work, err := git.OpenPacked(ctx, origin.Repository, record.Work)
	if err == nil && work.Head != record.Commit {
		err = errors.New("it is not on the commit that the record names")
	}
	if err != nil {
		return nil, fmt.Errorf("its work is malformed (%w); ask @%s to hand it off again", err, record.From)
	}
	return &work, nil
}

func (t ownership) fetchArrival(ctx context.Context, origin remote, now view) (a arrival, err error) {
	// A closed record's work is gone from the remote.
	if t.Record.Work != t.Work && t.Record.State != builder.HandoffClosed && now.Commit != "" {
		// So is that of a take-back, if it had a conversation.
		a.work, err = fetchWork(ctx, origin, t.Record)
		if err != nil && (t.Record.State != builder.HandoffTakenBack || ctx.Err() != nil) {
			return a, err
		}
	}
	if tip := now.branch(t.Record.Branch); tip != "" && tip != t.Record.Pushed {
		a.pushed = tip
		return a, origin.Fetch(ctx, tip)
	}
	return a, nil
}

// bringIn makes a builder's worktree hold what has arrived. If that cannot be done in place, the worktree goes
// whole to the trash, and a new one gets its ignored files and those of its changes that nobody has overtaken.
func (t *ownership) bringIn(
	ctx context.Context, host *action.Host, origin remote, b builder.Builder, a arrival,
) (salvaged string, err error) {
	top := b.WorktreePath
	head := git.Tip(ctx, origin.Repository, t.Branch)
	if a.work != nil {
		head = a.work.Head
	}
	if a.pushed != "" && !git.Contains(ctx, origin.Repository, head, a.pushed) {
		head = a.pushed
	} else if a.work == nil && !t.Replacing {
		return "", nil
	}
	// The hold is on disk before any of its files.
	earlier := t.holdOf(top)
	h := a.holdAfter(earlier)
	t.Untrusted = h.holds()
	if err := t.become(host.Store, t.Stage); err != nil {
		return "", err
	}
	if a.work == nil && !t.Replacing && git.Branch(top) == t.Branch && (h.holds() || !earlier.holds()) {
		if err := h.put(ctx, origin.Repository, top, t.Branch); err != nil || git.FastForward(ctx, top, head) == nil {
			return "", err
		}
	}
	return t.replace(ctx, host, origin, top, head, a, h)
}

// holdAfter returns the hold of a worktree that may have had one before. What was not trusted then is not now.
func (a arrival) holdAfter(earlier hold) hold {
	h := a.hold
	h.Ignored = earlier.Ignored
	if !a.trusted {
		h.Files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(h.Files, earlier.Files))))
	}
	return h
}

func (t *ownership) replace(
	ctx context.Context, host *action.Host, origin remote, top, head string, a arrival, h hold,
) (salvaged string, err error) {
	changes := a.work
	if changes == nil {
		changes = git.PackAsItIs(ctx, top)
	}
	salvaged, kept, err := t.setAside(ctx, host, origin, top)
	if err == nil {
		err = git.CheckOut(ctx, origin.Repository, top, t.Branch, head)
	}
	if kept != "" {
		h.Ignored = append(h.Ignored, kept)
	}
	if err == nil {
		err = h.put(ctx, origin.Repository, top, t.Branch)
	}
	switch {
	case err != nil:
		return "", err
	case changes == a.work && changes != nil && changes.Head == head:
		err = changes.Unpack(ctx, top)
	case changes != nil:
		_ = changes.LayOver(ctx, top) // what does not fit is still in the trash, or on the remote
	}
	if !h.holds() {
		for _, earlier := range h.Ignored {
			git.MoveIgnored(ctx, earlier, top)
		}
		_ = git.MarkBranch(ctx, origin.Repository, t.Branch, false) // a mark too many only asks once more
	}
	t.Replacing = err != nil
	t.Work = t.Record.Work
	return salvaged, err
}

// setAside moves a worktree to the trash, and keeps its commits on a branch of their own.
func (t *ownership) setAside(ctx context.Context, host *action.Host, origin remote, top string) (id, kept string, err error) {
	users, err := source.WorkingIn(ctx, top)
	if err != nil || len(users) > 0 {
		return "", "", cmp.Or(err, fmt.Errorf("%s is in use by %s; leave the folder", top, strings.Join(users, ", ")))
	}
	t.Replacing = true
	key := store.NewKey()
	spare := git.KeptBranches + t.ID + "-" + key[:4]
	// The worktree may be gone, or on another branch.
	if tip := git.Tip(ctx, origin.Repository, t.Branch); tip != "" && git.Branch(top) != t.Branch {
		if err := git.MakeBranch(ctx, origin.Repository, spare+"-branch", tip); err != nil {
			return "", "", err
		}
	}
	if err := t.become(host.Store, t.Stage); err != nil || !safefile.Exists(top) {
		return "", "", err
	}
	place := top + "-before-" + key[:4]
	entry := store.NewLeftover(t.Workspace, place, "The worktree of "+t.ID+" before @"+t.Record.From+"'s work came in")
	entry.Worktree.Branch = spare
	entry.Salvage = &store.Salvage{At: time.Now(), Path: source.TrashPlace(host.Paths, top, key), Holdings: git.Inspect(ctx, top)}
	if err := host.Store.PutLeftover(ctx, entry); err != nil {
		return "", "", err
	}
	if err := git.SetAside(ctx, top, place, entry.Salvage.Path, spare); err != nil {
		return "", "", err
	}
	// Again, so that git's folder has this entry and no longer the builder's.
	return entry.ID, entry.Salvage.Path, host.Store.PutLeftover(ctx, entry)
}
