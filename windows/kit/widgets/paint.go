package widgets

import (
	"strings"

	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/windows/kit/look"
)

func (d *Document) paint(s *Sketch) {
	view := Visible(d.Scroll)
	if view.W == 0 {
		return
	}
	for i := d.lineAt(view.Y); i < len(d.lines) && d.tops[i] < view.Y+view.H; i++ {
		d.paintPart(s, Part{Line: i}, view)
		if d.lines[i].Beside != nil {
			d.paintPart(s, Part{i, true}, view)
		}
		d.paintButtons(s, i)
	}
	if d.Focused {
		s.Rect(Box{1, view.Y + 1, view.W - 2, view.H - 2}, 4, "", theme.ColorNamePrimary)
	}
}

func (d *Document) paintPart(s *Sketch, part Part, view Box) {
	d.paintGround(s, part, view)
	box := d.textBox(part)
	if d.Hovers(part.number()) && d.lineOf(part).Gutter != "" {
		d.paintGutterSign(s, box)
	}
	found := Occurrences(d.lineOf(part).Text(), d.Found)
	for _, pieces := range d.rowsOf(part) {
		if box.Meets(view) {
			d.paintRow(s, part, pieces, box, found)
		}
		box.Y += box.H
	}
}

// paintGround paints all of a part but its text.
func (d *Document) paintGround(s *Sketch, part Part, view Box) {
	i := part.Line
	line := d.lineOf(part)
	x, width := d.column(part)
	top := max(d.tops[i]+line.Above, view.Y)
	whole := Box{x + line.Inset, top, width - line.Inset, min(d.tops[i+1], view.Y+view.H+1) - top}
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
	box := d.textBox(part)
	if from, to := d.selectedIn(part); from < to && line.Gutter != "" {
		s.Rect(Box{box.X, whole.Y, float32(len(line.Gutter)-1) * cellWidth(Code), whole.H}, 0, theme.ColorNameFocus, "")
	}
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

func (d *Document) paintRow(s *Sketch, part Part, pieces row, box Box, found [][2]int) {
	line := d.lineOf(part)
	baseline := line.baseline(box)
	from, to := d.selectedIn(part)
	for _, one := range pieces {
		span := one.span
		left := box.X + one.x
		switch {
		case span.Wash != "" && line.Fixed:
			s.Rect(Box{left, box.Y, one.w + 0.5, box.H}, 0, span.Wash, "")
		case span.Wash != "":
			s.Rect(Box{left - washMargin, box.Y + 1, one.w + 2*washMargin, box.H - 2}, 3, span.Wash, "")
		}
		for _, place := range found {
			if start, end := one.xOf(place[0]), one.xOf(place[1]); start < end {
				s.Rect(Box{box.X + start, box.Y, end - start, box.H}, 2, look.Found, "")
			}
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
