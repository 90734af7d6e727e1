// Package historywindow is the history of headless runs: each one's details and patch, and the way to run it again.
package historywindow

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/muster-app/muster/windows/kit/look"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

var statuses = []builder.RunStatus{
	"", builder.RunRunning, builder.RunSucceeded, builder.RunFailed, builder.RunCancelled, builder.RunInterrupted,
}

// View is the view of one window. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	window   *desk.Window
	runs     []builder.Run
	selected builder.Run
	// whole is the run whose details are shown.
	whole     runs.Whole
	stepsOpen bool
	// wanted is the id of a run to select as soon as it is listed, and listed the history's stamp when that was read.
	wanted, listed string
	// listing is true while the runs are being read, and outdated if they must be read again after that.
	listing, outdated bool

	search  *widgets.Field
	status  *widgets.Choice
	list    *list
	buttons *fyne.Container
	details *widgets.Document

	// kind chooses between the runs and the finished builders. shown ends with the view, and endFinished ends the reading of those.
	kind        *widgets.Choice
	finished    *finished
	shown       context.Context
	endFinished context.CancelFunc
	// ofRuns is what shows only with the runs.
	ofRuns []fyne.CanvasObject
}

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{window: window, search: widgets.NewField("Search"), details: widgets.NewDocument()}
	v.list = newList(v)
	v.status = widgets.NewChoice("All", "Running", "Succeeded", "Failed", "Cancelled", "Interrupted")
	v.list.nothing = "Connecting…"
	v.finished = newFinished(v)
	v.endFinished = func() {}
	v.kind = widgets.NewChoice("Runs", "Builders")
	v.kind.Tabs = true
	v.kind.OnChanged = v.showKind
	v.search.OnChanged = func(string) {
		v.draw()
		if v.showsFinished() {
			v.finished.draw()
		}
	}
	v.search.OnSubmitted = func(string) { v.typedKey(fyne.KeyReturn) }
	v.status.OnChanged = v.draw
	// Only the search gives way, so that the window fits a screen that is 960 points wide.
	status := container.NewGridWrap(fyne.NewSize(480, 30), v.status)
	var more *widgets.Button
	more = widgets.NewIconButton(look.More, "More", func() { widgets.ShowMenu(window.Canvas(), more.Below(), v.menu()) })
	forRuns := widgets.Row(8, status, widgets.NewButton("New Run…", widget.HighImportance, v.askRun), more)
	toolbar := widgets.Column(0, widgets.Inset(2, 4, container.NewGridWrap(fyne.NewSize(listWidth, 32), v.kind)),
		widgets.Inset(7, 10, widgets.Beside(v.search, forRuns)))

	v.buttons = container.New(layout.NewCustomPaddedHBoxLayout(4))
	for i := range v.runEntries() {
		v.buttons.Add(widgets.NewButton("", widget.MediumImportance, func() { v.runEntries()[i].Do() }))
	}
	v.details.Scroll.SetMinSize(fyne.NewSize(440, 300))
	v.details.Side = 18
	v.details.OnFold = func(string) {
		v.stepsOpen = !v.stepsOpen
		v.details.Set(document(v.whole, v.stepsOpen, v.runs))
	}
	pane := widgets.NewCard(container.NewBorder(nil, widgets.Inset(8, 14, v.buttons), nil, nil, v.details.Frame))
	body := container.NewBorder(nil, nil, v.list.frame, nil, container.New(layout.NewCustomPaddedLayout(0, 10, 0, 10), pane))
	v.ofRuns = []fyne.CanvasObject{forRuns, body}
	v.Page = desk.Page{
		Content: container.New(layout.NewBorderLayout(toolbar, nil, nil, nil), toolbar, body, v.finished.content), Draw: v.follow,
		Hear: v.hear, Key: v.typedKey,
		Enter: func(ctx context.Context) {
			v.shown = ctx
			v.showKind()
		},
		Rune: func(r rune) {
			window.Canvas().Focus(v.search)
			v.search.TypedRune(r)
		},
		Keys: []desk.Key{
			desk.Ctrl(fyne.KeyT, "Show the runs or the finished builders", func() { v.kind.Select(1 - v.kind.Selected) }),
			{Name: "Up, Down", Does: "Select"},
			{Name: "Enter", Does: "Open the menu of the run"},
			{Name: "Any letter", Does: "Search"},
			{Name: "Page Up, Page Down", Does: "Scroll its details"},
		},
	}
	return v
}

func (v *View) showsFinished() bool { return v.kind.Selected == 1 }

func (v *View) showKind() {
	v.endFinished()
	for _, part := range v.ofRuns {
		widgets.SetVisible(part, !v.showsFinished())
	}
	widgets.SetVisible(v.finished.content, v.showsFinished())
	widgets.Relayout(v.Content)
	if v.showsFinished() {
		ctx, cancel := context.WithCancel(v.shown)
		v.endFinished = cancel
		v.finished.begin(ctx)
	}
}

