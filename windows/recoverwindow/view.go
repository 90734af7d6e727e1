// Package recoverwindow is the recovery window: who stopped, by workspace, and how each one's revive went.
package recoverwindow

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// recentResults is how long before the window opened a revive may have ended and still be shown.
const recentResults = 5 * time.Minute

// View is the view of one window. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	window *desk.Window
	// fault is an action's error that belongs to no row.
	fault  string
	memory memory
	page   page

	title, subtitle, troubles           *widgets.Text
	recoverAll, carryOn, asleep, cancel *widgets.Button
	progress                            *widgets.Progress
	troubleCard, offerCard, advice      fyne.CanvasObject
	main                                *list
	stale, running                      *fold
	launchAtLogin                       *widgets.Check
	scroll                              *container.Scroll
}

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{
		window: window, scroll: container.NewVScroll(layout.NewSpacer()),
		memory: memory{since: time.Now().Add(-recentResults), errors: map[builder.Ref]string{}, busy: map[builder.Ref]bool{}},
	}
	header := v.header()
	body := v.body()
	v.scroll.Content = body
	v.scroll.SetMinSize(fyne.NewSize(620, 220))
	foot := widgets.Column(0, widget.NewSeparator(), widgets.Inset(2, 10, v.footer()))
	v.Page = desk.Page{Content: container.New(layout.NewBorderLayout(header, foot, nil, nil), header, v.scroll, foot), Draw: v.draw}
	// Enter has no meaning of its own: the window may take the focus while the user types elsewhere.
	v.Key = func(key fyne.KeyName) {
		if !widgets.ScrollByKey(v.scroll, key) && key == fyne.KeyEscape {
			window.Escape()
		}
	}
	return v
}

func (v *View) header() fyne.CanvasObject {
	v.title = widgets.NewText("Recovery", widgets.Heading, widgets.Cut)
	v.subtitle = widgets.NewText("", widgets.Quiet, widgets.Cut)
	v.recoverAll = widgets.NewButton("", widget.HighImportance, func() { v.recover(v.page.offered, recovery.Request{}) })
	v.asleep = widgets.NewButton("", widget.MediumImportance, func() { v.recover(v.page.offered, recovery.Request{Asleep: true}) })
	v.carryOn = widgets.NewButton("", widget.MediumImportance, func() { v.recover(v.page.offered, recovery.Request{Continue: true}) })
	v.cancel = widgets.NewButton("", widget.MediumImportance, v.cancelRecovery)
	v.progress = widgets.NewProgress()
	buttons := widgets.Row(8, v.recoverAll, v.carryOn, v.asleep, v.cancel)
	top := container.NewBorder(nil, nil, nil, widgets.Inset(0, 6, buttons), v.title)
	return container.New(layout.NewCustomPaddedLayout(10, 0, 10, 10),
		widgets.Column(-4, widgets.Column(-10, top, v.subtitle), widgets.Inset(4, 6, v.progress)))
}

func (v *View) body() fyne.CanvasObject {
	newRow := func() *rowView { return newRowView(v) }
	v.main = newList(newRow)
	v.stale, v.running = newFold(newList(newRow), v.scroll, v.draw), newFold(newList(newRow), v.scroll, v.draw)
	v.stale.all.OnTapped = v.recoverStale

	v.troubles = widgets.NewText("", widgets.Body, widgets.Wrap)
	v.troubleCard = widgets.Banner(look.Failed, v.troubles, widgets.Row(0))
	offer := widgets.NewText("Muster must launch at login to offer recovery after a restart.", widgets.Body, widgets.Wrap)
	v.offerCard = widgets.Banner(look.Starting, offer, widgets.Row(4,
		widgets.NewButton("Not Now", widget.LowImportance, v.declineAutostart),
		widgets.NewButton("Launch at Login", widget.MediumImportance, func() { v.setAutostart(true) })))
	v.advice = firstSteps()
	return container.New(layout.NewCustomPaddedLayout(2, 12, 12, 12),
		widgets.Column(8, v.troubleCard, v.offerCard, v.main.Container, v.advice, v.stale.Container, v.running.Container))
}

// firstSteps is the empty state.
func firstSteps() fyne.CanvasObject {
	command := widget.NewLabelWithStyle(`muster spawn --agent claude --prompt "Fix the flaky login test"`,
		fyne.TextAlignLeading, fyne.TextStyle{Monospace: true})
	command.Selectable = true
	return widgets.NewCard(widgets.Inset(14, 14, widgets.Column(-2,
		widgets.NewText("Start a builder", widgets.Strong, widgets.Whole),
		widgets.NewText("A builder is a coding agent with a worktree and a branch of its own. In a git repository, run:",
			widgets.Quiet, widgets.Wrap),
		command,
		widgets.NewText("It keeps running when you close its terminal or quit Muster.", widgets.Quiet, widgets.Wrap))))
}

func (v *View) footer() fyne.CanvasObject {
	v.launchAtLogin = widgets.NewCheck("Launch at login", false)
	v.launchAtLogin.OnChanged = func(on bool) {
		if v.window.Known && on != v.window.Snapshot.Autostart {
			v.setAutostart(on)
		}
	}
	return v.launchAtLogin
}

// draw brings the widgets up to date. It keeps the scroll position and the focus.
func (v *View) draw() {
	p := page{title: "Recovery", subtitle: "Connecting…"}
	if v.window.Known {
		p = describe(v.window.Snapshot, v.memory, time.Now())
		v.launchAtLogin.SetChecked(v.window.Snapshot.Autostart)
	}
	v.page = p
	v.title.Set(p.title)
	v.subtitle.Set(p.subtitle)
	v.drawButtons(p)
	v.progress.Set(p.done, p.pending)

	troubles := strings.TrimSpace(strings.Join(append([]string{v.fault}, p.troubles...), "\n"))
	v.troubles.Set(strings.ReplaceAll(troubles, "\n\n", "\n"))
	widgets.SetVisible(v.troubleCard, troubles != "")
	widgets.SetVisible(v.offerCard, v.window.Known && v.window.Snapshot.OfferAutostart)
	widgets.SetVisible(v.advice, v.window.Known && len(p.main)+len(p.stale)+len(p.running) == 0)
	v.main.show(p.main)
	// With nothing else to show, they need no click.
	v.stale.openByDefault = len(p.main) == 0
	v.running.openByDefault = len(p.main) == 0
	v.stale.show(p.staleLine, p.stale, "Recover These")
	v.running.show(p.runningLine, p.running, "")
	widgets.Relayout(v.Content)
	v.window.RedrawAt(p.until)
}

func (v *View) drawButtons(p page) {
	var recoverAll, carryOn, asleep, cancel string
	switch {
	case p.pending > 0:
		cancel = "Cancel"
	case p.paused > 0:
		recoverAll = "Resume"
	case len(p.offered) > 0:
		recoverAll = "Recover All"
	}
	if recoverAll != "" && p.midTurn {
		carryOn = "Recover and Continue"
	}
	if recoverAll != "" && p.maySleep {
		asleep = "Leave the Idle Asleep"
	}
	connected := !v.window.Lost
	v.asleep.Set(asleep, connected)
	v.recoverAll.Set(recoverAll, connected)
	v.carryOn.Set(carryOn, connected)
	v.cancel.Set(cancel, connected)
}
