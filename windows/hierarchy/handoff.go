package hierarchy

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/setup/settings"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/incomingwindow"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// handoffEntries are a row's ways to change its owner.
func (v *View) handoffEntries(b builder.Builder) (entries []widgets.Entry) {
	ref := b.Ref()
	takeBack := func(label string) widgets.Entry {
		return entry(v, label, handoff.TakeBack, handoff.TakeBackRequest{Ref: ref}, func() { v.takeBack(ref) })
	}
	if b.HandedOffTo != "" {
		return []widgets.Entry{takeBack("Take Back from @" + b.HandedOffTo)}
	}
	if back := takeBack("Call the Handoff Off"); back.WhyNot == "" {
		entries = append(entries, back)
	}
	return append(entries, entry(v, "Hand off to…", handoff.Give, handoff.Request{Ref: ref}, func() { v.HandOff(ref) }))
}

func (v *View) takeBack(ref builder.Ref) {
	run(v, "Taking back "+ref.ID, handoff.TakeBack, handoff.TakeBackRequest{Ref: ref}, func(result handoff.Return) {
		notice := desk.Notice{Text: result.Summary()}
		if start := v.startEntry(result.Builder); !result.Status.Running() {
			notice.Button = start.Label
			notice.Pressed = start.Do
		}
		v.bar.Say(desk.Warned(notice, result.Warnings))
	})
}

// HandOff asks whom a builder should go to, and shows what it would carry.
func (v *View) HandOff(ref builder.Ref) {
	run(v, "Looking at what "+ref.ID+" would carry", handoff.Give, handoff.Request{Ref: ref, DryRun: true}, func(plan handoff.Result) {
		run(v, "Finding your teammates", handoff.ListPeople.On(ref.Machine), workspace.Folder{Path: ref.Workspace},
			func(people handoff.People) {
				v.askHandoff(plan, people)
			})
	})
}

func (v *View) askHandoff(plan handoff.Result, people handoff.People) {
	var submit func()
	verb := "Hand Off When This Turn Ends"
	if plan.Busy == "" {
		verb = "Hand Off"
	}
	box := widgets.NewDialog(v.window, "Hand off "+plan.ID, verb, func() { submit() })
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
	recipient := func() string { return append(slices.Clone(names), strings.TrimSpace(other.Text))[to.Selected] }
	to.Upright, to.OnChanged = true, func() { box.Accept.Set(verb, recipient() != "") }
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
	carried, _ := box.Pane(strings.Join(plan.Contents.Lines(), "\n"), 6)
	request := func() handoff.Request {
		return handoff.Request{
			Ref:              plan.Ref,
			To:               recipient(),
			Note:             note.Text,
			WithConversation: conversation.Checked,
			WhenIdle:         plan.Busy != "",
		}
	}
	exactly := widgets.NewButton("Show Exactly What Is Pushed…", widget.LowImportance, func() { v.showOutgoing(request()) })
	content := []fyne.CanvasObject{
		widgets.Form(rows...), box.Note("Anyone who can read " + plan.Remote + " can read this. No ignored file goes."),
		carried, container.NewHBox(exactly),
	}
	if plan.Busy != "" {
		content = slices.Insert(content, 0,
			fyne.CanvasObject(widgets.NewText(widgets.Sentence(plan.Busy)+", so it cannot go just now.", widgets.Body, widgets.Wrap)))
		box.Offer("Show Its Status", func() { v.peek(plan.Ref) })
	}
	submit = func() {
		give := func(settings.Sheet) {
			desk.Run(v.bar, desk.Task[handoff.Request, handoff.Result]{
				Doing: "Handing off " + plan.ID, Action: handoff.Give, Request: request(), Edit: box.Reopen,
				Done: func(result handoff.Result) { v.bar.Tell(result.Summary()+".", result.Warnings...) },
			})
		}
		if people.User != "" {
			give(settings.Sheet{})
			return
		}
		name := settings.Changes{Values: map[string]string{"user": me.Text}}
		desk.Run(v.bar, desk.Task[settings.Changes, settings.Sheet]{
			Doing:   "Saving your name",
			Action:  settings.Set.On(plan.Machine),
			Request: name,
			Edit:    box.Reopen,
			Done:    give,
		})
	}
	box.Open(focus, content...)
}

func (v *View) showOutgoing(request handoff.Request) {
	request.To = ""
	request.DryRun = true
	request.Patch = true
	run(v, "Reading what "+request.ID+" would carry", handoff.Give, request, func(plan handoff.Result) {
		box := widgets.NewDialog(v.window, "What a handoff of "+plan.ID+" pushes", "", nil)
		box.Width = 760
		pane, _ := box.Pane(cmp.Or(plan.Preview.Text(), "Only its names and its commit's id."), 24)
		box.Open(nil, box.Note("Secrets have been taken out of the texts. The work itself goes as it is."), pane)
	})
}

// review asks the user to trust the files that keep a builder stopped.
func (v *View) review(ref builder.Ref) { incomingwindow.Review(v.window, v.bar, ref) }

// trustBanners name the builders that wait for the user's trust.
func (v *View) trustBanners() (all []banner) {
	for _, b := range v.snapshot.Builders {
		if handoff.IsHeld(b) {
			all = append(all, banner{
				mark: look.Paused,
				text: b.ID + " brings " + builder.Count(len(b.Untrusted), "file") +
					" that would be loaded or run, so it has not started.",
				buttons: []widgets.Entry{{Label: "Review…", Do: func() { v.review(b.Ref()) }}},
			})
		}
	}
	return all
}

// incomingGroup stays at the top, however the board is scrolled.
type incomingGroup struct {
	*fyne.Container
	view  *View
	shown []builder.Incoming
}

const maxIncomingRows = 2

func (g *incomingGroup) show() {
	v := g.view
	incoming := v.snapshot.Incoming
	if len(incoming)+len(g.shown) == 0 || reflect.DeepEqual(incoming, g.shown) {
		return
	}
	g.shown = incoming
	g.Objects = nil
	if len(incoming) > 0 {
		label := ""
		if len(incoming) > maxIncomingRows {
			label = "Show All"
		}
		all := widgets.NewButton(label, widget.LowImportance, func() { v.desk.Open(role.IncomingWindow) })
		title := widgets.NewText(fmt.Sprintf("Incoming (%d)", len(incoming)), widgets.Strong, widgets.Whole)
		rows := widgets.Column(0, widgets.Inset(0, 8, container.NewHBox(title, layout.NewSpacer(), all)))
		for _, one := range incoming[:min(maxIncomingRows, len(incoming))] {
			rows.Add(widget.NewSeparator())
			rows.Add(incomingwindow.Row(v.bar, v.snapshot, one, nil, func() {
				incomingwindow.PickUp(v.window, v.bar, v.snapshot, one, v.Select)
			}))
		}
		g.Objects = []fyne.CanvasObject{container.New(layout.NewCustomPaddedLayout(0, 8, margin, margin), widgets.NewCard(rows))}
	}
	g.Refresh()
}
