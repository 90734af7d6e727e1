package cleanup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// Leftovers returns, for each workspace that is a repository, its worktrees that
// are nobody's: no builder works in one, and no workspace lies in it.
func Leftovers(snapshot builder.Snapshot, state store.State) map[string][]string {
	owned := map[string]bool{}
	own := func(path string) {
		for ; !owned[path]; path = filepath.Dir(path) {
			owned[path] = true
		}
	}
	for _, b := range snapshot.Everyone() {
		own(b.WorktreePath)
	}
	// A builder that is still being spawned is in no snapshot.
	for _, record := range state.Records {
		if record.Intent != store.Removed {
			own(record.Top)
		}
	}
	known := snapshot.Known()
	for _, path := range known {
		own(path)
	}
	// The builders of a source that cannot be read may own any.
	if slices.ContainsFunc(snapshot.Problems, func(problem builder.Problem) bool { return problem.Dark }) {
		return nil
	}
	leftovers := map[string][]string{}
	for _, path := range known {
		for _, top := range git.Linked(path) {
			if !owned[top] {
				leftovers[path], owned[top] = append(leftovers[path], top), true
			}
		}
	}
	return leftovers
}

// LeftoverRequest asks for a worktree that no builder owns to be moved to the trash.
type LeftoverRequest struct {
	Path   string `json:"path"`
	DryRun bool   `json:"dryRun,omitempty"`
}

// CleanupLeftover salvages a leftover. A restore puts it back.
var CleanupLeftover = action.Action[LeftoverRequest, source.Cleanup]{
	Name:        "cleanup-leftover",
	Description: "Moves a worktree that no builder owns to the trash.",
	Lock:        action.LockTrash,
	Run: func(
		ctx context.Context, host *action.Host, snapshot builder.Snapshot, request LeftoverRequest,
	) (result source.Cleanup, err error) {
		record, err := leftoverRecord(ctx, host, snapshot, request.Path)
		if err != nil {
			return result, err
		}
		result = source.Cleanup{
			Ref: record.Ref(), WorktreePath: record.Top, TrashPath: source.TrashPlace(host.Paths, record.Top, record.Key),
			Holdings: new(git.Inspect(ctx, record.Top)), Restorable: true,
		}
		if result.InUseBy, err = source.WorkingIn(ctx, record.Top); err != nil || request.DryRun {
			return result, err
		}
		if len(result.InUseBy) > 0 {
			return result, fmt.Errorf("%s is in use by %s; leave the folder and try again", record.Top, strings.Join(result.InUseBy, ", "))
		}
		return result, salvageLeftover(context.WithoutCancel(ctx), host.Store, record, result)
	},
}

// leftoverRecord returns the trash's entry for the builder that left the worktree behind, or else a new one.
func leftoverRecord(ctx context.Context, host *action.Host, snapshot builder.Snapshot, path string) (store.Record, error) {
	state, err := host.Store.Read(ctx)
	top, pathErr := locate.Canonical(path)
	if err = cmp.Or(err, pathErr); err != nil {
		return store.Record{}, err
	}
	for repository, tops := range Leftovers(snapshot, state) {
		if !slices.Contains(tops, top) {
			continue
		}
		if git.Locked(top) {
			return store.Record{}, fmt.Errorf("%s is locked; run `git worktree unlock` on it first", top)
		}
		for _, record := range slices.Backward(state.Records) {
			if record.Top == top && record.Worktree != nil && record.Salvage != nil && record.Salvage.Path == "" {
				return record, nil
			}
		}
		return store.LeftoverRecord(repository, top, "A worktree that no builder owned"), nil
	}
	return store.Record{}, fmt.Errorf("%s is not a leftover; `muster leftover list` shows those", top)
}

func salvageLeftover(ctx context.Context, state *store.Store, before store.Record, plan source.Cleanup) error {
	record := before
	record.Salvage = plan.Salvage(false)
	if err := state.Put(ctx, record); err != nil {
		return err
	}
	defer state.Touch()
	err := git.Salvage(record.Top, plan.TrashPath)
	switch {
	case err == nil, safefile.Exists(plan.TrashPath):
		return nil
	case before.Leftover:
		return errors.Join(err, state.Delete(ctx, record))
	}
	return errors.Join(err, state.Put(ctx, before))
}
