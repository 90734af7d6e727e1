// Package hierarchy is the window that stays open all day: every builder under its architect, in its workspace, on its machine.
package hierarchy

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// DefaultSize is the window's size at first.
var DefaultSize = fyne.NewSize(1180, 740)

// View is the window's content. Its fields belong to Fyne's goroutine.
type View struct {
	window fyne.Window
	desk   *desk.Desk
	bar    *desk.Bar

	snapshot builder.Snapshot
	// known is false until the first snapshot.
	known, lost bool
	filter      filter
	// wanted is what to select as soon as it shows.
	wanted builder.Ref

	board         *board
	search        *widgets.Field
	needsMe, next *widgets.Button
	more, merged  *widgets.Button
	totals        *widgets.Drawing
	banners       *banners
	incoming      *incomingGroup
	picture       fyne.CanvasObject
	welcome       *fyne.Container
	root          *fyne.Container
}

// New fills a window.
func New(window fyne.Window, at *desk.Desk) *View {
	v := &View{window: window, desk: at, bar: at.NewBar(), welcome: container.NewCenter()}
	v.board, v.picture = newBoard(v)
	v.banners = &banners{view: v, Container: widgets.Column(0)}
	v.incoming = &incomingGroup{view: v, Container: widgets.Column(0)}
	// A tiling window manager gives it half of a small screen, whatever it asks for.
	v.board.scroll.SetMinSize(fyne.NewSize(620, 240))
	top := widgets.Column(0, v.toolbar(), v.banners.Container, v.incoming.Container)
	foot := v.footer()
	// The order of the objects is that of the Tab key.
	v.root = container.New(layout.NewBorderLayout(top, foot, nil, nil), top, container.NewStack(v.picture, v.welcome, v.bar.Container),
		foot)
	v.picture.Hide()
	window.SetPadded(false)
	window.SetContent(v.root)
	v.bindKeys()
	return v
}

func (v *View) toolbar() fyne.CanvasObject {
	v.search = widgets.NewField("Type to filter")
	v.search.OnChanged = func(text string) { v.setFilter(filter{text: text, needsMe: v.filter.needsMe}) }
	v.search.OnSubmitted = func(string) { v.typedKey(fyne.KeyReturn) }
	v.needsMe = widgets.NewButton("Needs me", widget.MediumImportance, v.toggleNeedsMe)
	v.next = widgets.NewButton("Next", widget.LowImportance, v.jump)
	add := widgets.NewButton("Add Workspace", widget.LowImportance, v.askWorkspace)
	v.more = widgets.NewButton("More", widget.LowImportance, v.showMore)
	left := widgets.Row(6, container.NewGridWrap(fyne.NewSize(200, v.search.MinSize().Height), v.search), v.needsMe, v.next)
	return widgets.Inset(9, margin, container.NewHBox(left, layout.NewSpacer(), widgets.Row(2, add, v.more)))
}

// Follow draws the machine's snapshots until ctx ends. A lost connection keeps what is drawn, and says so.
func (v *View) Follow(ctx context.Context) {
	// However many come while Fyne is busy, it draws only the latest.
	var latest atomic.Pointer[builder.Snapshot]
	checked := desk.CheckOnce(ctx, v.desk.Machine)
	desk.Follow(ctx, action.Detailed(v.desk.Machine), func(snapshot builder.Snapshot) {
		checked(snapshot)
		if latest.Swap(&snapshot) == nil {
			v.desk.ToUI(func() { v.Show(*latest.Swap(nil)) })
		}
	}, func() {
		v.desk.ToUI(func() {
			v.lost = true
			v.draw(false)
		})
	})
}

// Show draws a snapshot.
func (v *View) Show(snapshot builder.Snapshot) {
	v.snapshot = snapshot
	v.known = true
	v.lost = false
	v.draw(false)
}

// Hear does what another process has asked of the window.
func (v *View) Hear(word role.Word) {
	if word.Selected.ID != "" {
		v.Select(word.Selected)
	}
	if word.HandOff {
		v.HandOff(word.Selected)
	}
}

// Select brings a builder, a workspace or a machine into view and selects it, now or once it shows.
func (v *View) Select(ref builder.Ref) {
	v.wanted = ref
	v.search.SetText("")
	v.setFilter(filter{})
}

// activated tells the other windows of a selection. They show only this machine's folders.
func (v *View) activated(ref builder.Ref) {
	if ref.Machine == "" {
		v.desk.Activate(ref.Workspace)
	}
}

func (v *View) setFilter(f filter) {
	changed := f != v.filter
	v.filter = f
	v.draw(changed)
}

func (v *View) toggleNeedsMe() {
	v.setFilter(filter{text: v.filter.text, needsMe: !v.filter.needsMe})
	v.window.Canvas().Focus(v.board)
}

func (v *View) draw(refiltered bool) {
	p := describe(v.snapshot, v.filter, time.Now())
	v.board.nothing = "Nothing matches. Esc clears the filter."
	if v.filter.needsMe && p.needing == 0 {
		v.board.nothing = "Nobody needs you: no builder is at a gate, and no finished turn is unread."
	}
	label := "Needs me"
	if p.needing > 0 {
		label += fmt.Sprintf(" (%d)", p.needing)
	}
	var importance widget.Importance
	if v.filter.needsMe {
		importance = widget.HighImportance
	}
	if importance != v.needsMe.Importance {
		v.needsMe.Importance = importance
		v.needsMe.Refresh()
	}
	v.needsMe.Set(label, true)
	v.next.Set("Next", p.needing > 0)
	v.drawMerged()
	v.banners.show()
	v.incoming.show()
	v.drawWelcome()
	v.board.page = p
	v.board.arrangedFor = -1
	widgets.Relayout(v.root)
	v.board.show(p, refiltered)
	v.totals.Refresh()

	if one := v.board.arranged.first(func(one placed) bool { return one.Ref == v.wanted }); one.item != nil && v.board.Size().Width > 0 {
		v.wanted = builder.Ref{}
		v.board.choose(one)
	}
	if canvas := v.window.Canvas(); canvas.Focused() == nil && canvas.Overlays().Top() == nil && v.picture.Visible() {
		canvas.Focus(v.board)
	}
}

// drawWelcome leads a newcomer: to a workspace where there is none.
func (v *View) drawWelcome() {
	empty := v.known && len(v.snapshot.Plots)+len(v.snapshot.Machines) == 0
	widgets.SetVisible(v.picture, v.known && !empty)
	dark := slices.ContainsFunc(v.snapshot.Problems, func(problem builder.Problem) bool { return problem.Dark })
	widgets.SetVisible(v.welcome, empty && !dark)
	if !empty || len(v.welcome.Objects) > 0 {
		return
	}
	line := func(text string) fyne.CanvasObject { return widgets.NewText(text, widgets.Quiet, widgets.Whole) }
	choose := widgets.NewButton("Choose a Repository…", widget.HighImportance, v.askWorkspace)
	v.welcome.Add(widgets.NewCard(widgets.Inset(22, 26, widgets.Column(10,
		widgets.NewText("Start your first builder", widgets.Heading, widgets.Whole),
		widgets.Column(-8, line("A builder is a coding agent with a git worktree and a branch of its own."),
			line("It keeps running when you close this window, and comes back after a restart.")),
		container.NewHBox(widgets.Inset(0, 6, choose)),
		widgets.Column(-8, line("Or, in a terminal in your repository:"),
			widgets.NewText(`muster spawn --prompt "Fix the flaky login test"`, widgets.Code, widgets.Whole))))))
}
