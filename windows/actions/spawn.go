package actions

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// AskSpawn asks what a new builder or architect should do. With no workspace given, it asks for that too.
func (a Actions) AskSpawn(home builder.Ref, architect bool) {
	if home.Workspace == "" {
		a.askHome(func(home builder.Ref) { a.AskSpawn(home, architect) })
		return
	}
	if err := action.Reachable(a.Snapshot.Machine(home.Machine)); err != nil {
		a.Bar.Fail(err)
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
	box := widgets.NewDialog(a, title+home.Place(), verb, func() { submit() })
	box.Width = 600
	task := box.Field("What should it do? Ctrl+Enter starts it.", 5)
	used := a.KeepDraft(DraftOf(verb, home), task)
	id := box.Field("Made from the task", 1)
	base := box.Field("The branch that is checked out", 1)
	issue := box.Field("Its number. With no task, the issue is the task.", 1)
	owner := box.Field(builder.MainArchitect, 1)
	agent := a.newAgentForm(box, home)
	rival := widgets.NewSelect(append([]string{"No other agent"}, agent.agent.Options...), 0)

	rows := slices.Concat([]widgets.FormRow{{Label: "Task", Input: task}, {Label: "Issue", Input: issue}}, agent.rows(),
		[]widgets.FormRow{{Label: "Also give to", Input: rival}, {Label: "Id", Input: id}, {Label: "Base", Input: base}})
	if owners := a.architectsOf(home); len(owners) > 0 {
		owner.PlaceHolder += ", or " + builder.Shorten(strings.Join(owners, ", "), 40)
		rows = append(rows, widgets.FormRow{Label: "Architect", Input: owner})
	}
	var focus fyne.Focusable = task
	if architect {
		id.PlaceHolder = "Such as main or billing"
		task.PlaceHolder = "Its opening prompt, if any"
		focus = id
		box.Require(id)
		rows = append([]widgets.FormRow{{Label: "Name", Input: id}, {Label: "Prompt", Input: task}}, agent.rows()...)
	}
	submit = func() {
		chosen, err := agent.chosen()
		if err != nil {
			a.Bar.Say(desk.Notice{Text: err.Error(), Failed: true, Button: "Edit", Pressed: box.Reopen})
			return
		}
		request := lifecycle.SpawnRequest{
			Dir: home.Workspace, ID: trimmed(id), Prompt: trimmed(task), Issue: trimmed(issue), Base: trimmed(base),
			Architect: trimmed(owner),
			Agent:     chosen.Agent, Model: chosen.Model, Mode: chosen.Mode, Command: chosen.Flags,
		}
		spawn := func() {
			if rival.Selected > 0 {
				a.spawnGroup(home, request, rival.Value(), box.Reopen, used)
				return
			}
			desk.Run(a.Bar, desk.Task[lifecycle.SpawnRequest, lifecycle.Outcome]{
				Doing: "Spawning " + cmp.Or(request.ID, "a builder"), Action: which.On(home.Machine), Request: request, Edit: box.Reopen,
				Done: func(outcome lifecycle.Outcome) {
					used()
					a.spawned(outcome)
				},
			})
		}
		if architect {
			spawn()
		} else {
			a.whenTrusted(home, spawn, spawn)
		}
	}
	box.Open(focus, widgets.Form(rows...))
}

func (a Actions) spawnGroup(home builder.Ref, request lifecycle.SpawnRequest, rival string, edit, used func()) {
	request.Agent += "," + rival
	desk.Run(a.Bar, desk.Task[lifecycle.SpawnRequest, lifecycle.Group]{
		Doing: "Spawning the builders", Action: lifecycle.SpawnGroup.On(home.Machine), Request: request, Edit: edit,
		Done: func(group lifecycle.Group) {
			used()
			first := group.Builders[0].Ref()
			first.Machine = home.Machine
			a.Go(role.Showing(first))
			a.Bar.Tell("Started "+namesOf(group.Builders)+".", group.Warnings...)
		},
	})
}

func trimmed(field *widgets.Field) string { return strings.TrimSpace(field.Text) }

// askHome asks for a workspace, unless there is only one.
func (a Actions) askHome(chosen func(builder.Ref)) {
	plots := a.Snapshot.Plots
	switch len(plots) {
	case 0:
		a.AskWorkspace()
	case 1:
		chosen(plots[0].Ref())
	default:
		menu := []widgets.Entry{widgets.Remark("Spawn a builder in")}
		for _, plot := range plots {
			menu = append(menu, widgets.Entry{Label: plot.Ref().Place(), Do: func() { chosen(plot.Ref()) }})
		}
		widgets.ShowMenu(a.Canvas(), fyne.NewPos(a.Canvas().Size().Width/2-100, 60), menu)
	}
}

func (a Actions) architectsOf(home builder.Ref) (names []string) {
	for _, architect := range a.within(home).Architects {
		if architect.ID != builder.MainArchitect {
			names = append(names, architect.ID)
		}
	}
	return names
}

func (a Actions) spawned(outcome lifecycle.Outcome) {
	a.Go(role.Showing(outcome.Ref()))
	notice := desk.Notice{Text: "Started " + outcome.ID + ".", Button: "Open Terminal", Pressed: func() {
		run(a, "Opening a terminal", lifecycle.OpenTerminal, outcome.Ref(), nil)
	}}
	a.Bar.Say(desk.Warned(notice, outcome.Warnings))
}
