package hierarchy

import (
	"image"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// board is the picture: the machines, their plots and their rows. It keeps the selection.
type board struct {
	widgets.Focusable
	view   *View
	scroll *container.Scroll

	page page
	// nothing is what to say when the filter leaves no plot.
	nothing           string
	arranged          arrangement
	arrangedFor       float32
	selected, hovered key
	// several are the builders that are selected together, if there is more than one.
	several []builder.Ref
	// clicked is where on the canvas the last click was, and held the keys that were down then.
	clicks  widgets.Clicks
	clicked fyne.Position
	held    fyne.KeyModifier

	// links are those of the latest painting.
	links   []rowLink
	sparks  map[spark]image.Image
	repaint time.Time
}

func newBoard(view *View) (*board, fyne.CanvasObject) {
	b := &board{view: view, sparks: map[spark]image.Image{}}
	b.Paint = b.paint
	b.Least = func() fyne.Size {
		b.fit()
		return fyne.NewSize(0, b.arranged.height+margin)
	}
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
	// An action on several must reach none that the user cannot see.
	b.several = slices.DeleteFunc(b.several, func(ref builder.Ref) bool { return b.arranged.find(key{builderItem, ref}).item == nil })
	// A header stays in view with its rows, but it is a row that the user has typed for.
	match := b.arranged.first(func(one placed) bool { return one.kind == builderItem })
	if now := b.current(); refiltered && p.filtered && match.item != nil && (now.item == nil || now.kind <= plotItem) {
		b.choose(match)
		b.view.pane.Wary()
	} else if refiltered {
		b.reveal(b.current())
	}
}

func (b *board) current() placed { return b.arranged.find(b.selected) }

// choose selects an item alone, if there is one, and brings it into view.
func (b *board) choose(one placed) {
	if one.item == nil {
		return
	}
	b.several = nil
	b.selected = one.key
	b.view.picked(one.Ref)
	b.reveal(b.current())
}

func (b *board) reveal(one placed) {
	if one.item != nil {
		widgets.Reveal(b.scroll, widgets.Box{Y: one.box.Y - 2*machineHeader, H: one.box.H + 3*machineHeader})
	}
	b.Refresh()
}

func (b *board) repaintAt(at time.Time) {
	if at.After(b.repaint) {
		b.repaint = at
		time.AfterFunc(time.Until(at), func() { b.view.window.ToUI(b.Refresh) })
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
	if widgets.Shifted() {
		b.extend(next)
	} else {
		b.choose(next)
	}
	return true
}

// menuPoint is where the keyboard opens an item's menu, on the canvas.
func (b *board) menuPoint(one placed) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(b).AddXY(one.box.X+2*rowIndent, one.box.Y+one.box.H)
}

func (b *board) at(position fyne.Position) placed {
	return b.arranged.first(func(one placed) bool { return one.box.Holds(position) })
}

// pick selects what was clicked, or nothing, without scrolling it from under the pointer.
func (b *board) pick(one placed) {
	b.several = nil
	b.selected = key{}
	if one.item != nil {
		b.selected = one.key
	}
	b.view.picked(b.selected.Ref)
	b.Refresh()
}

// MouseDown implements desktop.Mouseable. A tap does not say which keys were held.
func (b *board) MouseDown(event *desktop.MouseEvent) { b.held = event.Modifier }

// MouseUp implements desktop.Mouseable.
func (*board) MouseUp(*desktop.MouseEvent) {}

// Tapped implements fyne.Tappable.
func (b *board) Tapped(event *fyne.PointEvent) {
	b.TakeFocus()
	// The first click of two may open the pane, and so move the row from under the second.
	twice := b.clicks.Twice(b.clicked == event.AbsolutePosition)
	b.clicked = event.AbsolutePosition
	one := b.at(event.Position)
	link := slices.IndexFunc(b.links, func(link rowLink) bool { return link.box.Holds(event.Position) })
	switch {
	case link >= 0 && b.held == 0 && !twice:
		actions.Browse(b.links[link].address)
	case one.item != nil && b.held&fyne.KeyModifierShortcutDefault != 0:
		b.toggle(one)
	case one.item != nil && b.held&fyne.KeyModifierShift != 0:
		b.extend(one)
	case one.item != nil && one.kind <= plotItem && b.tapHeader(one, event):
	case twice && b.current().item != nil:
		b.clicks = widgets.Clicks{}
		b.view.activate(*b.current().item, event.AbsolutePosition)
	default:
		b.pick(one)
	}
}

// tapHeader presses a header's button, and reports whether the click was on one.
func (b *board) tapHeader(one placed, event *fyne.PointEvent) bool {
	switch add, more := headerButtons(one.box); {
	case one.kind == plotItem && event.Position.X < one.box.X+plotPadding+foldWidth:
		b.view.toggleFold(one.Ref)
	case one.kind == plotItem && add.Holds(event.Position):
		b.view.actions.AskSpawn(one.Ref, false)
	case add.Holds(event.Position):
		b.view.actions.AskWorkspaceOn(one.Machine)
	case more.Holds(event.Position):
		b.pick(one)
		b.view.showMenu(*one.item, event.AbsolutePosition)
	default:
		return false
	}
	return true
}

// TappedSecondary implements fyne.SecondaryTappable.
func (b *board) TappedSecondary(event *fyne.PointEvent) {
	b.TakeFocus()
	one := b.at(event.Position)
	if one.item == nil {
		return
	}
	if !slices.Contains(b.several, one.Ref) {
		// A menu is no reason to open the pane, which would move the row.
		b.view.paneClosed = !b.view.split()
		b.several = nil
		b.selected = one.key
		b.view.drawSelection(true)
		b.Refresh()
	}
	b.view.showMenu(*one.item, event.AbsolutePosition)
}

// MouseMoved implements desktop.Hoverable.
func (b *board) MouseMoved(event *desktop.MouseEvent) {
	b.ShowTip(event)
	var under key
	if one := b.at(event.Position); one.item != nil {
		under = one.key
	}
	b.hover(under)
}

// MouseOut implements desktop.Hoverable.
func (b *board) MouseOut() {
	b.Focusable.MouseOut()
	b.hover(key{})
}

func (b *board) hover(under key) {
	if under != b.hovered {
		b.hovered = under
		b.Refresh()
	}
}
