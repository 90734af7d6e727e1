package hosted

import (
	"context"
	"errors"
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/worktree"
)

// Cleanup implements source.Source. It starts nothing and deletes nothing.
func (s *Source) Cleanup(ctx context.Context, b builder.Builder, options source.CleanupOptions) (source.Cleanup, error) {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return source.Cleanup{}, err
	}
	result := source.Cleanup{Ref: b.Ref(), WorktreePath: record.Top, Left: whyLeft(record, options), Restorable: true}
	if result.Left == "" {
		result.TrashPath = source.TrashPlace(s.paths, record.Top, record.Key)
		if result.InUseBy, err = source.WorkingIn(record.Top, slices.Concat(b.Processes, b.Dev)...); err != nil {
			return result, err
		}
	}
	if !options.DryRun {
		if err := result.Refusal(); err != nil {
			return result, err
		}
		// From here on it is finished, though the stop may take the caller's own terminal.
		ctx = context.WithoutCancel(ctx)
		if record, err = s.stop(ctx, record); err != nil {
			return result, err
		}
		if err := forgetHalfMade(record); err != nil {
			return result, err
		}
		options.AfterStop()
	}
	// Read after the stop, so that the agent's last writes are counted.
	if record.Worktree != nil {
		result.Holdings = new(worktree.Inspect(ctx, record.Top))
	}
	if options.DryRun {
		return result, nil
	}
	return result, s.moveToTrash(ctx, record, result, b.Ending == "")
}

func whyLeft(record store.Record, options source.CleanupOptions) string {
	switch {
	case !safefile.Exists(record.Top):
		return "it is already gone"
	case record.Worktree == nil:
		return "it is not the builder's own"
	case options.SharedWith != "":
		return options.SharedWith + " works there too"
	case options.KeepWorktree:
		return "you chose to keep it"
	}
	return ""
}

// moveToTrash records a stopped builder as removed, then moves its worktree as planned.
func (s *Source) moveToTrash(ctx context.Context, record store.Record, plan source.Cleanup, unfinished bool) error {
	removed := record
	removed.Intent, removed.Salvage = store.Removed, plan.Salvage(unfinished)
	if err := s.store.Put(ctx, removed); err != nil || plan.TrashPath == "" {
		return err
	}
	if err := worktree.Salvage(record.Top, plan.TrashPath); err != nil && !safefile.Exists(plan.TrashPath) {
		return errors.Join(err, s.store.Put(ctx, record))
	}
	return nil
}
