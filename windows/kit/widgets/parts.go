package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/windows/kit/look"
)

// Part names a line of a Document or, for one that has another beside it, one of its halves.
type Part struct {
	Line  int
	Right bool
}

const buttonGap = 14

// half returns a line's part on a side, or the whole of one that has no halves.
func (d *Document) half(line int, right bool) Part {
	return Part{line, right && d.lines[line].Beside != nil}
}

func (d *Document) lineOf(part Part) *Line {
	if part.Right {
		return d.lines[part.Line].Beside
	}
	return &d.lines[part.Line]
}

// column returns where a part begins, and how wide it is.
func (d *Document) column(part Part) (x, width float32) {
	switch half := float32(int(d.room / 2)); {
	case d.lines[part.Line].Beside == nil:
		return d.Side, d.room
	case part.Right:
		return d.Side + half + 1, half - 1
	default:
		return d.Side, half - 1
	}
}

// roomOf returns the width that a part's text has.
func (d *Document) roomOf(part Part) float32 {
	line := d.lineOf(part)
	_, width := d.column(part)
	for _, label := range line.Buttons {
		width -= Caption.Measure(label).Width + buttonGap
	}
	return width - line.Indent - line.rightMargin()
}

// Restyle gives a part other spans with the same text.
func (d *Document) Restyle(part Part, spans []Span) {
	d.lineOf(part).Spans = spans
	delete(d.rows, part)
}

// buttonBoxes returns where a line's buttons stand.
func (d *Document) buttonBoxes(line int) []Box {
	labels := d.lines[line].Buttons
	boxes := make([]Box, len(labels))
	row := d.textBox(Part{Line: line})
	right := d.Side + d.room - 2
	for i := len(labels) - 1; i >= 0; i-- {
		width := Caption.Measure(labels[i]).Width + buttonGap
		right -= width
		boxes[i] = Box{right, row.Y, width, row.H}
	}
	return boxes
}

func (d *Document) paintButtons(s *Sketch, line int) {
	for i, box := range d.buttonBoxes(line) {
		s.Text(box.From(box.X+buttonGap/2), d.lines[line].Buttons[i], Caption.In(theme.ColorNameHyperlink))
	}
}

// buttonAt returns the label of the button at a point, or "".
func (d *Document) buttonAt(at fyne.Position) (line int, label string) {
	line = d.lineAt(at.Y)
	for i, box := range d.buttonBoxes(line) {
		if box.Holds(at) {
			label = d.lines[line].Buttons[i]
		}
	}
	return line, label
}

// partAt returns the part at a point of a document that has lines.
func (d *Document) partAt(at fyne.Position) Part {
	return d.half(d.lineAt(at.Y), at.X > d.Side+d.room/2)
}

// inGutter reports whether a point is on a gutter that takes clicks.
func (d *Document) inGutter(at fyne.Position) bool {
	if d.OnGutter == nil || len(d.lines) == 0 {
		return false
	}
	part := d.partAt(at)
	gutter := d.lineOf(part).Gutter
	return gutter != "" && at.X < d.textBox(part).X+float32(len(gutter)-1)*cellWidth(Code)
}

// pointedAt numbers the parts for Pointable, which then has the one under the pointer painted with a sign in its gutter.
func (d *Document) pointedAt(at fyne.Position) int {
	if d.OnGutter == nil || len(d.lines) == 0 {
		return -1
	}
	return d.partAt(at).number()
}

func (p Part) number() int {
	if p.Right {
		return 2*p.Line + 1
	}
	return 2 * p.Line
}

func (d *Document) paintGutterSign(s *Sketch, box Box) {
	sign := Box{box.X + 1, box.Y + (box.H-16)/2, 16, 16}
	s.Rect(sign, 4, theme.ColorNamePrimary, "")
	s.Mark(Box{X: sign.X + 1, Y: sign.Y - 0.5, H: sign.H}, look.Plus.In(theme.ColorNameForegroundOnPrimary))
	s.Tip(sign, "Comment on this line, or drag over several")
}
