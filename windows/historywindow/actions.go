package historywindow

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/diffview"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func ask[Result any](v *View, doing string, which runs.RunAction[Result], run builder.Run, done func(Result)) {
	desk.Run(v.window.Bar, desk.Task[runs.Choice, Result]{Doing: doing, Action: which.Action, Request: runs.Choice{ID: run.ID}, Done: done})
}

func (v *View) started(run builder.Run) { v.show(run.ID) }

// runEntries are what can be done with the selected run, for the buttons and the menu alike.
func (v *View) runEntries() []widgets.Entry {
	run := v.selected
	patch := widgets.Entry{Label: "Approve Patch…", WhyNot: runs.Approve.WhyNotFor(run), Do: func() { v.showPatch(run) }}
	if run.Applied {
		patch = widgets.Entry{Label: "Roll Back", WhyNot: runs.RollBack.WhyNotFor(run), Do: func() { v.rollBack(run) }}
	}
	last := widgets.Entry{Label: "Rerun", WhyNot: runs.Rerun.WhyNotFor(run), Do: func() { v.rerun(run) }}
	if run.Status == builder.RunRunning {
		last = widgets.Entry{Label: "Cancel Run", Do: func() { ask(v, "Cancelling", runs.Cancel, run, nil) }}
	}
	return []widgets.Entry{
		patch, {Label: "Show Patch", WhyNot: runs.Patch.WhyNotFor(run), Do: func() { v.showPatch(run) }}, last,
		{Label: "Open Run Details", Do: func() { v.openDetails(run) }},
	}
}

func (v *View) menu() (entries []widgets.Entry) {
	if v.selected.ID != "" {
		run := v.selected
		discard := widgets.Entry{Label: "Discard…", WhyNot: runs.Discard.WhyNotFor(run), Do: func() { v.askDiscard(run) }}
		entries = append(v.runEntries(), discard, widgets.Entry{})
	}
	return append(entries, widgets.Entry{Label: "New Run…", Do: v.askRun}, widgets.Entry{Label: "Refresh", Do: v.refresh},
		widgets.Entry{Label: "Clear History…", Do: v.askClear})
}

// rollBack asks first where the patch may hold the user's own edits.
func (v *View) rollBack(run builder.Run) {
	if !runs.MayHoldUsersEdits(run) {
		ask(v, "Rolling back", runs.RollBack, run, v.started)
		return
	}
	ask(v, "Reading the patch", runs.Patch, run, func(stored runs.Stored) {
		box := widgets.NewDialog(v.window, "Roll back these changes?", "Roll Back", func() {
			desk.Run(v.window.Bar, desk.Task[runs.Choice, builder.Run]{
				Doing: "Rolling back", Action: runs.RollBack.Action, Request: runs.Choice{ID: run.ID, Confirmed: true}, Done: v.started,
			})
		})
		pane := box.Pane(strings.Join(stored.Files, "\n"), 12)
		box.Open(nil, box.Note("This is all that changed while the agent ran, so any edit that you made meanwhile goes too. "+
			"Approving the patch again brings it back."), pane)
	})
}

func (v *View) askDiscard(run builder.Run) {
	box := widgets.NewDialog(v.window, "Discard this run?", "Discard", func() { ask(v, "Discarding", runs.Discard, run, nil) })
	box.Accept.Importance = widget.DangerImportance
	text := "The run and its patch are erased for good. Your files stay as they are."
	if run.Pending {
		text += " This is the only copy of what it has proposed."
	}
	box.Open(nil, box.Note(text))
}

// rerun asks first where files would be changed.
func (v *View) rerun(run builder.Run) {
	again := func() { ask(v, "Starting", runs.Rerun, run, v.started) }
	if run.Mode == builder.ReadOnly || run.Mode == builder.Propose {
		again()
		return
	}
	box := widgets.NewDialog(v.window, "Run it again?", "Rerun", again)
	box.Open(box.Accept, box.Note("In the mode "+string(run.Mode)+", it changes the files in "+widgets.HomePath(run.Folder())+"."))
}

// showPatch is also the only way to approve one: what is approved is what is shown.
func (v *View) showPatch(run builder.Run) {
	ask(v, "Reading the patch", runs.Patch, run, func(stored runs.Stored) {
		patch := diffview.Patch{Title: "run " + run.ID, Against: builder.Shorten(builder.OneLine(run.Goal), 120), Text: stored.Text}
		if !run.Applied {
			patch.Approve = func() { ask(v, "Applying", runs.Approve, run, v.started) }
		}
		diffview.Show(v.window.Desk, patch)
	})
}

