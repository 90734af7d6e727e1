package widgets

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
)

const tipDelay, tipWidth, tipLine = 450 * time.Millisecond, 420, 17

// Tips is the layer over a window on which tooltips show. Fyne's pop-ups would take the pointer and the keys.
type Tips struct {
	widget *Drawing
	// text is what the pointer rests on, at a point of the canvas. shown is true once it has rested long enough.
	text  string
	at    fyne.Position
	shown bool
	toUI  func(func())
}

// tipsOf has each open window's layer. It belongs to Fyne's goroutine.
var tipsOf = map[fyne.Canvas]*Tips{}

// NewTips returns a canvas's layer, to be stacked over its content, and what forgets it.
func NewTips(canvas fyne.Canvas, toUI func(func())) (layer fyne.CanvasObject, forget func()) {
	t := &Tips{toUI: toUI}
	t.widget = NewDrawing(fyne.Size{}, t.paint)
	tipsOf[canvas] = t
	return t.widget, func() { delete(tipsOf, canvas) }
}

// pointAt says what the pointer is on, which may be nothing.
func pointAt(over fyne.CanvasObject, text string, at fyne.Position) {
	t := tipsOf[canvasOf(over)]
	if t == nil || text == t.text {
		return
	}
	t.text = text
	t.at = at
	if t.shown {
		t.shown = false
		t.widget.Refresh()
	}
	if text == "" {
		return
	}
	time.AfterFunc(tipDelay, func() {
		t.toUI(func() {
			t.shown = t.shown || t.text == text
			t.widget.Refresh()
		})
	})
}

// HideTip takes a canvas's tooltip away, as a key does.
func HideTip(canvas fyne.Canvas) {
	if t := tipsOf[canvas]; t != nil && t.text != "" {
		t.text = ""
		t.shown = false
		t.widget.Refresh()
	}
}

func (t *Tips) paint(s *Sketch) {
	if !t.shown {
		return
	}
	const mostLines, margin = 8, 8
	style := Caption.In(theme.ColorNameBackground)
	lines := style.Wrap(builder.Shorten(t.text, 800), tipWidth, mostLines)
	box := Box{X: t.at.X + 10, Y: t.at.Y + 20, H: float32(len(lines))*tipLine + margin}
	for _, line := range lines {
		box.W = max(box.W, style.Measure(line).Width+2*margin+1)
	}
	size := t.widget.Size()
	box.X = max(0, min(box.X, size.Width-box.W-4))
	if box.Y+box.H > size.Height {
		box.Y = t.at.Y - box.H - 8
	}
	s.Rect(box, 5, theme.ColorNameForeground, "")
	for i, line := range lines {
		s.Text(Box{box.X + margin, box.Y + margin/2 + float32(i)*tipLine, box.W, tipLine}, line, style)
	}
}

// tip is a part of a drawing that has a tooltip.
type tip struct {
	box  Box
	text string
}

// ShowTip shows the tooltip of what the pointer is on: an icon, or a text that was cut.
func (d *Drawing) ShowTip(event *desktop.MouseEvent) {
	text := ""
	for _, one := range d.tips {
		if one.box.Holds(event.Position) {
			text = one.text
		}
	}
	pointAt(d.self, text, event.AbsolutePosition)
}

// Pointable is a drawing with tooltips that takes no focus.
type Pointable struct {
	Drawing
	// PartAt, if set, returns the index of the row or the like at a position, or -1.
	PartAt func(fyne.Position) int
	// pointed is one more than the index of the part under the pointer, so that zero is none.
	pointed int
}

// NewPointable returns one of a least size.
func NewPointable(least fyne.Size, paint func(*Sketch)) *Pointable {
	p := &Pointable{}
	p.Paint = paint
	p.Least = func() fyne.Size { return least }
	p.ExtendBaseWidget(p)
	return p
}

// MouseIn implements desktop.Hoverable.
func (p *Pointable) MouseIn(event *desktop.MouseEvent) { p.self.(desktop.Hoverable).MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (p *Pointable) MouseMoved(event *desktop.MouseEvent) {
	p.ShowTip(event)
	if p.PartAt != nil {
		p.point(p.PartAt(event.Position))
	}
}

// MouseOut implements desktop.Hoverable.
func (p *Pointable) MouseOut() {
	pointAt(p.self, "", fyne.Position{})
	p.point(-1)
}

// Hovers reports whether the pointer is on a part.
func (p *Pointable) Hovers(part int) bool { return p.pointed == part+1 }

func (p *Pointable) point(part int) {
	if !p.Hovers(part) {
		p.pointed = part + 1
		p.Refresh()
	}
}

// MouseIn implements desktop.Hoverable.
func (t *Text) MouseIn(event *desktop.MouseEvent) {
	if t.segment.Text != t.whole {
		pointAt(t, t.whole, event.AbsolutePosition)
	}
}

// MouseMoved implements desktop.Hoverable.
func (*Text) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (t *Text) MouseOut() { pointAt(t, "", fyne.Position{}) }
