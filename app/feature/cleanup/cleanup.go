// Package cleanup declares cleanup, which deletes nothing, and restore and purge.
package cleanup

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
)

// Request asks for a builder to be taken off the list.
type Request struct {
	builder.Ref
	// DryRun only says what the worktree holds, and what would happen.
	DryRun       bool `json:"dryRun,omitempty"`
	KeepWorktree bool `json:"keepWorktree,omitempty"`
}

// Cleanup stops a builder and moves its worktree to the trash.
var Cleanup = action.Action[Request, source.Cleanup]{
	Name:        "cleanup",
	Description: "Stops a builder and moves its worktree to the trash. With `dryRun`, it only says what the worktree holds.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request Request) error {
		return action.Require(snapshot, request.Ref, action.Owned)
	},
	Run: action.OnBuilder(CleanUp),
}

// RemoveArchitect stops an architect and takes it off the list. Its builders stay.
var RemoveArchitect = action.Action[builder.Ref, source.Cleanup]{
	Name:        "remove-architect",
	Description: "Stops an architect and takes it off the list. Its builders stay.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		if b, err := snapshot.Find(ref); err != nil || b.Role != builder.RoleArchitect {
			return fmt.Errorf("%s has no architect named %q; `muster list` shows the architects", ref.Workspace, ref.ID)
		}
		return nil
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (source.Cleanup, error) {
		return CleanUp(ctx, host, s, Request{Ref: ref})
	}),
}

func isMerged(ctx context.Context, b builder.Builder) bool {
	if b.SharedFolder || b.WorktreeMissing {
		return false
	}
	pair, _ := git.PairOf(ctx, b) // one of which git cannot tell is not known to be
	standing, _ := pair.Standing(ctx)
	return standing.Merged || b.Pull.Landed(pair.Tip)
}

// CleanUp is Cleanup for an action that has locked the builder.
func CleanUp(ctx context.Context, host *action.Host, s action.Subject, request Request) (source.Cleanup, error) {
	b := s.Builder
	var warnings []string
	options := source.CleanupOptions{DryRun: request.DryRun, KeepWorktree: request.KeepWorktree}
	for _, other := range s.Snapshot.Everyone() {
		if other.Ref() != b.Ref() &&
			(safefile.Within(other.WorktreePath, b.WorktreePath) || safefile.Within(other.WorktreePath, b.OwnPath)) {
			options.SharedWith = other.ID
		}
	}
	if !request.DryRun {
		options.Fate = builder.FateOf(b, isMerged(ctx, b))
	}
	options.Stopped = func() {
		ctx := context.WithoutCancel(ctx)
		if err := host.StopDev(ctx, b); err != nil {
			warnings = append(warnings, "its dev server is still running: "+err.Error())
		}
		if options.SharedWith == "" {
			warnings = append(warnings, project.Teardown(ctx, host.Store, b)...)
		}
	}
	result, err := s.Source.Cleanup(ctx, b, options)
	result.Warnings = append(result.Warnings, warnings...)
	if err == nil && !request.DryRun {
		host.Board.Forget(b.Ref())
		if !host.HasRecord(b) {
			_ = host.Store.Forget(context.WithoutCancel(ctx), b.Handle) // what stays only takes room
		}
		result.Warnings = append(result.Warnings, host.Cleaned(context.WithoutCancel(ctx), host, b)...)
	}
	return result, err
}
