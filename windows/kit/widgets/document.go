package widgets

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/windows/kit/look"
)

const quoteIndent = 14

// Document shows any amount of text, which can be selected and copied: Markdown, code, a patch or a terminal's screen.
// Only the rows in view are painted.
type Document struct {
	Focusable
	// Frame is what goes into a layout.
	Frame  *fyne.Container
	Scroll *container.Scroll
	// Side and End are the margins.
	Side, End float32
	// Follows keeps the end in view for as long as the user leaves it there.
	Follows bool
	// OnFold is given a line's Fold at a click on it, and "" at Enter. It may be nil.
	OnFold func(fold string)

	lines []Line
	// tops has where each line begins, and then the height of all, for a width of room. rows has those that were typeset for it.
	tops []float32
	rows map[int][]row
	room float32
	// atEnd is true while the end is in view.
	atEnd bool
	selection
}

// NewDocument returns a view of no lines.
func NewDocument() *Document {
	d := &Document{Side: 14, End: 10, atEnd: true}
	d.Paint = d.paint
	d.Least = func() fyne.Size { return fyne.NewSize(0, d.HeightAt(d.Scroll.Size().Width)) }
	d.ExtendBaseWidget(d)
	d.Scroll = container.NewVScroll(d)
	d.Scroll.SetMinSize(fyne.NewSize(0, 1))
	d.Scroll.OnScrolled = func(offset fyne.Position) {
		d.atEnd = offset.Y+d.Scroll.Size().Height >= d.Size().Height-2
		d.Refresh()
	}
	d.Frame = container.New(Arranged{Least: d.Scroll.MinSize, Arrange: func(size fyne.Size) {
		if size != d.Scroll.Size() {
			d.refit(func() { d.Scroll.Resize(size) })
		}
	}}, d.Scroll)
	return d
}

// Passage returns some lines at their whole height, for a view that scrolls by itself.
func Passage(lines []Line) fyne.CanvasObject {
	d := NewDocument()
	d.Set(lines)
	d.Scroll.Direction = container.ScrollNone
	d.Frame.Layout = Arranged{
		Least:   func() fyne.Size { return fyne.NewSize(0, d.HeightAt(d.Frame.Size().Width)) },
		Arrange: d.Frame.Layout.(Arranged).Arrange,
	}
	return d.Frame
}

// refit makes a change, and then gives the drawing the height that it needs.
func (d *Document) refit(change func()) {
	follow := d.Follows && d.atEnd
	change()
	Refit(d.Scroll)
	if follow {
		ScrollByKey(d.Scroll, fyne.KeyEnd)
		d.atEnd = true
	}
}

// Set replaces the lines. The scroll position stays, and so does a selection whose text is the same.
func (d *Document) Set(lines []Line) {
	selected := d.Selected()
	d.refit(func() {
		d.lines = lines
		d.tops = nil
		if d.Selected() != selected {
			d.selection = selection{}
		}
	})
}

// Reset shows another text, from its beginning or, if it follows, from its end.
func (d *Document) Reset(lines []Line) {
	d.selection = selection{}
	d.Scroll.Offset = fyne.Position{}
	d.atEnd = true
	d.Set(lines)
}

// Prepend is Set for lines that have more at their beginning. What is in view stays there.
func (d *Document) Prepend(lines []Line) {
	fromEnd := d.MinSize().Height - d.Scroll.Offset.Y
	d.Hold(func() { d.Set(lines) })
	ScrollBy(d.Scroll, d.MinSize().Height-fromEnd-d.Scroll.Offset.Y)
}

// Hold makes a change that leaves the top of the view where it is, though the end was in view.
func (d *Document) Hold(change func()) {
	d.atEnd = false
	change()
}

// Top returns the first line in view.
func (d *Document) Top() int { return d.lineAt(d.Scroll.Offset.Y + d.End + 1) }

// ScrollTo brings a line to the top.
func (d *Document) ScrollTo(line int) {
	d.HeightAt(d.Scroll.Size().Width)
	ScrollBy(d.Scroll, d.tops[line]-d.End-d.Scroll.Offset.Y)
}

// HeightAt returns how high all the lines are in a view of some width.
func (d *Document) HeightAt(width float32) float32 {
	// A view that has no width yet is not worth setting a long text for.
	if width == 0 {
		return 0
	}
	room := width - 2*d.Side
	if d.tops != nil && room == d.room {
		return d.tops[len(d.lines)] + d.End
	}
	d.room = room
	d.rows = map[int][]row{}
	d.tops = make([]float32, len(d.lines)+1)
	d.tops[0] = d.End
	cell := cellWidth(Code)
	for i := range d.lines {
		line := &d.lines[i]
		count := 1
		if !line.fitsOneRow(int((room - line.Indent - line.rightMargin()) / cell)) {
			count = len(d.rowsOf(i))
		}
		d.tops[i+1] = d.tops[i] + line.Above + line.Top + float32(count)*line.rowHeight() + line.Bottom
	}
	return d.tops[len(d.lines)] + d.End
}

// rightMargin keeps text from the edge of its wash.
func (l *Line) rightMargin() float32 {
	if l.Wash == "" || l.Indent == 0 || l.table != nil {
		return 0
	}
	return 8
}