func (v *View) openDetails(run builder.Run) {
	ask(v, "Reading the run", runs.Show, run, func(whole runs.Whole) {
		v.window.ShowDocument("run", "Run "+run.ID, func(page *widgets.Document) fyne.CanvasObject {
			open := false
			page.Set(document(whole, open, v.runs))
			page.OnFold = func(string) {
				open = !open
				page.Set(document(whole, open, v.runs))
			}
			copyAll := widgets.NewButton("Copy as Markdown", widget.MediumImportance, func() {
				fyne.CurrentApp().Clipboard().SetContent(whole.Markdown(headless.MaxSteps))
			})
			return widgets.Inset(8, 16, widgets.Beside(widgets.NewText(run.ID, widgets.Caption, widgets.Cut), copyAll))
		})
	})
}

func (v *View) askClear() {
	clearRuns := func(scope runs.Scope) func() {
		return func() {
			desk.Run(v.window.Bar,
				desk.Task[runs.Scope, runs.Cleared]{Doing: "Clearing", Action: runs.Clear, Request: scope,
					Done: func(cleared runs.Cleared) {
						v.window.Bar.Tell("Erased " + builder.Count(cleared.Removed, "run") + ".")
					}})
		}
	}
	box := widgets.NewDialog(v.window, "Clear the history?", "Clear All", clearRuns(runs.Scope{}))
	box.Accept.Importance = widget.DangerImportance
	if here := v.selected.Workspace; here != "" && slices.ContainsFunc(v.runs, func(run builder.Run) bool {
		return run.Workspace != here
	}) {
		box.Offer("Only "+builder.Shorten(builder.OneLine(filepath.Base(here)), 24), clearRuns(runs.Scope{Workspace: here}))
	}
	box.Open(nil,
		box.Note("The runs and their patches are erased for good, also proposals that you have not applied. Runs that are going on stay."))
}

func (v *View) askRun() {
	places := v.window.Snapshot.Known()
	if len(places) == 0 {
		v.window.Bar.Say(desk.Notice{
			Text:    "A run needs a workspace. Add one first.",
			Button:  "Add Workspace…",
			Pressed: func() { actions.Actions{Window: v.window}.AskWorkspace() },
		})
		return
	}
	var submit func()
	box := widgets.NewDialog(v.window, "New run", "Run", func() { submit() })
	var labels []string
	for _, path := range places {
		labels = append(labels, widgets.HomePath(path))
	}
	place := widgets.NewSelect(labels, max(0, slices.Index(places, v.selected.Workspace)))
	goal := box.Field("What should it do? Ctrl+Enter starts it.", 5)
	agent := box.Choice(headless.Names()...)
	note := box.Note("")
	agent.Selected = max(0, slices.Index(headless.Names(), cmp.Or(v.selected.Agent, cmp.Or(v.window.Snapshot.Agents...))))
	modes := []builder.Mode{builder.ReadOnly, builder.Propose, builder.Write}
	mode := box.Choice("Read only", "Propose", "Write")
	mode.OnChanged = func() {
		note.Set(
			[]string{
				"It reads and answers, and changes nothing.", "It leaves your folder as it is, and gives you a patch to approve.",
				"It changes the files in your folder.",
			}[mode.Selected],
		)
	}
	mode.Select(1)
	used := v.window.KeepDraft("run", goal)
	box.Require(goal)
	submit = func() {
		request := runs.Request{
			Dir:   places[place.Selected],
			Agent: headless.Names()[agent.Selected],
			Mode:  modes[mode.Selected],
			Goal:  goal.Text,
		}
		desk.Run(v.window.Bar, desk.Task[runs.Request, builder.Run]{
			Doing:   "Starting",
			Action:  runs.Start,
			Request: request,
			Edit:    box.Reopen,
			Done: func(run builder.Run) {
				used()
				v.started(run)
			},
		})
	}
	box.Open(
		goal,
		widgets.Form([]widgets.FormRow{
			{Label: "Goal", Input: goal}, {Label: "Workspace", Input: place}, {Label: "Agent", Input: agent},
			{Label: "Mode", Input: mode},
		}...),
		note,
	)
}
