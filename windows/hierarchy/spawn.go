package hierarchy

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// askSpawn asks what a new builder or architect should do.
func (v *View) askSpawn(home builder.Ref, architect bool) {
	if home.Workspace == "" && len(v.snapshot.Plots) != 1 {
		v.bar.Tell("Select a workspace to spawn a builder in.")
		return
	}
	if home.Workspace == "" {
		home = v.snapshot.Plots[0].Ref()
	}
	if err := action.Reachable(v.snapshot.Machine(home.Machine)); err != nil {
		v.bar.Say(desk.Notice{Text: err.Error(), Failed: true})
		return
	}
	which := lifecycle.Spawn
	title := "Spawn a builder in "
	verb := "Spawn"
	if architect {
		which = lifecycle.AddArchitect
		title = "Add an architect to "
		verb = "Add Architect"
	}
	var submit func()
	box := widgets.NewDialog(v.window, title+home.Place(), verb, func() { submit() })
	task := box.Field("What should it do? Ctrl+Enter starts it.", 5)
	id := box.Field("Made from the task", 1)
	base := box.Field(
		"The branch that is checked out", 1,
	)
	issue := box.Field("Optional", 1)
	agent, chosenAgent := v.agentInput(box, home)
	owner := box.Field(builder.MainArchitect, 1)
	owners := v.architectsOf(home)

	rows := []widgets.FormRow{
		{Label: "Task", Input: task}, {Label: "Agent", Input: agent}, {Label: "Id", Input: id}, {Label: "Issue", Input: issue},
		{Label: "Base", Input: base},
	}
	if len(owners) > 0 {
		owner.PlaceHolder += ", or " + builder.Shorten(strings.Join(owners, ", "), 40)
		rows = append(rows, widgets.FormRow{Label: "Architect", Input: owner})
	}
	var focus fyne.Focusable = task
	if architect {
		id.PlaceHolder, task.PlaceHolder, focus = "Such as main or billing", "Its opening prompt, if any", id
		box.Require(id)
		rows = []widgets.FormRow{{Label: "Name", Input: id}, rows[1], {Label: "Prompt", Input: task}}
	}
	submit = func() {
		trimmed := func(field *widgets.Field) string { return strings.TrimSpace(field.Text) }
		request := lifecycle.SpawnRequest{
			Dir: home.Workspace, ID: trimmed(id), Prompt: trimmed(task), Agent: chosenAgent(), Issue: trimmed(issue),
			Base: trimmed(base), Architect: trimmed(owner),
		}
		spawn := func() {
			desk.Run(v.bar, desk.Task[lifecycle.SpawnRequest, lifecycle.Outcome]{
				Doing: "Spawning " + cmp.Or(request.ID, "a builder"), Action: which.On(home.Machine), Request: request,
				Edit: box.Reopen, Done: v.spawned,
			})
		}
		if architect {
			spawn()
		} else {
			v.whenTrusted(home, spawn, spawn)
		}
	}
	box.Open(focus, widgets.Form(rows...))
}

// agentInput offers the agents that Muster knows, with the workspace's default first.
func (v *View) agentInput(box *widgets.Dialog, home builder.Ref) (input fyne.CanvasObject, chosen func() string) {
	there := v.within(home)
	names := slices.Clone(there.Agents)
	if own := there.Plot(home.Workspace).Setup.Agent; own != "" {
		names = slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == own }), 0, own)
	}
	const fitInARow = 6
	if len(names) == 0 || len(names) > fitInARow {
		field := box.Field(strings.Join(names, ", "), 1)
		return field, func() string { return strings.TrimSpace(field.Text) }
	}
	choice := box.Choice(names...)
	return choice, func() string { return names[choice.Selected] }
}

func (v *View) architectsOf(home builder.Ref) (names []string) {
	for _, architect := range v.within(home).Architects {
		if architect.ID != builder.MainArchitect {
			names = append(names, architect.ID)
		}
	}
	return names
}

func (v *View) spawned(outcome lifecycle.Outcome) {
	v.Select(outcome.Ref())
	notice := desk.Notice{Text: "Started " + outcome.ID + ".", Button: "Open Terminal", Pressed: func() {
		run(v, "Opening a terminal", lifecycle.OpenTerminal, outcome.Ref(), nil)
	}}
	v.bar.Say(desk.Warned(notice, outcome.Warnings))
}