func (v *View) typedKey(key fyne.KeyName) {
	if v.showsFinished() && v.finished.typedKey(key) {
		return
	}
	switch key {
	case fyne.KeyDown:
		v.list.step(+1)
	case fyne.KeyUp:
		v.list.step(-1)
	case fyne.KeyReturn, fyne.KeyEnter:
		widgets.ShowMenu(v.window.Canvas(), v.list.reveal(), v.menu())
	case fyne.KeyF5:
		v.refresh()
	case fyne.KeyEscape:
		if v.search.Text != "" {
			v.search.SetText("")
		} else {
			v.window.Escape()
		}
	default:
		widgets.ScrollByKey(v.details.Scroll, key)
	}
}

// follow lists the runs whenever the history has changed, and keeps the clock of one that is running.
func (v *View) follow() {
	stamp := "history " + v.window.Snapshot.History
	if !v.window.Known || v.window.Lost {
		v.listed = ""
		return
	}
	if v.showsFinished() {
		v.finished.again()
	}
	if stamp != v.listed {
		v.listed = stamp
		v.refresh()
	}
	if slices.ContainsFunc(v.runs, func(run builder.Run) bool { return run.Status == builder.RunRunning }) {
		v.window.RedrawAt(time.Now().Add(time.Second))
		v.list.Refresh()
	}
	if v.whole.Status == builder.RunRunning {
		v.details.Set(document(v.whole, v.stepsOpen, v.runs))
	}
}

// hear does what another view or process has asked of this one.
func (v *View) hear(word role.Word) {
	if word.Run != "" || word.NewRun {
		v.kind.Select(0)
	}
	if word.Run != "" {
		v.show(word.Run)
	}
	if word.NewRun {
		v.askRun()
	}
}

// show selects a run, now or once it is listed.
func (v *View) show(id string) {
	v.wanted = id
	v.search.SetText("")
	v.status.Select(0)
}

// refresh reads the runs. However often it is asked meanwhile, that makes one more reading.
func (v *View) refresh() {
	v.outdated = v.listing
	if v.listing {
		return
	}
	v.listing = true
	go func() {
		listing, err := runs.List.Do(context.Background(), v.window.Machine, runs.Scope{})
		v.window.ToUI(func() {
			v.listing = false
			if err != nil {
				v.window.Bar.Say(desk.Notice{Text: err.Error(), Failed: true})
				return
			}
			if v.runs == nil && len(listing.Problems) > 0 {
				v.window.Bar.Tell("Not every run could be read.", listing.Problems[0])
			}
			v.runs = listing.Runs
			v.draw()
			v.window.Page().Draw()
			if v.outdated {
				v.refresh()
			}
		})
	}()
}

func (v *View) draw() {
	v.list.lines = arrange(v.runs, v.search.Text, statuses[v.status.Selected])
	v.list.nothing = "No run matches."
	if len(v.runs) == 0 {
		v.list.nothing = "No runs yet."
	}
	var chosen builder.Run
	for _, id := range []string{v.wanted, v.selected.ID, "any"} {
		if i := slices.IndexFunc(v.list.lines, func(one line) bool {
			return one.ID != "" && (one.ID == id || id == "any")
		}); i >= 0 && chosen.ID == "" {
			chosen = v.list.lines[i].Run
		}
	}
	if chosen.ID == v.wanted {
		v.wanted = ""
	}
	widgets.Refit(v.list.scroll)
	v.choose(chosen)
}

const welcome = "## Run an agent on one goal\n\n" +
	"A run needs no terminal. In the mode *propose* it leaves your folder as it is, and gives you a patch to look at and approve.\n\n" +
	"Press **New Run…**, or in a repository:\n\n`muster run \"Add a test for the tax rounding\"`"

func (v *View) choose(run builder.Run) {
	another := run.ID != v.selected.ID
	same := reflect.DeepEqual(run, v.selected)
	v.selected = run
	for i, entry := range v.runEntries() {
		label := ""
		if run.ID != "" && entry.WhyNot == "" {
			label = entry.Label
		}
		v.buttons.Objects[i].(*widgets.Button).Set(label, true)
	}
	v.buttons.Refresh()
	v.list.Refresh()
	if another {
		v.list.reveal()
		v.window.Activate(run.Workspace)
		widgets.ScrollByKey(v.details.Scroll, fyne.KeyHome)
	}
	switch {
	case run.ID == "":
		v.whole = runs.Whole{}
		v.details.Set(nil)
		if len(v.runs) == 0 {
			v.details.Set(widgets.Markdown(welcome))
		}
	case !same:
		desk.Run(v.window.Bar, desk.Task[runs.Choice, runs.Whole]{
			Doing: "Reading the run", Action: runs.Show.Action, Request: runs.Choice{ID: run.ID},
			Done: func(whole runs.Whole) {
				if whole.ID == v.selected.ID {
					v.whole = whole
					v.details.Set(document(whole, v.stepsOpen, v.runs))
				}
			},
		})
	}
}
