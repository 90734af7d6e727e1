// Package incomingwindow lists the builders that teammates have handed to the user.
package incomingwindow

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/muster-app/muster/windows/actions"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// maxRows bounds what a remote full of records can make the window build.
const maxRows = 100

// View is the view of one window. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	window *desk.Window
	// snapshot is the one that the rows were made from, and facts their small print.
	snapshot builder.Snapshot
	facts    []string

	title, subtitle *widgets.Text
	check           *widgets.Button
	rows            *fyne.Container
	scroll          *container.Scroll
}

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{
		window:   window,
		rows:     widgets.Column(6),
		subtitle: widgets.NewText("Connecting…", widgets.Quiet, widgets.Cut),
	}
	v.title = widgets.NewText("Incoming", widgets.Heading, widgets.Cut)
	v.check = widgets.NewButton("", widget.MediumImportance, v.checkNow)
	header := widgets.Header(v.title, v.subtitle, v.check)
	v.Page, v.scroll = window.ListPage(header, v.rows, fyne.NewSize(560, 320), v.draw)
	return v
}

func (v *View) checkNow() {
	if v.snapshot.User == "" {
		v.window.Go(role.SettingsWindow)
		return
	}
	desk.Run(v.window.Bar,
		desk.Task[handoff.Scope, handoff.Inbox]{Doing: "Asking the remotes", Action: handoff.Check, Done: func(inbox handoff.Inbox) {
			if len(inbox.Faults) == 0 {
				v.window.Bar.Tell("This is up to date.")
			}
		}})
}

func (v *View) draw() {
	if !v.window.Known {
		return
	}
	snapshot := v.window.Snapshot
	var facts []string
	for _, entry := range snapshot.Incoming {
		facts = append(facts, actions.Actions{Window: v.window}.IncomingFacts(entry))
	}
	same := slices.Equal(facts, v.facts) && reflect.DeepEqual(snapshot.Incoming, v.snapshot.Incoming) &&
		slices.Equal(snapshot.RemoteFaults, v.snapshot.RemoteFaults)
	v.snapshot = snapshot
	v.facts = facts
	title := fmt.Sprintf("Incoming (%d)", len(snapshot.Incoming))
	v.title.Set(title)
	v.window.SetTitle("Muster: " + title)
	v.check.Set("Check Now", true)
	switch {
	case snapshot.User == "":
		v.subtitle.Set("Set your name, and the builders that teammates hand to you appear here.")
		v.check.Set("Set My Name…", true)
	case len(snapshot.Incoming) == 0:
		v.subtitle.Set("Nothing waits for @" + snapshot.User + ". A teammate sends one with: muster handoff ID --to @" + snapshot.User)
	default:
		v.subtitle.Set("These wait for @" + snapshot.User + ". Nothing is fetched or run until you pick one up.")
	}
	if !same {
		v.build()
	}
	widgets.Relayout(v.Content)
}

func (v *View) build() {
	v.rows.Objects = nil
	for i, entry := range v.snapshot.Incoming[:min(maxRows, len(v.snapshot.Incoming))] {
		v.rows.Objects = append(v.rows.Objects, v.card(entry, v.facts[i]))
	}
	for _, fault := range v.snapshot.RemoteFaults[:min(maxRows, len(v.snapshot.RemoteFaults))] {
		text := widgets.NewText(builder.Shorten(builder.OneLine(filepath.Base(fault.Workspace)+": "+fault.Message), 600),
			widgets.Body, widgets.Wrap)
		card := widgets.Banner(look.Failed, text, widgets.Row(0))
		card.Show()
		v.rows.Objects = append(v.rows.Objects, card)
	}
	v.rows.Refresh()
}

// card has a handoff's task and note in full.
func (v *View) card(entry builder.Incoming, facts string) fyne.CanvasObject {
	offered := actions.Actions{Window: v.window}
	pickUp := widgets.NewButton("Pick Up…", widget.HighImportance, func() { offered.PickUp(entry) })
	issue := widgets.NewButton("Open Issue", widget.LowImportance, offered.IssueEntry(entry).Do)
	issue.Hidden = !offered.IssueEntry(entry).Enabled()
	pickUp.Within = v.scroll
	issue.Within = v.scroll
	return widgets.NewCard(widgets.Column(-6, widgets.TitledRow(entry.ID, "", facts, pickUp, issue),
		widgets.Passage(actions.HandoffLines(entry))))
}
