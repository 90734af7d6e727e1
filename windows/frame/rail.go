package frame

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const wideRail, narrowRail, stopHeight, iconSize, railHeight = 164, 48, 32, 16, 400

// railWidth leaves the labels out where the view would have no more than its least width beside them.
func railWidth(spare float32) float32 {
	if spare < wideRail+80 {
		return narrowRail
	}
	return wideRail
}

// stop is one line of the rail. Only one with a name is a view.
type stop struct {
	name, label, keys string
	icon              look.Mark
	count             int
	do                func()
}

// rail leads to every view, since a desktop need not have a tray. It is one stop for Tab, and the arrows move within it.
type rail struct {
	widgets.Focusable
	frame *Frame
	stops []stop
	// asking is true while a builder in the inbox waits.
	asking  bool
	reached int
}

func newRail(f *Frame) *rail {
	r := &rail{frame: f}
	r.PartAt = r.at
	for i, one := range views {
		r.stops = append(r.stops,
			stop{name: one.name, label: one.label, keys: "Ctrl+" + strconv.Itoa(i+1), icon: one.icon, do: func() { f.Display(one.name) }})
	}
	r.stops = append(r.stops,
		stop{label: "Search", keys: "Ctrl+K", icon: look.Search, do: f.showPalette},
		stop{label: "Keys", keys: "?", icon: look.Keyboard, do: f.showKeys},
		stop{label: "Quit Muster", keys: "Ctrl+Q", icon: look.Quit, do: f.Quit})
	r.Paint = r.paint
	r.Least = func() fyne.Size { return fyne.NewSize(narrowRail, railHeight) }
	r.ExtendBaseWidget(r)
	return r
}

// count brings the numbers up to date.
func (r *rail) count() {
	for i, one := range views {
		if one.count != nil {
			r.stops[i].count = one.count(r.frame.Snapshot)
		}
	}
	needs := r.frame.Snapshot.Inbox()
	r.asking = len(needs) > 0 && needs[0].Attention.Asks()
	r.Refresh()
}

// box puts the views at the top, and the rest at the bottom.
func (r *rail) box(i int) widgets.Box {
	box := widgets.Box{X: 8, Y: 9 + float32(i)*(stopHeight+2), W: r.Size().Width - 17, H: stopHeight}
	if i >= len(views) {
		box.Y = r.Size().Height - 6 - float32(len(r.stops)-i)*stopHeight
	}
	return box
}

func (r *rail) paint(s *widgets.Sketch) {
	size := r.Size()
	s.Rect(widgets.Box{W: size.Width, H: size.Height}, 0, look.MachineGround, "")
	s.Rect(widgets.Box{X: size.Width - 1, W: 1, H: size.Height}, 0, theme.ColorNameSeparator, "")
	for i, one := range r.stops {
		box := r.box(i)
		style := widgets.Quiet
		switch {
		case one.name == r.frame.current:
			s.Rect(box, 6, look.Card, "")
			style = widgets.Strong
			one.icon = one.icon.In(theme.ColorNameForeground)
		case r.Hovers(i):
			s.Rect(box, 6, theme.ColorNameHover, "")
		}
		if r.Focused && i == r.reached {
			s.Ring(box, 6)
		}
		s.Icon(box.From(box.X+8), one.icon, iconSize)
		s.Tip(box, one.label+"  ("+one.keys+")")
		if size.Width == narrowRail {
			r.paintCount(s, widgets.Box{X: box.X, Y: box.Y - 2, W: box.W + 12, H: 16}, one)
			continue
		}
		label := box.From(box.X + 8 + iconSize + 8)
		s.Text(label.UpTo(r.paintCount(s, box, one)), one.label, style)
		if one.label == "Search" {
			s.TextRight(box.UpTo(box.X+box.W-6), one.keys, widgets.Caption)
		}
	}
}

// paintCount paints a stop's number at the right of a box, and returns where that begins.
func (r *rail) paintCount(s *widgets.Sketch, box widgets.Box, one stop) float32 {
	if one.count == 0 {
		return box.X + box.W
	}
	text := strconv.Itoa(one.count)
	style := widgets.Style{Points: 11, Bold: true, Color: look.Card}
	fill := look.Muted
	if one.name == role.InboxWindow && r.asking {
		fill = look.Rust
	}
	width := style.Measure(text).Width
	pill := widgets.Box{Y: box.Y + (box.H-16)/2, W: max(16, width+10), H: 16}
	pill.X = box.X + box.W - pill.W - 6
	s.Rect(pill, 8, fill, "")
	s.Text(pill.From(pill.X+(pill.W-width)/2), text, style)
	return pill.X
}

func (r *rail) at(position fyne.Position) int {
	for i := range r.stops {
		if r.box(i).Holds(position) {
			return i
		}
	}
	return -1
}

// Tapped implements fyne.Tappable.
func (r *rail) Tapped(event *fyne.PointEvent) {
	if i := r.at(event.Position); i >= 0 {
		r.stops[i].do()
	}
}

// FocusGained implements fyne.Focusable.
func (r *rail) FocusGained() {
	r.reached = max(0, slices.IndexFunc(r.stops, func(one stop) bool { return one.name == r.frame.current }))
	r.Focusable.FocusGained()
}

// TypedKey implements fyne.Focusable.
func (r *rail) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyDown:
		r.reached = min(r.reached+1, len(r.stops)-1)
	case fyne.KeyUp:
		r.reached = max(r.reached-1, 0)
	case fyne.KeyReturn, fyne.KeyEnter:
		r.stops[r.reached].do()
	default:
		r.Focusable.TypedKey(event)
	}
	r.Refresh()
}
