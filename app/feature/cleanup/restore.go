package cleanup

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// RestoreRequest asks for a builder back from the trash.
type RestoreRequest struct {
	Choice
	// As is a new id, for when its own is in use again.
	As string `json:"as,omitempty"`
	// Undo also offers it for recovery again, if it was offered when it was cleaned up.
	Undo bool `json:"undo,omitempty"`
}

// Restore brings a builder back, stopped, with every byte of its worktree where it was.
// A leftover is a leftover again, and its result has no status.
var Restore = action.Action[RestoreRequest, builder.Builder]{
	Name:        "restore",
	Description: "Brings a builder back from the trash, stopped, with its worktree as it was.",
	Check: func(_ builder.Snapshot, request RestoreRequest) error {
		if request.As == "" {
			return nil
		}
		return builder.CheckID(request.As)
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request RestoreRequest) (b builder.Builder, err error) {
		ref := builder.Ref{Workspace: request.Workspace, ID: cmp.Or(request.As, request.ID)}
		unlock, err := source.LockBuilder(ctx, host.Paths, ref)
		if err != nil {
			return b, err
		}
		defer unlock()
		unlockTrash, err := host.LockTrash(ctx)
		if err != nil {
			return b, err
		}
		defer unlockTrash()
		state, err := host.Store.Read(ctx)
		if err != nil {
			return b, err
		}
		entry, err := request.find(state)
		if err != nil {
			return b, err
		}
		record, isBuilder := state.RecordOf(entry)
		if !isBuilder {
			b = builder.Builder{ID: entry.ID, Workspace: entry.Workspace, WorktreePath: entry.Top, Branch: entry.Worktree.Branch}
			return b, restoreLeftover(ctx, host, entry)
		}
		if err := restoreBuilder(ctx, host, record, ref, request.Undo); err != nil {
			return b, err
		}
		return host.Find(ctx, ref)
	},
}

func restoreBuilder(ctx context.Context, host *action.Host, record store.Record, as builder.Ref, undo bool) error {
	_, err := host.Find(ctx, as)
	if _, free := errors.AsType[*builder.NotFoundError](err); !free {
		return cmp.Or(err, fmt.Errorf("the id %q is in use in %s; restore it under another with --as", as.ID, as.Workspace))
	}
	// The move comes first: if it is cut off, the entry is still there to restore again.
	if err := moveBack(record.Entry); err != nil {
		return err
	}
	// Few builders have a worktree that their agent made for itself, and it may have been restored or purged.
	if entered, err := host.Store.GetEntry(ctx, record.Salvage.With); err == nil {
		if err := restoreLeftover(ctx, host, entered); err != nil {
			return err
		}
	}
	record.Intent = store.Stopped
	if undo && record.Salvage.Unfinished {
		record.Intent = store.Running
	}
	record.ID = as.ID
	record.Salvage = nil
	return host.Store.Put(context.WithoutCancel(ctx), record)
}

func restoreLeftover(ctx context.Context, host *action.Host, entry store.Entry) error {
	if err := moveBack(entry); err != nil {
		return err
	}
	return host.Store.Delete(context.WithoutCancel(ctx), entry)
}

func moveBack(entry store.Entry) error {
	kept := keptOf(entry)
	switch {
	case kept.Path == "":
		return nil
	case kept.Missing():
		next := "put it back, or drop the entry with `muster trash purge " + entry.Key + "`"
		if entry.Worktree != nil && entry.Worktree.Branch != "" {
			next += ", which keeps the branch " + entry.Worktree.Branch
		}
		return fmt.Errorf("%s cannot be restored: its folder %s is missing from the trash; %s", entry.ID, kept.Path, next)
	}
	return git.Restore(kept.Path, kept.Home)
}
