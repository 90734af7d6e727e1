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
		err = withEntry(ctx, host, request.Choice, func(record store.Record) error {
			_, err := host.Find(ctx, ref)
			if _, free := errors.AsType[*builder.NotFoundError](err); !free && !record.Leftover {
				return cmp.Or(err, fmt.Errorf("the id %q is in use in %s; restore it under another with --as", ref.ID, ref.Workspace))
			}
			// The move comes first: if it is cut off, the entry is still there to restore again.
			if err := moveBack(record); err != nil {
				return err
			}
			if record.Leftover {
				b = builder.Builder{ID: record.ID, Workspace: record.Workspace, WorktreePath: record.Top, Branch: record.Worktree.Branch}
				return host.Store.Delete(context.WithoutCancel(ctx), record)
			}
			if err := restoreCompanion(ctx, host, record); err != nil {
				return err
			}
			record.Intent = store.Stopped
			if request.Undo && record.Salvage.Unfinished {
				record.Intent = store.Running
			}
			record.ID, record.Salvage = ref.ID, nil
			return host.Store.Put(context.WithoutCancel(ctx), record)
		})
		if err != nil || b.ID != "" {
			return b, err
		}
		return host.Find(ctx, ref)
	},
}

// restoreCompanion brings back the worktree that a builder's agent had made for itself, unless that has been restored or purged.
func restoreCompanion(ctx context.Context, host *action.Host, record store.Record) error {
	companion, err := host.Store.Get(ctx, record.Salvage.With)
	if err != nil {
		return nil //nolint:nilerr // most builders have none
	}
	if err := moveBack(companion); err != nil {
		return err
	}
	return host.Store.Delete(context.WithoutCancel(ctx), companion)
}

func moveBack(record store.Record) error {
	kept := keptOf(record)
	switch {
	case kept.Path == "":
		return nil
	case kept.Missing():
		next := "put it back, or drop the entry with `muster trash purge " + record.Key + "`"
		if record.Worktree != nil && record.Worktree.Branch != "" {
			next += ", which keeps the branch " + record.Worktree.Branch
		}
		return fmt.Errorf("%s cannot be restored: its folder %s is missing from the trash; %s", record.ID, kept.Path, next)
	}
	return git.Restore(kept.Path, kept.Home)
}

// withEntry keeps a restore and a purge from meeting.
func withEntry(ctx context.Context, host *action.Host, choice Choice, work func(store.Record) error) error {
	unlock, err := host.LockTrash(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	record, err := choice.find(ctx, host)
	if err != nil {
		return err
	}
	return work(record)
}
