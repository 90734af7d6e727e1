// Package incomingwindow lists the builders that teammates have handed to the user.
package incomingwindow

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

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

// DefaultSize is the window's size at first.
var DefaultSize = fyne.NewSize(760, 460)

// maxRows bounds what a remote full of records can make the window build.
const maxRows = 100

// View is the window's content. Its fields belong to Fyne's goroutine.
type View struct {
	window   fyne.Window
	desk     *desk.Desk
	bar      *desk.Bar
	snapshot builder.Snapshot

	title, subtitle *widgets.Text
	check           *widgets.Button
	rows            *fyne.Container
	scroll          *container.Scroll
	root            *fyne.Container
}

// New fills a window.
func New(window fyne.Window, at *desk.Desk) *View {
	v := &View{
		window:   window,
		desk:     at,
		bar:      at.NewBar(),
		rows:     widgets.Column(6),
		subtitle: widgets.NewText("Connecting…", widgets.Quiet, widgets.Cut),
	}
	v.title = widgets.NewText("Incoming", widgets.Heading, widgets.Cut)
	v.check = widgets.NewButton("", widget.MediumImportance, v.checkNow)
	header := widgets.Header(v.title, v.subtitle, v.check)
	v.root, v.scroll = v.bar.Frame(window, header, v.rows, fyne.NewSize(600, 320))
	return v
}

// Follow draws the machine's snapshots until ctx ends.
func (v *View) Follow(ctx context.Context) {
	checked := desk.CheckOnce(ctx, v.desk.Machine)
	desk.Follow(ctx, v.desk.Machine, func(snapshot builder.Snapshot) {
		checked(snapshot)
		v.desk.ToUI(func() { v.show(snapshot) })
	}, func() { v.desk.ToUI(func() { v.subtitle.Set(desk.Lost) }) })
}

func (v *View) checkNow() {
	if v.snapshot.User == "" {
		v.desk.Open(role.SettingsWindow)
		return
	}
	desk.Run(v.bar,
		desk.Task[handoff.Scope, handoff.Inbox]{Doing: "Asking the remotes", Action: handoff.Check, Done: func(inbox handoff.Inbox) {
			if len(inbox.Faults) == 0 {
				v.bar.Tell("This is up to date.")
			}
		}})
}

func (v *View) show(snapshot builder.Snapshot) {
	same := reflect.DeepEqual(snapshot.Incoming, v.snapshot.Incoming) && slices.Equal(snapshot.RemoteFaults, v.snapshot.RemoteFaults)
	v.snapshot = snapshot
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
	widgets.Relayout(v.root)
}

func (v *View) build() {
	v.rows.Objects = nil
	for _, entry := range v.snapshot.Incoming[:min(maxRows, len(v.snapshot.Incoming))] {
		v.rows.Objects = append(v.rows.Objects, widgets.NewCard(Row(v.bar, v.snapshot, entry, v.scroll, func() {
			PickUp(v.window, v.bar, v.snapshot, entry, func(builder.Ref) {})
		})))
	}
	for _, fault := range v.snapshot.RemoteFaults[:min(maxRows, len(v.snapshot.RemoteFaults))] {
		text := widgets.NewText(builder.Shorten(builder.OneLine(filepath.Base(fault.Workspace)+": "+fault.Message), 600),
			widgets.Body, widgets.Wrap)
		card := widgets.Banner(widget.NewIcon(look.Failed.Icon()), text, widgets.Row(0))
		card.Show()
		v.rows.Objects = append(v.rows.Objects, card)
	}
	v.rows.Refresh()
}
