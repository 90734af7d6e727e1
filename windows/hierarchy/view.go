// Package hierarchy is the view that stays open all day: every builder under its architect, in its workspace, on its machine.
package hierarchy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
	"github.com/muster-app/muster/windows/pane"
)

// readAfter is how long a reply must be in the pane to count as read. The arrows pass over rows more quickly.
const readAfter = time.Second

// leastBoardWidth is for one column.
const leastBoardWidth = leastPlotWidth + 2*margin + 2*machinePadding

// View is the hierarchy. Its fields belong to Fyne's goroutine.
type View struct {
	desk.Page
	window  *desk.Window
	actions actions.Actions
	filter  filter
	shape   shape
	// wanted is what to select as soon as it shows, and reading the builder whose pane the user has opened.
	wanted  builder.Ref
	reading builder.Ref
	// paneClosed is true from the user's closing of the pane until they select another builder.
	paneClosed bool

	board *board
	pane  *pane.Pane
	// blank keeps the pane's place while a header or several builders are selected, so that the columns stay as they are.
	blank    *widgets.Drawing
	search   *widgets.Field
	needsMe  *widgets.Button
	more     *widgets.Button
	foot     *footer
	banners  *banners
	idlers   idlers
	incoming *incomingGroup
	picture  fyne.CanvasObject
	welcome  *fyne.Container
	// left is all but the pane.
	left, root *fyne.Container
}

// New returns the view of a window.
func New(window *desk.Window) *View {
	v := &View{window: window, actions: actions.Actions{Window: window}, welcome: container.NewCenter(), shape: loadShape(window.Data)}
	v.board, v.picture = newBoard(v)
	v.pane = pane.New(window, v.closePane)
	v.pane.OnTurn = func() { v.arrange(v.root.Size()) }
	v.blank = widgets.NewDrawing(fyne.Size{}, v.paintBlank)
	v.blank.Hide()
	v.banners = &banners{view: v, Container: widgets.Column(0)}
	v.incoming = &incomingGroup{view: v, Container: widgets.Column(0)}
	v.foot = newFooter(v)
	top := widgets.Column(0, v.toolbar(), v.banners.Container, v.incoming.Container)
	// The order of the objects is that of the Tab key.
	v.left = container.New(layout.NewBorderLayout(top, v.foot.Container, nil, nil), top, container.NewStack(v.picture, v.welcome),
		v.foot.Container)
	// A tiling window manager gives it half of a small screen, whatever it asks for.
	least := func() fyne.Size { return fyne.NewSize(600, 400) }
	v.root = container.New(widgets.Arranged{Least: least, Arrange: v.arrange}, v.left, v.blank, v.pane.Container)
	v.picture.Hide()
	v.Page = desk.Page{
		Content: v.root, Detailed: true, Draw: func() { v.draw(false) }, Hear: v.hear, Key: v.typedKey, Rune: v.typedRune, Keys: v.keys(),
		Enter:  func(ctx context.Context) { v.pane.Enter(ctx) },
		Chosen: func() builder.Ref { return v.board.selected.Ref },
	}
	return v
}

// arrange gives the pane what the board can spare. Where that is too little, the pane lies over it.
func (v *View) arrange(size fyne.Size) {
	left := widgets.Box{W: size.Width, H: size.Height}
	if v.split() {
		width := max(pane.LeastWidth+60, min(size.Width-2*leastBoardWidth, 900), min(size.Width-leastBoardWidth-60, 620))
		if v.pane.WantsRoom() {
			width = max(width, size.Width-leastBoardWidth-20)
		}
		left.W = max(leastBoardWidth, size.Width-width)
		widgets.Place(v.pane.Container, widgets.Box{X: size.Width - width, W: width, H: size.Height})
		widgets.Place(v.blank, widgets.Box{X: left.W, W: size.Width - left.W, H: size.Height})
	}
	widgets.Place(v.left, left)
}

// split reports whether the board leaves room for the pane.
func (v *View) split() bool { return v.pane.Visible() || v.blank.Visible() }

func (v *View) paintBlank(s *widgets.Sketch) {
	size := v.blank.Size()
	s.Rect(widgets.Box{W: size.Width, H: size.Height}, 0, look.Card, "")
	s.Rect(widgets.Box{W: 1, H: size.Height}, 0, theme.ColorNameSeparator, "")
	const words = "Select one builder to see it here."
	width := widgets.Quiet.Measure(words).Width
	s.Text(widgets.Box{X: max(0, size.Width-width) / 2, W: size.Width, H: size.Height}, words, widgets.Quiet)
}

func (v *View) toolbar() fyne.CanvasObject {
	v.search = widgets.NewField("Search")
	v.search.OnChanged = func(text string) { v.setFilter(filter{text: text, needsMe: v.filter.needsMe}) }
	v.search.OnSubmitted = func(string) { v.typedKey(fyne.KeyReturn) }
	v.needsMe = widgets.NewButton("Needs me", widget.MediumImportance, v.toggleNeedsMe)
	spawn := widgets.NewIconButton(look.Plus, "Spawn a builder (Ctrl+N)", func() { v.actions.AskSpawn(v.board.selected.Home(), false) })
	v.more = widgets.NewIconButton(look.More, "More (F10)", v.showMore)
	const height, searchWidth, gap = 32, 220, 6
	arrange := func(size fyne.Size) {
		needs := v.needsMe.MinSize().Width
		search := min(searchWidth, size.Width-needs-2*height-2*gap)
		widgets.Place(v.search, widgets.Box{W: search, H: height})
		widgets.Place(v.needsMe, widgets.Box{X: search + gap, W: needs, H: height})
		widgets.Place(spawn, widgets.Box{X: size.Width - 2*height, W: height, H: height})
		widgets.Place(v.more, widgets.Box{X: size.Width - height, W: height, H: height})
	}
	least := func() fyne.Size { return fyne.NewSize(0, height) }
	return widgets.Inset(9, margin, container.New(widgets.Arranged{Least: least, Arrange: arrange}, v.search, v.needsMe, spawn, v.more))
}

