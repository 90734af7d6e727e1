package hosted

import (
	"context"
	"slices"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// Cleanup implements source.Source. It starts nothing and deletes nothing.
func (s *Source) Cleanup(ctx context.Context, b builder.Builder, options source.CleanupOptions) (source.Cleanup, error) {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return source.Cleanup{}, err
	}
	result, entered, err := s.planCleanup(ctx, record, b, options)
	if err != nil {
		return result, err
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
		result.Holdings = new(git.Inspect(ctx, record.Top))
	}
	salvage := result.Salvage(b.Ending == "")
	salvage.Fate = options.Fate
	if entered.TrashPath != "" {
		entered.Holdings = new(git.Inspect(ctx, entered.WorktreePath))
		result.Warnings = append(result.Warnings, "its agent worked in a worktree of its own, "+entered.WorktreePath+
			", which goes to the trash too, with "+entered.Holdings.Summary())
	}
	if options.DryRun {
		return result, nil
	}
	if entered.TrashPath != "" {
		if salvage.With, err = s.salvageEntered(ctx, record, entered); err != nil {
			return result, err
		}
	}
	return result, s.moveToTrash(ctx, record, salvage)
}

// planCleanup says where the builder's worktree would go, and one that its agent has made outside that.
func (s *Source) planCleanup(
	ctx context.Context, record store.Record, b builder.Builder, options source.CleanupOptions,
) (own, entered source.Cleanup, err error) {
	own = source.Cleanup{Ref: b.Ref(), WorktreePath: record.Top, Left: whyLeft(record, options), Restorable: true}
	if own.Left != "" {
		return own, entered, nil
	}
	own.TrashPath = source.TrashPlace(s.paths, record.Top, record.Key)
	ending := slices.Concat(b.Processes, b.Dev, platform.Marked(s.mark(jobOf(record))), platform.Marked(s.mark(devJob(b))))
	if own.InUseBy, err = source.WorkingIn(ctx, record.Top, ending...); err != nil || safefile.Within(b.WorktreePath, record.Top) {
		return own, entered, err
	}
	entered = source.Cleanup{WorktreePath: b.WorktreePath, TrashPath: source.TrashPlace(s.paths, b.WorktreePath, record.Key+"-entered")}
	entered.InUseBy, err = source.WorkingIn(ctx, b.WorktreePath, ending...)
	own.InUseBy = append(own.InUseBy, entered.InUseBy...)
	return own, entered, err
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
func (s *Source) moveToTrash(ctx context.Context, record store.Record, salvage *store.Salvage) error {
	removed := record
	removed.Intent = store.Removed
	removed.Salvage = salvage
	if err := s.store.Put(ctx, removed); err != nil || salvage.Path == "" {
		return err
	}
	return source.MoveToTrash(removed.Entry, func() error { return s.store.Put(ctx, record) })
}
