package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/trash"
	"github.com/muster-app/muster/app/worktree"
)

// arrival is what a builder has gained elsewhere.
type arrival struct {
	// work is a later handoff's worktree, if there has been one.
	work *worktree.Packed
	// pushed is the branch on the remote, if it has been pushed since the latest handoff.
	pushed string
}

func fetchWork(ctx context.Context, origin remote, record Record) (*worktree.Packed, error) {
	if err := origin.Fetch(ctx, record.Work); err != nil {
		return nil, fmt.Errorf("its work cannot be fetched: %w", err)
	}
	work, err := worktree.OpenPacked(ctx, origin.Repository, record.Work)
	if err == nil && work.Head != record.Commit {
		err = errors.New("it is not on the commit that the record names")
	}
	if err != nil {
		return nil, fmt.Errorf("its work is malformed (%w); ask @%s to hand it off again", err, record.From)
	}
	return &work, nil
}

func (t tie) fetchArrival(ctx context.Context, origin remote, now view) (a arrival, err error) {
	// A closed record's work is gone from the remote.
	if t.Record.Work != t.Work && t.Record.State != builder.HandoffClosed && now.Commit != "" {
		if a.work, err = fetchWork(ctx, origin, t.Record); err != nil {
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
func (t *tie) bringIn(ctx context.Context, host *action.Host, origin remote, b builder.Builder, a arrival) (salvaged string, err error) {
	top, head := b.WorktreePath, worktree.Tip(ctx, origin.Repository, t.Branch)
	if a.work != nil {
		head = a.work.Head
	}
	if a.pushed != "" && !worktree.Contains(ctx, origin.Repository, head, a.pushed) {
		head = a.pushed
	} else if a.work == nil && !t.Replacing {
		return "", nil
	}
	if a.work == nil && !t.Replacing && worktree.Branch(top) == t.Branch && worktree.FastForward(ctx, top, head) == nil {
		return "", nil
	}

	changes := a.work
	if changes == nil {
		changes = packAsItIs(ctx, origin.Repository, top)
	}
	salvaged, kept, err := t.setAside(ctx, host, origin, top)
	if err == nil {
		err = worktree.CheckOut(ctx, origin.Repository, top, t.Branch, head)
	}
	switch {
	case err != nil:
		return "", err
	case changes == a.work && changes != nil && changes.Head == head:
		err = changes.Unpack(ctx, top)
	case changes != nil:
		_ = changes.LayOver(ctx, top) // what does not fit is still in the trash, or on the remote
	}
	if kept != "" {
		worktree.MoveIgnored(ctx, kept, top)
	}
	t.Replacing, t.Work = err != nil, t.Record.Work
	return salvaged, err
}

// packAsItIs returns a worktree's changes, or nil if they cannot be packed.
func packAsItIs(ctx context.Context, repository, top string) *worktree.Packed {
	contents, err := worktree.ListContents(ctx, top)
	if err != nil {
		return nil
	}
	commit, err := contents.Pack(ctx, nil)
	packed, openErr := worktree.OpenPacked(ctx, repository, commit)
	if err != nil || openErr != nil {
		return nil
	}
	return &packed
}

// setAside moves a worktree to the trash, and keeps its commits on a branch of their own.
func (t *tie) setAside(ctx context.Context, host *action.Host, origin remote, top string) (id, kept string, err error) {
	users, err := source.WorkingIn(top)
	if err != nil || len(users) > 0 {
		return "", "", cmp.Or(err, fmt.Errorf("%s is in use by %s; leave the folder", top, strings.Join(users, ", ")))
	}
	t.Replacing = true
	key := store.NewKey()
	spare := "muster-kept/" + t.ID + "-" + key[:4]
	// The worktree may be gone, or on another branch.
	if tip := worktree.Tip(ctx, origin.Repository, t.Branch); tip != "" && worktree.Branch(top) != t.Branch {
		err = worktree.MakeBranch(ctx, origin.Repository, spare+"-branch", tip)
	}
	if err = cmp.Or(err, t.become(host.Store, t.Stance)); err != nil || !safefile.Exists(top) {
		return "", "", err
	}
	place := top + "-before-" + key[:4]
	record := trash.LeftoverRecord(t.Workspace, place, "The worktree of "+t.ID+" before @"+t.Record.From+"'s work came in")
	record.Worktree.Branch = spare
	record.Salvage = &store.Salvage{At: time.Now(), Path: source.TrashPlace(host.Paths, top, key), Holdings: worktree.Inspect(ctx, top)}
	if err := host.Store.Put(ctx, record); err != nil {
		return "", "", err
	}
	if err := worktree.SetAside(ctx, top, place, record.Salvage.Path, spare); err != nil {
		return "", "", err
	}
	// Again, so that git's folder has this record and no longer the builder's.
	return record.ID, record.Salvage.Path, host.Store.Put(ctx, record)
}
