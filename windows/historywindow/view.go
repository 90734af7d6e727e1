// Package historywindow is the history of headless runs: each one's details and patch, and the way to run it again.
package historywindow

import (
	"context"
	"reflect"
	"slices"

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

// DefaultSize is the window's size at first.
var DefaultSize = fyne.NewSize(1120, 720)

// shownSteps is how many of a run's steps the window lists.
const shownSteps = 60

var statuses = []builder.RunStatus{
	"", builder.RunRunning, builder.RunSucceeded, builder.RunFailed, builder.RunCancelled, builder.RunInterrupted,
}

// View is the window's content. Its fields belong to Fyne's goroutine.
type View struct {
	window   fyne.Window
	desk     *desk.Desk
	bar      *desk.Bar
	snapshot builder.Snapshot
	runs     []builder.Run
	selected builder.Run
	// wanted is the id of a run to select as soon as it is listed, and page the Markdown that is shown.
	wanted, page string
	// listing is true while the runs are being read, and outdated if they must be read again after that.
	listing, outdated bool

	search  *widgets.Field
	status  *widgets.Choice
	list    *list
	buttons *fyne.Container
	details *widget.RichText
	scroll  *container.Scroll
	root    *fyne.Container
}

// New fills a window.
func New(window fyne.Window, at *desk.Desk) *View {
	v := &View{window: window, desk: at, bar: at.NewBar(), search: widgets.NewField("Search"), details: widgets.NewMarkdown()}
	v.list = newList(v)
	v.status = widgets.NewChoice("All", "Running", "Succeeded", "Failed", "Cancelled", "Interrupted")
	v.list.nothing = "Connecting…"
	v.search.OnChanged, v.status.OnChanged = func(string) { v.draw() }, v.draw
	// Only the search gives way, so that the window fits a screen that is 960 points wide.
	status := container.NewGridWrap(fyne.NewSize(540, v.search.MinSize().Height), v.status)
	toolbar := widgets.Inset(9, 10, container.NewBorder(nil, nil, nil, widgets.Row(12, status, widgets.Row(2,
		widgets.NewButton("Refresh", widget.LowImportance, v.refresh),
		widgets.NewButton("Clear History…", widget.LowImportance, v.askClear),
		widgets.NewButton("New Run…", widget.HighImportance, v.askRun))), v.search))

	v.buttons = container.New(layout.NewCustomPaddedHBoxLayout(4))
	for i := range v.runEntries() {
		v.buttons.Add(widgets.NewButton("", widget.LowImportance, func() { v.runEntries()[i].Do() }))
	}
	v.scroll = container.NewVScroll(widgets.Inset(4, 8, v.details))
	v.scroll.SetMinSize(fyne.NewSize(480, 300))
	pane := widgets.NewCard(container.NewBorder(widgets.Inset(6, 8, v.buttons), nil, nil, nil, v.scroll))
	body := container.NewBorder(nil, nil, v.list.frame, nil, container.New(layout.NewCustomPaddedLayout(0, 10, 0, 10), pane))
	v.root = container.New(layout.NewBorderLayout(toolbar, nil, nil, nil), toolbar, container.NewStack(body, v.bar.Container))
	window.SetPadded(false)
	window.SetContent(v.root)
	widgets.BindKeys(window, v.typedKey)
	widgets.BindTyping(window, func(r rune) {
		window.Canvas().Focus(v.search)
		v.search.TypedRune(r)
	})
	v.search.OnSubmitted = func(string) { v.typedKey(fyne.KeyReturn) }
	return v
}

func (v *View) typedKey(key fyne.KeyName) {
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
		} else if !v.bar.Dismiss() {
			v.window.Close()
		}
	default:
		widgets.ScrollByKey(v.scroll, key)
	}
}

// Follow lists the runs whenever the history changes, until ctx ends.
func (v *View) Follow(ctx context.Context) {
	listed := "none yet"
	desk.Follow(ctx, v.desk.Machine, func(snapshot builder.Snapshot) {
		changed := snapshot.History != listed
		listed = snapshot.History
		v.desk.ToUI(func() {
			v.snapshot = snapshot
			if changed {
				v.refresh()
			}
		})
	}, func() {
		listed = "lost"
		v.desk.ToUI(func() { v.bar.Say(desk.Notice{Text: desk.Lost, Failed: true}) })
	})
}

// Hear does what another process has asked of the window.
func (v *View) Hear(word role.Word) {
	if word.Run != "" {
		v.show(word.Run)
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
		listing, err := runs.List.Do(context.Background(), v.desk.Machine, runs.Scope{})
		v.desk.ToUI(func() {
			v.listing = false
			if err != nil {
				v.bar.Say(desk.Notice{Text: err.Error(), Failed: true})
				return
			}
			if v.runs == nil && len(listing.Problems) > 0 {
				v.bar.Tell("Not every run could be read.", listing.Problems[0])
			}
			v.runs = listing.Runs
			v.draw()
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
		if run.ID != "" {
			label = entry.Label
		}
		v.buttons.Objects[i].(*widgets.Button).Set(label, entry.WhyNot == "")
	}
	v.buttons.Refresh()
	v.list.Refresh()
	if another {
		v.list.reveal()
		v.desk.Activate(run.Workspace)
		widgets.ScrollByKey(v.scroll, fyne.KeyHome)
	}
	switch {
	case run.ID == "":
		page := ""
		if len(v.runs) == 0 {
			page = welcome
		}
		v.setPage(page)
	case !same:
		desk.Run(v.bar,
			desk.Task[runs.Choice, runs.Whole]{Doing: "Reading the run", Action: runs.Show.Action, Request: runs.Choice{ID: run.ID},
				Done: func(whole runs.Whole) {
					if whole.ID == v.selected.ID {
						v.setPage(whole.Markdown(shownSteps))
					}
				}})
	}
}

func (v *View) setPage(page string) {
	if page != v.page {
		v.page = page
		widgets.SetMarkdown(v.details, page, "The rest is too long for here: `muster history show "+v.selected.ID+"` prints it.")
		widgets.Relayout(v.root)
		v.scroll.Refresh()
	}
}
