// Package trashwindow is the Trash: the worktrees of cleaned-up builders, to restore or to purge.
package trashwindow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// pageSize is how many entries are built at a time.
const pageSize = 50

// View is the view of one window. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	window  *desk.Window
	entries []cleanup.Entry
	limit   int
	// listed has the stamp of each machine's trash when that was read, and ages the words that the rows have for theirs.
	listed map[string]string
	ages   string

	subtitle *widgets.Text
	purgeAll *widgets.Button
	rows     *fyne.Container
	scroll   *container.Scroll
}

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{
		window: window, limit: pageSize, rows: widgets.Column(6),
		subtitle: widgets.NewText("Reading…", widgets.Quiet, widgets.Cut),
	}
	v.purgeAll = widgets.NewButton("", widget.MediumImportance, func() { v.askPurge(v.entries...) })
	header := widgets.Header(widgets.NewText("Trash", widgets.Heading, widgets.Cut), v.subtitle, v.purgeAll)
	v.Page, v.scroll = window.ListPage(header, v.rows, fyne.NewSize(560, 200), v.follow)
	return v
}

// follow lists each machine's trash whenever that has changed.
func (v *View) follow() {
	if !v.window.Known || v.window.Lost {
		v.listed = nil
		return
	}
	stamps := map[string]string{"": v.window.Snapshot.Trash}
	for _, peer := range v.window.Snapshot.Machines {
		if !peer.Dark {
			stamps[peer.Name] = peer.Trash
		}
	}
	if was := v.listed; !maps.Equal(stamps, was) {
		v.listed = stamps
		v.list(was, stamps)
	} else if v.agesNow() != v.ages {
		v.draw()
	}
}

func (v *View) agesNow() (ages string) {
	for _, entry := range v.entries[:min(v.limit, len(v.entries))] {
		ages += v.window.Ago(entry.CleanedAt)
	}
	return ages
}

func (v *View) list(was, stamps map[string]string) {
	v.entries = slices.DeleteFunc(slices.Clone(v.entries), func(entry cleanup.Entry) bool { _, lit := stamps[entry.Machine]; return !lit })
	if was != nil {
		v.draw()
	}
	for machine, stamp := range stamps {
		if earlier, known := was[machine]; known && earlier == stamp {
			continue
		}
		desk.Run(v.window.Bar,
			desk.Task[action.None, cleanup.Listing]{Doing: "Reading the trash", Action: cleanup.List.On(machine),
				Done: func(listing cleanup.Listing) {
					entries := append(slices.DeleteFunc(slices.Clone(v.entries), func(entry cleanup.Entry) bool {
						return entry.Machine == machine
					}), listing.Entries...)
					slices.SortStableFunc(entries, func(a, b cleanup.Entry) int { return b.CleanedAt.Compare(a.CleanedAt) })
					v.entries = entries
					v.draw()
				}})
	}
}

func (v *View) draw() {
	var bytes int64
	for _, entry := range v.entries {
		bytes += entry.Bytes
	}
	entries := v.entries
	v.subtitle.Set(builder.Size(bytes) + ". Nothing here is deleted until you purge it.")
	purgeAll := ""
	if len(entries) > 1 {
		purgeAll = "Purge All…"
	}
	v.purgeAll.Set(purgeAll, true)
	if len(entries) == 0 {
		v.subtitle.Set("It is empty. When you clean a builder up, its worktree waits here, whole, until you restore or purge it.")
	}
	v.ages = v.agesNow()
	v.rows.Objects = nil
	for _, entry := range entries[:min(v.limit, len(entries))] {
		v.rows.Objects = append(v.rows.Objects, v.row(entry))
	}
	if more := len(entries) - v.limit; more > 0 {
		v.rows.Objects = append(v.rows.Objects,
			widgets.NewButton(fmt.Sprintf("Show Older (%d)", more), widget.LowImportance, func() {
				v.limit += pageSize
				v.draw()
			}))
	}
	v.rows.Refresh()
	widgets.Relayout(v.Content)
}

func (v *View) row(entry cleanup.Entry) fyne.CanvasObject {
	age := v.window.Ago(entry.CleanedAt)
	facts := []string{widgets.Fact(entry.Place()), age, builder.Size(entry.Bytes), entry.State()}
	if entry.Path == "" {
		facts = append(facts[:2], "only its record: its folder stayed where it was")
	}
	restore := widgets.NewButton("Restore", widget.MediumImportance, func() { v.restore(entry, "") })
	purge := widgets.NewButton("Purge…", widget.LowImportance, func() { v.askPurge(entry) })
	restore.Within, purge.Within = v.scroll, v.scroll
	buttons := []fyne.CanvasObject{restore, purge}
	if entry.Unlinked {
		relink := widgets.NewButton("Relink…", widget.MediumImportance, func() { v.window.AskRelink(entry.Home()) })
		relink.Within = v.scroll
		buttons = []fyne.CanvasObject{relink, restore, purge}
	}
	return widgets.NewCard(widgets.TitledRow(entry.ID, entry.Title, strings.Join(facts, " · "), buttons...))
}

func (v *View) restore(entry cleanup.Entry, as string) {
	desk.Run(v.window.Bar, desk.Task[cleanup.RestoreRequest, builder.Builder]{
		Doing: "Restoring " + entry.ID, Action: cleanup.Restore, Request: cleanup.RestoreRequest{Choice: entry.Choice(), As: as},
		Done: func(b builder.Builder) { v.window.Bar.Tell("Restored " + b.ID + ". Nothing was started.") },
		Edit: func() {
			var id *widgets.Field
			box := widgets.NewDialog(v.window, "Restore "+entry.ID+" under another id", "Restore", func() {
				v.restore(entry, strings.TrimSpace(id.Text))
			})
			id = box.Field(entry.ID+"-2", 1)
			box.Require(id)
			box.Open(id, widgets.Inset(0, 6, id))
		},
	})
}
