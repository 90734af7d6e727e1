package cleanup

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/project"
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
			if !owned[top] && filepath.Base(top) != project.CheckFolder {
				leftovers[path] = append(leftovers[path], top)
				owned[top] = true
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
		state, err := host.Store.Read(ctx)
		if err != nil {
			return result, err
		}
		entry, err := leftoverEntry(snapshot, state, request.Path)
		if err != nil {
			return result, err
		}
		result = source.Cleanup{
			Ref: entry.Ref(), WorktreePath: entry.Top, TrashPath: source.TrashPlace(host.Paths, entry.Top, entry.Key),
			Holdings: new(git.Inspect(ctx, entry.Top)), Restorable: true,
		}
		if result.InUseBy, err = source.WorkingIn(ctx, entry.Top); err != nil || request.DryRun {
			return result, err
		}
		if len(result.InUseBy) > 0 {
			return result, fmt.Errorf("%s is in use by %s; leave the folder and try again", entry.Top, strings.Join(result.InUseBy, ", "))
		}
		ctx = context.WithoutCancel(ctx)
		if _, isBuilders := state.RecordOf(entry); isBuilders {
			return result, salvageAfterItsBuilder(ctx, host.Store, entry, result)
		}
		return result, source.SalvageLeftover(ctx, host.Store, entry, result)
	},
}

// leftoverEntry returns the trash's entry for the builder that left the worktree behind, or else a new one.
func leftoverEntry(snapshot builder.Snapshot, state store.State, path string) (store.Entry, error) {
	top, err := locate.Canonical(path)
	if err != nil {
		return store.Entry{}, err
	}
	for repository, tops := range Leftovers(snapshot, state) {
		if !slices.Contains(tops, top) {
			continue
		}
		if git.Locked(top) {
			return store.Entry{}, fmt.Errorf("%s is locked; run `git worktree unlock` on it first", top)
		}
		for _, entry := range state.Trash() {
			if entry.Top == top && entry.Worktree != nil && entry.Salvage.Path == "" {
				return entry, nil
			}
		}
		return store.NewLeftover(repository, top, "A worktree that no builder owned"), nil
	}
	return store.Entry{}, fmt.Errorf("%s is not a leftover; `muster leftover list` shows those", top)
}

// salvageAfterItsBuilder moves a worktree that was kept at a cleanup to the trash, where its builder is.
func salvageAfterItsBuilder(ctx context.Context, state *store.Store, before store.Entry, plan source.Cleanup) error {
	entry := before
	entry.Salvage = plan.Salvage(false)
	if err := state.UpdateEntry(ctx, entry); err != nil {
		return err
	}
	defer state.Touch()
	return source.MoveToTrash(entry, func() error { return state.UpdateEntry(ctx, before) })
}