// hear does what another view or process has asked of this one.
func (v *View) hear(word role.Word) {
	if word.Selected != (builder.Ref{}) {
		v.wanted = word.Selected
		v.shape.setFolded(word.Selected.Home(), false)
		v.search.SetText("")
		v.setFilter(filter{})
	}
	if word.HandOff {
		v.actions.HandOff(word.Selected)
	}
}

func (v *View) setFilter(f filter) {
	changed := f != v.filter
	v.filter = f
	v.draw(changed)
}

func (v *View) toggleNeedsMe() {
	v.setFilter(filter{text: v.filter.text, needsMe: !v.filter.needsMe})
	v.board.TakeFocus()
}

func (v *View) draw(refiltered bool) {
	p := describe(v.window.Snapshot, v.filter, v.shape, time.Now())
	v.board.nothing = "Nothing matches. Esc clears the search."
	if v.filter.needsMe && p.needing == 0 {
		v.board.nothing = "Nothing needs you."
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
	v.banners.show()
	v.incoming.show()
	v.drawWelcome()
	v.board.page = p
	v.board.arrangedFor = -1
	widgets.Relayout(v.left)
	v.board.show(p, refiltered)

	if one := v.board.arranged.first(func(one placed) bool { return one.Ref == v.wanted }); one.item != nil && v.board.Size().Width > 0 {
		v.wanted = builder.Ref{}
		v.board.choose(one)
		v.pane.Wary()
	}
	v.drawSelection(false)
	if v.picture.Visible() {
		v.window.FocusIfFree(v.board)
	}
}

// picked is told that the user has selected something.
func (v *View) picked(ref builder.Ref) {
	// The other windows show only this machine's folders.
	if ref.Machine == "" {
		v.window.Activate(ref.Workspace)
	}
	v.paneClosed = false
	v.drawSelection(true)
}

// drawSelection shows the selected builder's pane, or for several what can be done with them all.
func (v *View) drawSelection(chosen bool) {
	split := v.split()
	b, absent := v.window.Snapshot.Find(v.board.selected.Ref)
	listed := v.board.current().item != nil || v.pane.Writing()
	if absent == nil && listed && !v.paneClosed && len(v.board.several) == 0 {
		v.pane.Display(b, chosen)
		v.awaitReading(b)
	} else if v.pane.Visible() {
		v.pane.Clear()
	}
	widgets.SetVisible(v.blank, split && listed && !v.paneClosed && !v.pane.Visible())
	if split != v.split() {
		v.arrange(v.root.Size())
		widgets.Relayout(v.left)
		v.board.reveal(v.board.current())
	}
	v.foot.show()
}

// awaitReading marks a reply as read once it has been in the pane for a moment, if the user has only now brought it there.
// One that comes while the pane is open may have come to an empty chair.
func (v *View) awaitReading(b builder.Builder) {
	if v.reading == b.Ref() {
		return
	}
	v.reading = b.Ref()
	if !b.Attention.Is(builder.IsUnread) || v.filter.needsMe {
		return
	}
	time.AfterFunc(readAfter, func() {
		v.window.ToUI(func() {
			if v.window.Page() == &v.Page && v.pane.Builder().Ref() == b.Ref() {
				desk.Quietly(v.window.Desk, inspect.MarkRead, b.Ref())
			}
		})
	})
}

func (v *View) closePane() {
	v.paneClosed = true
	v.reading = builder.Ref{}
	v.drawSelection(false)
	v.board.TakeFocus()
}

// drawWelcome leads a newcomer: to a workspace where there is none.
func (v *View) drawWelcome() {
	empty := v.window.Known && len(v.window.Snapshot.Plots)+len(v.window.Snapshot.Machines) == 0
	widgets.SetVisible(v.picture, v.window.Known && !empty)
	dark := slices.ContainsFunc(v.window.Snapshot.Problems, func(problem builder.Problem) bool { return problem.Dark })
	widgets.SetVisible(v.welcome, empty && !dark)
	if !empty || len(v.welcome.Objects) > 0 {
		return
	}
	line := func(text string) fyne.CanvasObject { return widgets.NewText(text, widgets.Quiet, widgets.Whole) }
	choose := widgets.NewButton("Choose a Repository…", widget.HighImportance, v.actions.AskWorkspace)
	v.welcome.Add(widgets.NewCard(widgets.Inset(22, 26, widgets.Column(10,
		widgets.NewText("Start your first builder", widgets.Heading, widgets.Whole),
		widgets.Column(-8, line("A builder is a coding agent with a git worktree and a branch of its own."),
			line("It keeps running when you close this window, and comes back after a restart.")),
		container.NewHBox(widgets.Inset(0, 6, choose)),
		widgets.Column(-8, line("Or, in a terminal in your repository:"),
			widgets.NewText(`muster spawn --prompt "Fix the flaky login test"`, widgets.Code, widgets.Whole))))))
}
