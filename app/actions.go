package app

import (
	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/autostart"
	"github.com/muster-app/muster/app/doctor"
	"github.com/muster-app/muster/app/environment"
	"github.com/muster-app/muster/app/filetree"
	"github.com/muster-app/muster/app/finish"
	"github.com/muster-app/muster/app/gate"
	"github.com/muster-app/muster/app/handoff"
	"github.com/muster-app/muster/app/history"
	"github.com/muster-app/muster/app/inspect"
	"github.com/muster-app/muster/app/lifecycle"
	"github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/app/project"
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/relink"
	"github.com/muster-app/muster/app/service"
	"github.com/muster-app/muster/app/settings"
	"github.com/muster-app/muster/app/trash"
	"github.com/muster-app/muster/app/workspace"
)

// Actions returns everything that a machine can be asked to do.
func Actions() action.Table {
	return action.NewTable(
		lifecycle.Spawn, lifecycle.AddArchitect, lifecycle.Start, lifecycle.Stop, lifecycle.Send, lifecycle.DiscardHeld, lifecycle.Continue,
		lifecycle.Attach, lifecycle.OpenTerminal, lifecycle.OpenDevTerminal,

		recovery.Recover, recovery.ReviveArchitects, recovery.Cancel,

		trash.Cleanup, trash.RemoveArchitect, trash.List, trash.Restore, trash.Purge, trash.CleanupLeftover,

		inspect.Peek, inspect.Diff, inspect.Log, inspect.MarkRead, inspect.Dismiss, inspect.Open, inspect.OpenShell,
		gate.Approve, gate.RequestChanges,
		finish.Finish, finish.CleanupMerged, finish.Plan, finish.Undo,

		workspace.Add, workspace.Remove, workspace.Find, relink.Relink,
		project.Review, project.Trust, project.Setup, project.StartDev, project.StopDev,

		handoff.Give, handoff.Check, handoff.Pickup, handoff.Review, handoff.TakeBack, handoff.ListPeople, handoff.OpenIssue,

		history.Start, history.List, history.Show, history.Patch, history.Rerun,
		history.Approve, history.RollBack, history.Cancel, history.Discard, history.Clear,

		environment.List, environment.Create, environment.Bind, environment.Unbind,
		filetree.NewFile, filetree.NewFolder, filetree.Rename, filetree.Delete, filetree.Restore, filetree.Edit, filetree.Reveal,

		machine.Add, machine.Remove, machine.Reconnect, machine.Install, machine.Ask,

		autostart.Set, autostart.Decline, service.Set, settings.Get, settings.Set, doctor.Examine,
	)
}
