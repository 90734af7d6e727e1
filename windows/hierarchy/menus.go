package hierarchy

import (
	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// run asks the machine for an action, through the bar.
func run[Request, Result any](v *View, doing string, which action.Action[Request, Result], request Request, done func(Result)) {
	desk.Run(v.bar, desk.Task[Request, Result]{Doing: doing, Action: which, Request: request, Done: done})
}

// entry is a menu entry that applies where an action does, and leads to it in a way of its own.
func entry[Request, Result any](v *View, label string, which action.Action[Request, Result], request Request, do func()) widgets.Entry {
	if v.lost {
		return widgets.Entry{Label: label, WhyNot: "no connection"}
	}
	return widgets.Entry{Label: label, WhyNot: which.WhyNot(v.snapshot, request), Do: do}
}

// direct is an entry that does its action at once.
func direct[Request, Result any](v *View, label, doing string, which action.Action[Request, Result], request Request) widgets.Entry {
	return entry(v, label, which, request, func() { run(v, doing, which, request, nil) })
}

// unless disables an entry whose action would succeed in doing nothing.
func unless(pointless bool, why string, e widgets.Entry) widgets.Entry {
	if pointless && e.WhyNot == "" {
		e.WhyNot = why
	}
	return e
}

func (v *View) showMenu(one item, at fyne.Position) {
	widgets.ShowMenu(v.window.Canvas(), at, v.menuOf(one))
}

func (v *View) menuOf(one item) []widgets.Entry {
	switch one.kind {
	case machineItem:
		return v.machineMenu(one.Machine)
	case plotItem:
		return v.workspaceMenu(one.Ref)
	case leftoverItem:
		request := cleanup.LeftoverRequest{Path: one.leftover.Path}
		return []widgets.Entry{
			direct(v, "New Shell", "Opening a terminal", inspect.OpenShell.On(one.Machine), workspace.Folder{Path: one.leftover.Path}),
			entry(v, "Cleanup…", cleanup.CleanupLeftover.On(one.Machine), request, func() { v.askCleanupLeftover(one.Machine, request) }),
		}
	default:
		return v.builderMenu(one.builder)
	}
}

// activate is a double click: the terminal where there is one to open. It never starts a builder.
func (v *View) activate(one item, at fyne.Position) {
	if terminal := v.terminalEntry(one.Ref); terminal.WhyNot == "" && one.ID != "" {
		terminal.Do()
	} else {
		v.showMenu(one, at)
	}
}

func (v *View) terminalEntry(ref builder.Ref) widgets.Entry {
	return direct(v, "Open Terminal", "Opening a terminal", lifecycle.OpenTerminal, ref)
}

func (v *View) builderMenu(b builder.Builder) (menu []widgets.Entry) {
	ref := b.Ref()
	// Any text stands in for the one that the user is about to be asked for.
	const text = "text"
	if b.Gate != "" {
		menu = append(menu,
			entry(v, "Approve "+builder.Shorten(builder.OneLine(b.Gate), 30)+"…", gate.Approve,
				gate.Answer{Ref: ref}, func() { v.askApprove(b) }),
			entry(v, "Request Changes…", gate.RequestChanges, gate.Answer{Ref: ref, Text: text}, func() { v.askChanges(b) }),
			widgets.Entry{})
	}
	if b.CanContinue() {
		menu = append(menu, direct(v, "Continue", "Telling "+b.ID+" to continue", lifecycle.Continue, ref))
	}
	if b.Attention.Is(builder.HasError, builder.IsInterrupted) {
		menu = append(menu, direct(v, "Dismiss", "Marking "+b.ID, inspect.Dismiss, ref), widgets.Entry{})
	}
	menu = append(menu, v.terminalEntry(ref),
		entry(v, "Peek", inspect.Peek, ref, func() { v.peek(ref) }),
		entry(v, "Send Message…", lifecycle.Send, lifecycle.SendRequest{Ref: ref, Text: text}, func() { v.askMessage(b) }))
	if b.HeldMessages > 0 {
		menu = append(menu, entry(v, "Discard Held Messages", lifecycle.DiscardHeld, ref, func() { v.discardHeld(ref) }))
	}
	if b.Unread {
		menu = append(menu, direct(v, "Mark as Read", "Marking "+b.ID, inspect.MarkRead, ref))
	}
	open := func(label string, target inspect.Target) widgets.Entry {
		return direct(v, label, "Opening", inspect.Open, inspect.OpenRequest{Ref: ref, Target: target})
	}
	menu = append(menu, widgets.Entry{},
		entry(v, "View Diff", inspect.Diff, ref, func() { v.viewDiff(ref) }),
		open("Open Spec", inspect.Spec), open("Open Plan", inspect.Plan), open("Open Worktree Folder", inspect.Folder),
		open("Open in Editor", inspect.Editor),
		widgets.Entry{},
		entry(v, "Run Worktree Setup", project.Setup, ref, func() { v.whenTrusted(ref.Home(), nil, func() { v.setup(ref) }) }))
	menu = append(append(menu, v.devEntries(b)...), widgets.Entry{},
		unless(b.Status == builder.Stopped, "it is stopped", direct(v, "Stop", "Stopping "+b.ID, lifecycle.Stop, ref)), v.startEntry(b))
	return append(append(menu, v.handoffEntries(b)...),
		entry(v, "Finish…", finish.Finish, finish.Request{Ref: ref}, func() { v.askFinish(b) }),
		entry(v, "Cleanup…", cleanup.Cleanup, cleanup.Request{Ref: ref}, func() { v.askCleanup(b) }))
}

func (v *View) devEntries(b builder.Builder) []widgets.Entry {
	ref := b.Ref()
	if b.DevServer {
		return []widgets.Entry{
			direct(v, "Show Dev Server", "Opening a terminal", lifecycle.OpenDevTerminal, ref),
			direct(v, "Stop Dev Server", "Stopping the dev server of "+b.ID, project.StopDev, ref),
		}
	}
	return []widgets.Entry{entry(v, "Run Dev Server", project.StartDev, ref, func() {
		v.whenTrusted(ref.Home(), nil, func() { run(v, "Starting the dev server of "+b.ID, project.StartDev, ref, nil) })
	})}
}

func (v *View) startEntry(b builder.Builder) widgets.Entry {
	request := lifecycle.StartRequest{Ref: b.Ref(), Fresh: b.NeedsFresh}
	start := entry(v, "Start", lifecycle.Start, request, func() {
		run(v, "Starting "+b.ID, lifecycle.Start, request, func(outcome lifecycle.Outcome) {
			v.bar.Tell(b.ID+" is running.", outcome.Warnings...)
		})
	})
	switch recovery.NextStep(b) {
	case recovery.StepStart:
	case recovery.StepTrust:
		return entry(v, "Review and Start…", handoff.Review, b.Ref(), func() { v.review(b.Ref()) })
	case recovery.StepChoose:
		start.Label, start.Do = "Recover…", func() { v.desk.Open(role.RecoverWindow) }
	case recovery.StepFresh:
		start.Label = "Start in a New Conversation"
	case recovery.StepRecover, recovery.StepRetry:
		start.Label, start.Do = "Recover", func() { v.recover(b.Ref()) }
	}
	return unless(b.Status.Running(), "it is running", start)
}

func (v *View) workspaceMenu(home builder.Ref) []widgets.Entry {
	on := home.Machine
	folder := workspace.Folder{Path: home.Workspace}
	spawn := lifecycle.SpawnRequest{Dir: home.Workspace}
	return []widgets.Entry{
		entry(v, "Spawn Builder…", lifecycle.Spawn.On(on), spawn, func() { v.askSpawn(home, false) }),
		entry(v, "Add Architect…", lifecycle.Spawn.On(on), spawn, func() { v.askSpawn(home, true) }),
		direct(v, "New Shell", "Opening a terminal", inspect.OpenShell.On(on), folder),
		{},
		v.relinkEntry(home),
		entry(v, "Remove", workspace.Remove.On(on), folder, func() { v.removeWorkspace(home) }),
	}
}

func (v *View) showMore() {
	cleanup := entry(v, "Clean Up Merged…", finish.CleanupMerged, finish.Batch{}, v.askCleanupMerged)
	own := []widgets.Entry{
		unless(len(finish.Merged(v.snapshot)) == 0, "none is merged", cleanup),
		{Label: "Add Machine…", Do: v.askMachine},
		{},
	}
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(v.more).AddXY(0, v.more.Size().Height+2)
	widgets.ShowMenu(v.window.Canvas(), at, append(own, v.desk.MenuEntries()...))
}
