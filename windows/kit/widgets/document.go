package widgets

import (
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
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
	// Found is marked wherever it stands, in any case.
	Found string
	// The rest may be nil too. OnGutter is called once some lines have been selected by their gutters.
	OnGutter func()
	OnButton func(line int, label string)
	// OnView is called whenever other lines may have come into view.
	OnView func()
	// OnKey and OnRune are offered what is typed, and report whether they took it. OnFind is called at Ctrl+F.
	OnKey  func(fyne.KeyName) bool
	OnRune func(rune) bool
	OnFind func()
	// Entries come first in its menu.
	Entries func() []Entry

	lines []Line
	// tops has where each line begins, and then the height of all, for a width of room. rows has those that were typeset for it.
	tops []float32
	rows map[Part][]row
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
	d.PartAt = d.pointedAt
	d.ExtendBaseWidget(d)
	d.Scroll = container.NewVScroll(d)
	d.Scroll.SetMinSize(fyne.NewSize(0, 1))
	d.Scroll.OnScrolled = func(offset fyne.Position) {
		d.atEnd = offset.Y+d.Scroll.Size().Height >= d.Size().Height-2
		d.Refresh()
		d.viewChanged()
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
	d.viewChanged()
}

func (d *Document) viewChanged() {
	if d.OnView != nil {
		d.OnView()
	}
}

// Set replaces the lines. The scroll position stays, and so does a selection whose text is the same.
func (d *Document) Set(lines []Line) { d.refit(func() { d.replace(lines, 0) }) }

// replace keeps the selection if its text is the same, some lines further on.
func (d *Document) replace(lines []Line, moved int) {
	selected := d.Selected()
	d.lines = lines
	d.tops = nil
	d.anchor.line += moved
	d.caret.line += moved
	if min(d.anchor.line, d.caret.line) < 0 || d.Selected() != selected {
		d.selection = selection{}
	}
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

// SetAt is Set where the line that was at the top of the view has become another, which then stands in its very place.
func (d *Document) SetAt(lines []Line, top int) {
	var within float32
	if len(d.lines) > 0 && d.HeightAt(d.Scroll.Size().Width) > 0 {
		within = d.Scroll.Offset.Y - d.tops[d.Top()]
	}
	moved := top - d.Top()
	d.refit(func() {
		d.replace(lines, moved)
		if top < len(lines) && d.HeightAt(d.Scroll.Size().Width) > 0 {
			d.Scroll.Offset.Y = max(0, d.tops[top]+within)
		}
	})
}

// Hold makes a change that leaves the top of the view where it is, though the end was in view.
func (d *Document) Hold(change func()) {
	d.atEnd = false
	change()
}

// Top returns the first line in view.
func (d *Document) Top() int { return d.lineAt(d.Scroll.Offset.Y + d.End + 1) }

// Bottom returns the last line in view.
func (d *Document) Bottom() int { return d.lineAt(d.Scroll.Offset.Y + d.Scroll.Size().Height) }

// ScrollTo brings a line to the top.
func (d *Document) ScrollTo(line int) {
	if d.HeightAt(d.Scroll.Size().Width) > 0 {
		ScrollBy(d.Scroll, d.tops[line]-d.End-d.Scroll.Offset.Y)
	}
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
	d.rows = map[Part][]row{}
	d.tops = make([]float32, len(d.lines)+1)
	d.tops[0] = d.End
	cell := cellWidth(Code)
	for i := range d.lines {
		line := &d.lines[i]
		count := d.countRows(Part{Line: i}, cell)
		if line.Beside != nil {
			count = max(count, d.countRows(Part{i, true}, cell))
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

func (d *Document) countRows(part Part, cell float32) int {
	switch line := d.lineOf(part); {
	case line.Single:
		return 1
	case line.Fixed && line.style().Points == 0:
		return line.countRows(line.columns(d.roomOf(part), cell))
	}
	return len(d.rowsOf(part))
}

func (d *Document) rowsOf(part Part) []row {
	if d.rows[part] == nil {
		d.rows[part] = d.lineOf(part).typeset(d.roomOf(part))
	}
	return d.rows[part]
}

func (d *Document) lineAt(y float32) int {
	if d.HeightAt(d.Scroll.Size().Width) == 0 {
		return 0
	}
	return max(0, min(len(d.lines)-1, sort.Search(len(d.lines), func(i int) bool { return d.tops[i+1] > y })))
}

// textBox returns where a part's first row stands.
func (d *Document) textBox(part Part) Box {
	line := d.lineOf(part)
	x, width := d.column(part)
	return Box{x + line.Indent, d.tops[part.Line] + line.Above + line.Top, width - line.Indent, line.rowHeight()}
}