func (d *Document) rowsOf(i int) []row {
	if line := &d.lines[i]; d.rows[i] == nil {
		d.rows[i] = line.typeset(d.room - line.Indent - line.rightMargin())
	}
	return d.rows[i]
}

func (d *Document) lineAt(y float32) int {
	if d.HeightAt(d.Scroll.Size().Width) == 0 {
		return 0
	}
	return max(0, min(len(d.lines)-1, sort.Search(len(d.lines), func(i int) bool { return d.tops[i+1] > y })))
}

// textBox returns where a line's first row stands.
func (d *Document) textBox(i int) Box {
	line := &d.lines[i]
	return Box{d.Side + line.Indent, d.tops[i] + line.Above + line.Top, d.room - line.Indent, line.rowHeight()}
}

func (d *Document) paint(s *Sketch) {
	view := Visible(d.Scroll)
	if view.W == 0 {
		return
	}
	for i := d.lineAt(view.Y); i < len(d.lines) && d.tops[i] < view.Y+view.H; i++ {
		d.paintGround(s, i, view)
		box := d.textBox(i)
		for _, pieces := range d.rowsOf(i) {
			if box.Meets(view) {
				d.paintRow(s, i, pieces, box)
			}
			box.Y += box.H
		}
	}
	if d.Focused {
		s.Rect(Box{1, view.Y + 1, view.W - 2, view.H - 2}, 4, "", theme.ColorNamePrimary)
	}
}

// paintGround paints all of a line but its text.
func (d *Document) paintGround(s *Sketch, i int, view Box) {
	line := &d.lines[i]
	top := max(d.tops[i]+line.Above, view.Y)
	whole := Box{d.Side + line.Inset, top, d.room - line.Inset, min(d.tops[i+1], view.Y+view.H+1) - top}
	if line.table != nil {
		whole.W = 0
		for _, width := range line.table.widths(d.room - line.Indent) {
			whole.W += width
		}
	}
	if line.Wash != "" && whole.H > 0 {
		line.paintWash(s, whole)
	}
	if line.Rule {
		s.Rect(Box{whole.X, d.tops[i+1] - 1, whole.W, 1}, 0, theme.ColorNameSeparator, "")
	}
	for n := range line.Quotes {
		s.Rect(Box{d.Side + float32(n)*quoteIndent, d.tops[i], 3, d.tops[i+1] - d.tops[i]}, 0, theme.ColorNameInputBorder, "")
	}
	box := d.textBox(i)
	switch {
	case line.Gutter != "":
		s.TextOn(box.X, line.baseline(box), strings.TrimRight(line.Gutter, " "), Code.In(look.Muted))
	case line.Bullet != "":
		s.TextOn(box.X-Body.Measure(line.Bullet).Width-7, line.baseline(box), line.Bullet, Quiet)
	case line.Mark != look.Mark{}:
		s.Mark(Box{X: box.X - MarkSize - 4, Y: box.Y, H: box.H}, line.Mark)
	}
}

func (l *Line) paintWash(s *Sketch, box Box) {
	const radius = 6
	if l.boxed && l.Top > 0 {
		s.Rect(Box{box.X, box.Y, box.W, 2 * radius}, radius, l.Wash, "")
		box.Y += radius
		box.H -= radius
	}
	if l.boxed && l.Bottom > 0 {
		s.Rect(Box{box.X, box.Y + box.H - 2*radius, box.W, 2 * radius}, radius, l.Wash, "")
		box.H -= radius
	}
	s.Rect(box, 0, l.Wash, "")
}

// baseline is the same for all the fonts of a row.
func (l *Line) baseline(box Box) float32 {
	points := l.style().points()
	if !l.Fixed {
		points = max(points, Body.points())
	}
	return box.Y + box.H/2 + points*0.36
}

func (d *Document) paintRow(s *Sketch, i int, pieces row, box Box) {
	line := &d.lines[i]
	baseline := line.baseline(box)
	from, to := d.selectedIn(i)
	for _, one := range pieces {
		span := one.span
		left := box.X + one.x
		switch {
		case span.Wash != "" && line.Fixed:
			s.Rect(Box{left, box.Y, one.w + 0.5, box.H}, 0, span.Wash, "")
		case span.Wash != "":
			s.Rect(Box{left - washMargin, box.Y + 1, one.w + 2*washMargin, box.H - 2}, 3, span.Wash, "")
		}
		if start, end := one.xOf(from), one.xOf(to); start < end {
			s.Rect(Box{box.X + start, box.Y, end - start, box.H}, 0, theme.ColorNameFocus, "")
		}
		s.TextOn(left, baseline, strings.TrimRight(one.text, " \t"), span.Style)
		if span.Underline {
			s.Rect(Box{left, baseline + 2, one.w, 1}, 0, span.Style.ink(), "")
		}
		if span.Strike {
			s.Rect(Box{left, baseline - 4, one.w, 1}, 0, span.Style.ink(), "")
		}
		if span.Link != "" {
			s.Tip(Box{left, box.Y, one.w, box.H}, span.Link)
		}
	}
}
