// Package trashwindow is the Trash: the worktrees of cleaned-up builders, to restore or to purge.
package trashwindow

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/trash"
	"github.com/muster-app/muster/windows/desk"
	"github.com/muster-app/muster/windows/widgets"
)

// DefaultSize is the window's size at first.
var DefaultSize = fyne.NewSize(760, 520)

// pageSize is how many entries are built at a time.
const pageSize = 50

// View is the window's content. Its fields belong to Fyne's goroutine.
type View struct {
	window  fyne.Window
	desk    *desk.Desk
	bar     *desk.Bar
	listing trash.Listing
	limit   int

	subtitle *widgets.Text
	purgeAll *widgets.Button
	rows     *fyne.Container
	scroll   *container.Scroll
	root     *fyne.Container
}

// New fills a window.
func New(window fyne.Window, at *desk.Desk) *View {
	v := &View{window: window, desk: at, bar: at.NewBar(), limit: pageSize, rows: widgets.Column(6), subtitle: widgets.NewText("Reading…", widgets.Quiet, widgets.Cut)}
	v.purgeAll = widgets.NewButton("", widget.MediumImportance, func() { v.askPurge(v.listing.Entries...) })
	v.scroll = container.NewVScroll(widgets.Inset(4, 12, v.rows))
	v.scroll.SetMinSize(fyne.NewSize(560, 200))
	header := widgets.Header(widgets.NewText("Trash", widgets.Heading, widgets.Cut), v.subtitle, v.purgeAll)
	v.root = container.New(layout.NewBorderLayout(header, nil, nil, nil), container.NewStack(v.scroll, v.bar.Container), header)
	window.SetContent(v.root)
	widgets.BindScrollKeys(window, v.scroll)
	return v
}

// Follow lists the trash whenever that changes, until ctx ends.
func (v *View) Follow(ctx context.Context) {
	listed := "none yet"
	desk.Follow(ctx, v.desk.Machine, func(snapshot builder.Snapshot) {
		if snapshot.Trash != listed {
			listed = snapshot.Trash
			v.desk.ToUI(v.list)
		}
	}, func() {
		listed = "lost"
		v.desk.ToUI(func() { v.subtitle.Set(desk.Lost) })
	})
}

func (v *View) list() {
	desk.Run(v.bar, desk.Task[action.None, trash.Listing]{Doing: "Reading the trash", Action: trash.List, Done: func(listing trash.Listing) {
		v.listing = listing
		v.draw()
	}})
}

func (v *View) draw() {
	entries := v.listing.Entries
	v.subtitle.Set(builder.Size(v.listing.Bytes) + ". Nothing here is deleted until you purge it.")
	v.purgeAll.Set(map[bool]string{true: "Purge All…"}[len(entries) > 1], true)
	if len(entries) == 0 {
		v.subtitle.Set("It is empty. When you clean a builder up, its worktree waits here, whole, until you restore or purge it.")
	}
	v.rows.Objects = nil
	for _, entry := range entries[:min(v.limit, len(entries))] {
		v.rows.Objects = append(v.rows.Objects, v.row(entry))
	}
	if more := len(entries) - v.limit; more > 0 {
		v.rows.Objects = append(v.rows.Objects, widgets.NewButton(fmt.Sprintf("Show Older (%d)", more), widget.LowImportance, func() { v.limit += pageSize; v.draw() }))
	}
	v.rows.Refresh()
	widgets.Relayout(v.root)
}

func (v *View) row(entry trash.Entry) fyne.CanvasObject {
	age, _ := builder.Ago(entry.CleanedAt, time.Now())
	facts := []string{filepath.Base(entry.Workspace), age, builder.Size(entry.Bytes), entry.Holdings.Summary()}
	if entry.Path == "" {
		facts = append(facts[:2], "only its record: its folder stayed where it was")
	}
	restore := widgets.NewButton("Restore", widget.MediumImportance, func() { v.restore(entry, "") })
	purge := widgets.NewButton("Purge…", widget.LowImportance, func() { v.askPurge(entry) })
	restore.Within, purge.Within = v.scroll, v.scroll
	return widgets.NewCard(widgets.TitledRow(entry.ID, entry.Title, strings.Join(facts, " · "), restore, purge))
}

func (v *View) restore(entry trash.Entry, as string) {
	desk.Run(v.bar, desk.Task[trash.RestoreRequest, builder.Builder]{
		Doing: "Restoring " + entry.ID, Action: trash.Restore, Request: trash.RestoreRequest{Choice: trash.Choice{Ref: entry.Ref, Key: entry.Key}, As: as},
		Done: func(b builder.Builder) { v.bar.Tell("Restored " + b.ID + ". Nothing was started.") },
		Edit: func() {
			var id *widgets.Field
			box := widgets.NewDialog(v.window, "Restore "+entry.ID+" under another id", "Restore", func() { v.restore(entry, strings.TrimSpace(id.Text)) })
			id = box.Field(entry.ID+"-2", 1)
			box.Require(id)
			box.Open(id, widgets.Inset(0, 6, id))
		},
	})
}

// askPurge names what would be lost. The focus is on Cancel.
func (v *View) askPurge(entries ...trash.Entry) {
	var losses []string
	for _, entry := range entries {
		if lines := entry.Losses(); len(lines) > 0 {
			losses = append(losses, entry.ID+"\n  "+strings.Join(lines, "\n  "))
		}
	}
	name := entries[0].ID
	if len(entries) > 1 {
		name = "all " + strconv.Itoa(len(entries))
	}
	box := widgets.NewDialog(v.window, "Purge "+name+" for good?", "Purge", func() { v.purge(entries) })
	box.Accept.Importance = widget.DangerImportance
	if len(losses) == 0 {
		box.Open(nil, box.Note("Nothing uncommitted, untracked or unpushed would be lost. Branches are kept."))
		return
	}
	pane, _ := box.Pane(strings.Join(losses, "\n"), 14)
	box.Open(nil, box.Note("This cannot be undone. Branches are kept, but all this would be lost:"), pane)
}

// purge goes one by one, so that Cancel keeps the rest.
func (v *View) purge(entries []trash.Entry) {
	if len(entries) == 0 {
		return
	}
	request := trash.PurgeRequest{Choice: trash.Choice{Ref: entries[0].Ref, Key: entries[0].Key}, Confirmed: true}
	desk.Run(v.bar, desk.Task[trash.PurgeRequest, trash.Entry]{
		Doing: "Purging " + request.ID, Action: trash.Purge, Request: request, Done: func(trash.Entry) { v.purge(entries[1:]) },
	})
}
