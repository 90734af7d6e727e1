package hierarchy

import (
	"image"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/muster-app/muster/windows/kit/widgets"
)

// board is the picture: the machines, their plots and their rows. It keeps the selection.
type board struct {
	widgets.Drawing
	view   *View
	scroll *container.Scroll

	page page
	// nothing is what to say when the filter leaves no plot.
	nothing           string
	arranged          arrangement
	arrangedFor       float32
	selected, hovered key
	focused           bool
	clicks            widgets.Clicks

	sparks  map[spark]image.Image
	repaint time.Time
}

func newBoard(view *View) (*board, fyne.CanvasObject) {
	b := &board{view: view, sparks: map[spark]image.Image{}}
	b.Paint, b.Least = b.paint, func() fyne.Size { b.fit(); return fyne.NewSize(0, b.arranged.height+margin) }
	b.ExtendBaseWidget(b)
	scroll, frame := widgets.NewViewport(b)
	b.scroll = scroll
	return b, frame
}

// fit arranges the page, if it has changed or the width has.
func (b *board) fit() {
	if width := b.scroll.Size().Width; width != b.arrangedFor {
		b.arranged = arrange(b.page, width, b.arranged)
		b.arrangedFor = width
	}
}

// show replaces the page. The selection stays, and so does the scroll position. If the selected row has gone, nothing is
// selected: the keys that were meant for it must not reach its neighbour.
func (b *board) show(p page, refiltered bool) {
	b.page, b.arrangedFor = p, -1
	if refiltered {
		b.arranged = arrangement{}
		b.scroll.Offset = fyne.Position{}
	}
	widgets.Refit(b.scroll)
	// A header stays in view with its rows, but it is a row that the user has typed for.
	match := b.arranged.first(func(one placed) bool { return one.kind == builderItem })
	if now := b.current(); refiltered && p.filtered && match.item != nil && (now.item == nil || now.kind <= plotItem) {
		b.choose(match)
	} else if refiltered {
		b.choose(b.current())
	}
}

func (b *board) current() placed { return b.arranged.find(b.selected) }

// choose selects an item, if there is one, and brings it into view.
func (b *board) choose(one placed) {
	if one.item == nil {
		return
	}
	b.selected = one.key
	b.view.activated(one.Ref)
	widgets.Reveal(b.scroll, widgets.Box{Y: one.box.Y - 2*machineHeader, H: one.box.H + 3*machineHeader})
	b.Refresh()
}

func (b *board) repaintAt(at time.Time) {
	if at.After(b.repaint) {
		b.repaint = at
		time.AfterFunc(time.Until(at), func() { b.view.desk.ToUI(b.Refresh) })
	}
}

// move selects by an arrow or a page key, and reports whether the key is one.
func (b *board) move(name fyne.KeyName) bool {
	now := b.current()
	view := widgets.Visible(b.scroll)
	anywhere := func(placed) bool { return true }
	var next placed
	switch {
	case !slices.Contains(
		[]fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight, fyne.KeyPageUp, fyne.KeyPageDown, fyne.KeyHome, fyne.KeyEnd},
		name,
	):
		return false
	case now.item == nil:
		next = b.arranged.first(func(one placed) bool { return one.box.Y >= view.Y })
	case name == fyne.KeyUp, name == fyne.KeyDown:
		next = b.arranged.nearest(now.column, now.box.Y, func(one placed) bool {
			return one.key != now.key && one.box.Y > now.box.Y == (name == fyne.KeyDown)
		})
	case name == fyne.KeyLeft:
		next = b.arranged.nearest(now.column-1, now.box.Y, anywhere)
	case name == fyne.KeyRight:
		next = b.arranged.nearest(now.column+1, now.box.Y, anywhere)
	default:
		distance := map[fyne.KeyName]float32{
			fyne.KeyPageUp:   -view.H,
			fyne.KeyPageDown: view.H,
			fyne.KeyHome:     -now.box.Y,
			fyne.KeyEnd:      b.arranged.height,
		}[name]
		next = b.arranged.nearest(now.column, now.box.Y+distance, anywhere)
	}
	b.choose(next)
	return true
}

// menuPoint is where the keyboard opens an item's menu, on the canvas.
func (b *board) menuPoint(one placed) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(b).AddXY(one.box.X+2*rowIndent, one.box.Y+one.box.H)
}

// pick selects what is at a point, without scrolling it from under the pointer.
func (b *board) pick(at fyne.Position) (one placed, again bool) {
	one = b.arranged.first(func(one placed) bool { return one.box.Holds(at) })
	was := b.selected
	b.selected = (key{})
	if one.item != nil {
		b.selected = one.key
		b.view.activated(one.Ref)
	}
	b.view.window.Canvas().Focus(b)
	b.Refresh()
	return one, was == b.selected
}

// Tapped implements fyne.Tappable.
func (b *board) Tapped(event *fyne.PointEvent) {
	one, again := b.pick(event.Position)
	twice := b.clicks.Twice(again)
	if one.item == nil {
		return
	}
	switch spawn, more := headerButtons(one.box); {
	case one.kind == plotItem && spawn.Holds(event.Position):
		b.view.askSpawn(one.Ref, false)
	case one.kind == machineItem && spawn.Holds(event.Position):
		b.view.askWorkspaceOn(one.Machine)
	case one.kind <= plotItem && more.Holds(event.Position):
		b.view.showMenu(*one.item, event.AbsolutePosition)
	case twice:
		b.clicks = widgets.Clicks{}
		b.view.activate(*one.item, event.AbsolutePosition)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (b *board) TappedSecondary(event *fyne.PointEvent) {
	if one, _ := b.pick(event.Position); one.item != nil {
		b.view.showMenu(*one.item, event.AbsolutePosition)
	}
}

// MouseIn implements desktop.Hoverable.
func (b *board) MouseIn(event *desktop.MouseEvent) { b.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (b *board) MouseMoved(event *desktop.MouseEvent) {
	var under key
	if one := b.arranged.first(func(one placed) bool { return one.box.Holds(event.Position) }); one.item != nil {
		under = one.key
	}
	b.hover(under)
}

// MouseOut implements desktop.Hoverable.
func (b *board) MouseOut() { b.hover(key{}) }

func (b *board) hover(under key) {
	if under != b.hovered {
		b.hovered = under
		b.Refresh()
	}
}

// FocusGained implements fyne.Focusable.
func (b *board) FocusGained() { b.focus(true) }

// FocusLost implements fyne.Focusable.
func (b *board) FocusLost() { b.focus(false) }

func (b *board) focus(focused bool) {
	b.focused = focused
	if b.selected.kind != noItem {
		b.Refresh()
	}
}

// TypedRune implements fyne.Focusable.
func (b *board) TypedRune(r rune) { b.view.typedRune(r) }

// TypedKey implements fyne.Focusable.
func (b *board) TypedKey(event *fyne.KeyEvent) { b.view.typedKey(event.Name) }
