package actions

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// handoffEntries are a row's ways to change its owner.
func (a Actions) handoffEntries(b builder.Builder) (entries []widgets.Entry) {
	ref := b.Ref()
	takeBack := func(label string) widgets.Entry {
		return entry(a, label, handoff.TakeBack, handoff.TakeBackRequest{Ref: ref}, func() { a.TakeBack(b) })
	}
	if b.HandedOffTo != "" {
		return []widgets.Entry{takeBack("Take Back from @" + b.HandedOffTo + "…")}
	}
	if back := takeBack("Call the Handoff Off"); back.WhyNot == "" {
		entries = append(entries, back)
	}
	return append(entries, entry(a, "Hand off to…", handoff.Give, handoff.Request{Ref: ref}, func() { a.HandOff(ref) }))
}

// TakeBack makes a builder the user's again. It asks first where that takes it from a teammate.
func (a Actions) TakeBack(b builder.Builder) {
	if b.HandedOffTo == "" {
		a.takeBack(b.Ref())
		return
	}
	box := widgets.NewDialog(a, "Take "+b.ID+" back from @"+b.HandedOffTo+"?", "Take Back", func() { a.takeBack(b.Ref()) })
	note := "You get what @" + b.HandedOffTo + " has pushed. Work that they have not pushed stays behind on their machine, " +
		"and their builder is stopped. To get all of it, ask them to hand it off to you."
	if b.Handoff != nil && b.Handoff.State == builder.HandoffOffered {
		note = "As far as Muster knows, they have not picked it up. If they just have, what they have not pushed stays behind."
	}
	box.Open(nil, box.Note(note))
}

func (a Actions) takeBack(ref builder.Ref) {
	run(a, "Taking back "+ref.ID, handoff.TakeBack, handoff.TakeBackRequest{Ref: ref}, func(result handoff.Return) {
		notice := desk.Notice{Text: result.Summary()}
		if start := a.startEntry(result.Builder); !result.Status.Running() {
			notice.Button = start.Label
			notice.Pressed = start.Do
		}
		a.Bar.Say(desk.Warned(notice, result.Warnings))
	})
}

// HandOff asks whom a builder should go to, and shows what it would carry.
func (a Actions) HandOff(ref builder.Ref) {
	run(a, "Looking at what "+ref.ID+" would carry", handoff.Give, handoff.Request{Ref: ref, DryRun: true}, func(plan handoff.Result) {
		run(a, "Finding your teammates", handoff.ListPeople.On(ref.Machine), workspace.Folder{Path: ref.Workspace},
			func(people handoff.People) {
				a.askHandoff(plan, people)
			})
	})
}

func (a Actions) askHandoff(plan handoff.Result, people handoff.People) {
	var submit func()
	verb := "Hand Off When This Turn Ends"
	if plan.Busy == "" {
		verb = "Hand Off"
	}
	box := widgets.NewDialog(a, "Hand off "+plan.ID, verb, func() { submit() })
	const shownPeople = 6
	names := people.Names[:min(shownPeople, len(people.Names))]
	var labels []string
	for _, name := range names {
		labels = append(labels, "@"+name)
	}
	to := box.Choice(append(labels, "Other: enter a @username")...)
	other := box.Field("@username", 1)
	me := box.Field("@username", 1)
	note := box.Field("Optional. It is the first thing that they see.",
		2)
	conversation := widgets.NewCheck("Send its conversation too", false)
	used := a.KeepDraft(DraftOf("handoff", plan.Ref), note)
	recipient := func() string {
		return slices.Concat([]string{""}, names, []string{strings.TrimSpace(other.Text)})[to.Selected+1]
	}
	// Nobody is chosen for the user: a stray Enter would lock the builder.
	to.Selected = -1
	to.Upright = true
	to.OnChanged = func() { box.Accept.Set(verb, recipient() != "") }
	other.OnChanged = func(string) { to.Select(len(names)) }
	to.OnChanged()

	rows := []widgets.FormRow{
		{Label: "To", Input: widgets.Column(4, to, other)}, {Label: "Note", Input: note}, {Input: conversation},
	}
	focus := fyne.Focusable(to)
	if len(names) == 0 {
		rows[0].Input = other
		focus = other
	}
	me.SetText(people.Suggested)
	if people.User == "" {
		rows = slices.Insert(rows, 0, widgets.FormRow{Label: "My name", Input: me})
	}
	carried := box.Pane(strings.Join(plan.Contents.Lines(), "\n"), 6)
	request := func() handoff.Request {
		return handoff.Request{
			Ref:              plan.Ref,
			To:               recipient(),
			Note:             note.Text,
			WithConversation: conversation.Checked,
			WhenIdle:         plan.Busy != "",
		}
	}
	exactly := widgets.NewButton("Show Exactly What Is Pushed…", widget.LowImportance, func() { a.showOutgoing(request()) })
	content := []fyne.CanvasObject{
		widgets.Form(rows...), box.Note("Anyone who can read " + plan.Remote + " can read this. No ignored file goes."),
		carried, container.NewHBox(exactly),
	}
	if plan.Busy != "" {
		content = slices.Insert(content, 0,
			fyne.CanvasObject(widgets.NewText(widgets.Sentence(plan.Busy)+", so it cannot go just now.", widgets.Body, widgets.Wrap)))
		box.Offer("Show Its Status", func() { a.Go(role.Showing(plan.Ref)) })
	}
	submit = func() {
		give := func(settings.Sheet) {
			desk.Run(a.Bar, desk.Task[handoff.Request, handoff.Result]{
				Doing: "Handing off " + plan.ID, Action: handoff.Give, Request: request(), Edit: box.Reopen,
				Done: func(result handoff.Result) {
					used()
					a.Bar.Tell(result.Summary()+".", result.Warnings...)
				},
			})
		}
		if people.User != "" {
			give(settings.Sheet{})
			return
		}
		name := settings.Changes{Values: map[string]string{"user": me.Text}}
		desk.Run(a.Bar, desk.Task[settings.Changes, settings.Sheet]{
			Doing:   "Saving your name",
			Action:  settings.Set.On(plan.Machine),
			Request: name,
			Edit:    box.Reopen,
			Done:    give,
		})
	}
	box.Open(focus, content...)
}

func (a Actions) showOutgoing(request handoff.Request) {
	request.To = ""
	request.DryRun = true
	request.Patch = true
	run(a, "Reading what "+request.ID+" would carry", handoff.Give, request, func(plan handoff.Result) {
		box := widgets.NewDialog(a, "What a handoff of "+plan.ID+" pushes", "", nil)
		box.Width = 760
		pane := box.Pane(cmp.Or(plan.Preview.Text(), "Only its names and its commit's id."), 24)
		box.Open(nil, box.Note("Secrets have been taken out of the texts. The work itself goes as it is."), pane)
	})
}
