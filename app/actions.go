package app

import (
	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/feature/answer"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/feature/review/branch"
	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/review/pulls"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/app/feature/setup/doctor"
	"github.com/muster-app/muster/app/feature/setup/service"
	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/app/feature/tend"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/feature/workspace/relink"
	"github.com/muster-app/muster/app/machine"
)

// Actions returns everything that a machine can be asked to do.
func Actions() action.Table {
	return action.NewTable(
		lifecycle.Spawn, lifecycle.AddArchitect, lifecycle.Start, lifecycle.Stop, lifecycle.Send, lifecycle.DiscardHeld, lifecycle.Continue,
		lifecycle.Attach, lifecycle.OpenTerminal, lifecycle.OpenDevTerminal, lifecycle.Rename, lifecycle.MoveIn, lifecycle.SpawnGroup,
		lifecycle.Sleep, lifecycle.WeighIdlers, tend.Wait, tend.ContinueAtReset,

		answer.Answer, answer.Question,

		recovery.Recover, recovery.ReviveArchitects, recovery.Cancel,

		cleanup.Cleanup, cleanup.RemoveArchitect, cleanup.List, cleanup.Restore, cleanup.Purge, cleanup.CleanupLeftover,

		inspect.Peek, inspect.Diff, inspect.Log, inspect.MarkRead, inspect.Dismiss, inspect.Open, inspect.OpenShell,
		inspect.Steps, inspect.Look, inspect.LookAgain, inspect.Usage,
		comment.Read, comment.MarkViewed, comment.MarkLooked, comment.Add, comment.Edit, comment.List, comment.Send,
		branch.Commit, branch.Update, pulls.Show, pulls.Refresh, pulls.Send,
		gate.Approve, gate.RequestChanges,
		finish.Finish, finish.Several, finish.CleanupMerged, finish.Plan, finish.Undo,

		timeline.List, timeline.Diff, timeline.Rewind, timeline.Rebuild, timeline.Fork, timeline.Search, timeline.ListFinished,

		workspace.Add, workspace.Remove, workspace.Find, relink.Relink,
		project.Review, project.Trust, project.Setup, project.StartDev, project.StopDev,

		handoff.Give, handoff.Check, handoff.Pickup, handoff.Review, handoff.TakeBack, handoff.ListPeople, handoff.OpenIssue,

		runs.Start, runs.List, runs.Show, runs.Patch, runs.Rerun,
		runs.Approve, runs.RollBack, runs.Cancel, runs.Discard, runs.Clear,

		environment.List, environment.Create, environment.Bind, environment.Unbind,
		filetree.NewFile, filetree.NewFolder, filetree.Rename, filetree.Delete, filetree.Restore, filetree.Edit, filetree.Reveal,

		machine.Add, machine.Remove, machine.Reconnect, machine.Install, machine.Ask,

		autostart.Set, autostart.Decline, service.Set, settings.Get, settings.Set, settings.ListPresets, settings.SavePreset,
		doctor.Examine,
	)
}
