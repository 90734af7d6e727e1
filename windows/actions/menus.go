package actions

import (
	"fmt"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/tend"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// TerminalEntry opens a builder in the user's terminal.
func (a Actions) TerminalEntry(ref builder.Ref) widgets.Entry {
	return direct(a, "Open Terminal", "Opening a terminal", lifecycle.OpenTerminal, ref)
}

// BuilderMenu is all that can be done with a builder now, the likeliest first.
func (a Actions) BuilderMenu(b builder.Builder) []widgets.Entry {
	ref := b.Ref()
	open := func(label string, target inspect.Target) widgets.Entry {
		return direct(a, label, "Opening", inspect.Open, inspect.OpenRequest{Ref: ref, Target: target})
	}
	rename := entry(a, "Rename…", lifecycle.Rename, lifecycle.RenameRequest{Ref: ref, Title: b.ID}, func() { a.askRename(b) })
	return tidy(slices.Concat(
		[]widgets.Entry{a.Likely(b)}, a.turnEntries(b),
		[]widgets.Entry{
			a.TerminalEntry(ref),
			{},
			open("Open in Editor", inspect.Editor), open("Open Worktree Folder", inspect.Folder),
			a.shellEntry(b),
			open("Open Spec", inspect.Spec), open("Open Plan", inspect.Plan),
			{},
			entry(a, "Run Worktree Setup", project.Setup, ref, func() { a.whenTrusted(ref.Home(), nil, func() { a.setup(ref) }) }),
		},
		a.devEntries(b), a.portEntries(b),
		[]widgets.Entry{{}}, a.branchEntries(b),
		[]widgets.Entry{{}, rename, a.forkEntry(b), a.sleepEntry(b), a.stopEntry(b), a.startEntry(b)},
		a.handoffEntries(b),
		[]widgets.Entry{a.finishEntry(b), a.cleanupEntry(b)},
	))
}

// Likely returns the next thing that the user will want to do with a builder. It may not apply.
func (a Actions) Likely(b builder.Builder) widgets.Entry {
	detail, standing := detailOf(b)
	switch atRest := b.Status == builder.Idle || b.Status == builder.Stopped && b.Ending != ""; {
	case b.HandedOffTo != "":
		return a.handoffEntries(b)[0]
	case b.Rebuildable:
		return a.rebuildEntry(b)
	case b.Gate != "", b.CanContinue(), b.InUsersTerminal && b.Status.Running():
		return a.turnEntries(b)[0]
	case atRest && standing.Merged && detail.Uncommitted == 0, b.Attention.Is(builder.WasMerged):
		return a.cleanupEntry(b)
	case b.Status == builder.Stopped && !b.Asleep:
		return a.startEntry(b)
	case b.Attention.OfPullRequest():
		return a.feedbackEntry(b, "Send to Agent")
	case !atRest:
	case detail.BaseConflict() != nil:
		return a.updateEntry(b)
	case standing.Ahead+detail.Uncommitted > 0 && !detail.PullRequest.IsOpen():
		return a.finishEntry(b)
	}
	return a.TerminalEntry(b.Ref())
}

// turnEntries are those that only the state of a builder's turn calls for.
func (a Actions) turnEntries(b builder.Builder) (entries []widgets.Entry) {
	ref := b.Ref()
	if b.Gate != "" {
		// Any text stands in for the one that the user is about to be asked for.
		changes := gate.Answer{Ref: ref, Text: "text"}
		entries = append(entries,
			entry(a, "Approve "+builder.Shorten(builder.OneLine(b.Gate), 30)+"…", gate.Approve, gate.Answer{Ref: ref},
				func() { a.askApprove(b) }),
			entry(a, "Request Changes…", gate.RequestChanges, changes, func() { a.askChanges(b) }))
	}
	if b.InUsersTerminal && b.Status.Running() {
		entries = append(entries, a.moveEntry(b))
	}
	if b.CanContinue() && b.Attention.ResetsAt.After(time.Now()) {
		entries = append(entries, a.resetEntry(b))
	}
	if b.CanContinue() {
		entries = append(entries, direct(a, "Continue", "Telling "+b.ID+" to continue", lifecycle.Continue, ref))
	}
	if b.Attention.Dismissible() {
		entries = append(entries, direct(a, "Dismiss", "Marking "+b.ID, inspect.Dismiss, ref))
	}
	if b.HeldMessages > 0 {
		entries = append(entries, entry(a, "Discard Held Messages", lifecycle.DiscardHeld, ref, func() { a.discardHeld(ref) }))
	}
	if b.Unread {
		entries = append(entries, direct(a, "Mark as Read", "Marking "+b.ID, inspect.MarkRead, ref))
	}
	return entries
}

// shellEntry opens a shell in a builder's worktree, where direnv or a prompt may run the files that are there.
func (a Actions) shellEntry(b builder.Builder) widgets.Entry {
	shell := direct(a, "Open Shell", "Opening a terminal", inspect.OpenShell.On(b.Ref().Machine), workspace.Folder{Path: b.WorktreePath})
	whyNot := action.Require(a.Snapshot, b.Ref(), action.Owned, action.Trusted, action.HasFolder)
	return unless(whyNot != nil, action.Briefly(whyNot), shell)
}

func (a Actions) resetEntry(b builder.Builder) widgets.Entry {
	request := tend.ResetRequest{Ref: b.Ref(), Cancel: !b.ContinuesAt.IsZero()}
	label := "Continue at " + builder.Clock(b.Attention.ResetsAt, time.Now())
	if request.Cancel {
		label = "Do Not " + label
	}
	return direct(a, label, "Saving", tend.ContinueAtReset, request)
}

func (a Actions) sleepEntry(b builder.Builder) widgets.Entry {
	return unless(b.Status == builder.Stopped, "it is stopped", direct(a, "Sleep", "Putting "+b.ID+" to sleep", lifecycle.Sleep, b.Ref()))
}

func (a Actions) stopEntry(b builder.Builder) widgets.Entry {
	return unless(b.Status == builder.Stopped && !b.Asleep, "it is stopped", direct(a, "Stop", "Stopping "+b.ID, lifecycle.Stop, b.Ref()))
}

func (a Actions) finishEntry(b builder.Builder) widgets.Entry {
	return entry(a, "Finish…", finish.Finish, finish.Request{Ref: b.Ref()}, func() { a.askFinish(b) })
}

func (a Actions) cleanupEntry(b builder.Builder) widgets.Entry {
	return entry(a, "Clean Up…", cleanup.Cleanup, cleanup.Request{Ref: b.Ref()}, func() { a.askCleanup(b) })
}

// portEntries lead to what a builder of this machine listens on.
func (Actions) portEntries(b builder.Builder) (entries []widgets.Entry) {
	if detail, _ := detailOf(b); b.Ref().Machine == "" {
		for _, port := range detail.Listening {
			entries = append(entries,
				widgets.Entry{Label: fmt.Sprint("Open localhost:", port), Do: func() { Browse(builder.Address(port)) }})
		}
	}
	return entries
}

func (a Actions) devEntries(b builder.Builder) []widgets.Entry {
	ref := b.Ref()
	if b.DevServer {
		return []widgets.Entry{
			direct(a, "Show Dev Server", "Opening a terminal", lifecycle.OpenDevTerminal, ref),
			direct(a, "Stop Dev Server", "Stopping the dev server of "+b.ID, project.StopDev, ref),
		}
	}
	entries := []widgets.Entry{entry(a, "Run Dev Server", project.StartDev, ref, func() {
		a.whenTrusted(ref.Home(), nil, func() { run(a, "Starting the dev server of "+b.ID, project.StartDev, ref, nil) })
	})}
	if b.DevFailure != "" {
		entries = append(entries, direct(a, "Dismiss the Dev Server's Failure", "Marking "+b.ID, project.StopDev, ref))
	}
	return entries
}

func (a Actions) startEntry(b builder.Builder) widgets.Entry {
	request := lifecycle.StartRequest{Ref: b.Ref(), Fresh: b.NeedsFresh}
	start := entry(a, "Start", lifecycle.Start, request, func() {
		run(a, "Starting "+b.ID, lifecycle.Start, request, func(outcome lifecycle.Outcome) {
			a.Bar.Tell(b.ID+" is running.", outcome.Warnings...)
		})
	})
	switch recovery.NextStep(b) {
	case recovery.StepStart:
		if b.Asleep {
			start.Label = "Wake"
		}
	case recovery.StepTrust:
		return entry(a, "Review and Start…", handoff.Review, b.Ref(), func() { a.Review(b.Ref()) })
	case recovery.StepChoose:
		start.Label, start.Do = "Recover…", func() { a.Go(role.RecoverWindow) }
	case recovery.StepFresh:
		start.Label = "Start in a New Conversation"
	case recovery.StepRecover, recovery.StepRetry:
		start.Label, start.Do = "Recover", func() { a.Recover(b.Ref()) }
	}
	return unless(b.Status.Running(), "it is running", start)
}

// WorkspaceMenu is what can be done with a workspace.
func (a Actions) WorkspaceMenu(home builder.Ref) []widgets.Entry {
	on := home.Machine
	folder := workspace.Folder{Path: home.Workspace}
	spawn := lifecycle.SpawnRequest{Dir: home.Workspace}
	return tidy([]widgets.Entry{
		entry(a, "Spawn Builder…", lifecycle.Spawn.On(on), spawn, func() { a.AskSpawn(home, false) }),
		entry(a, "Add Architect…", lifecycle.Spawn.On(on), spawn, func() { a.AskSpawn(home, true) }),
		direct(a, "New Shell", "Opening a terminal", inspect.OpenShell.On(on), folder),
		{},
		a.relinkEntry(home),
		entry(a, "Remove", workspace.Remove.On(on), folder, func() { a.removeWorkspace(home) }),
	})
}

// LeftoverMenu is what can be done with a worktree that no builder owns.
func (a Actions) LeftoverMenu(machine, path string) []widgets.Entry {
	request := cleanup.LeftoverRequest{Path: path}
	return tidy([]widgets.Entry{
		entry(a, "Clean Up…", cleanup.CleanupLeftover.On(machine), request, func() { a.askCleanupLeftover(machine, request) }),
		direct(a, "New Shell", "Opening a terminal", inspect.OpenShell.On(machine), workspace.Folder{Path: path}),
	})
}

// GeneralMenu is what can be done with nothing selected.
func (a Actions) GeneralMenu() []widgets.Entry {
	merged := entry(a, "Clean Up Merged…", finish.CleanupMerged, finish.Batch{}, a.AskCleanupMerged)
	setBack := lifecycle.Continuable(a.Snapshot)
	carryOn := widgets.Entry{Label: "Continue Interrupted or Failed", Do: func() { a.carryOn(setBack) }}
	offered := a.Offered()
	recoverAll := widgets.Entry{Label: "Recover All", Do: func() { a.Recover(offered...) }}
	return tidy([]widgets.Entry{
		unless(len(offered) == 0, "none is offered", recoverAll),
		unless(len(setBack) == 0, "nothing went wrong", carryOn),
		unless(len(finish.Merged(a.Snapshot)) == 0, "none is merged", merged),
		{Label: "Add Workspace…", Do: a.AskWorkspace},
		{Label: "Add Machine…", Do: a.AskMachine},
	})
}
