package widgets

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// spot is a place in a document's text.
type spot struct{ line, offset int }

// selection is a document's, from where it began to where it has been taken.
type selection struct {
	anchor, caret spot
	// right is its side, among lines that have halves.
	right bool
	// dragging is true while the pointer takes it further, and byGutter where it began on a gutter.
	dragging, byGutter bool
	clicks             Clicks
}

func (s selection) ends() (first, last spot) {
	if s.anchor.line < s.caret.line || s.anchor.line == s.caret.line && s.anchor.offset < s.caret.offset {
		return s.anchor, s.caret
	}
	return s.caret, s.anchor
}

// selectedIn returns the offsets between which a part is selected.
func (d *Document) selectedIn(part Part) (from, to int) {
	first, last := d.ends()
	line := part.Line
	if line < first.line || line > last.line || part != d.half(line, d.right) {
		return 0, 0
	}
	to = math.MaxInt32
	if line == first.line {
		from = first.offset
	}
	if line == last.line {
		to = last.offset
	}
	return from, to
}

// Selected returns the text that is selected.
func (d *Document) Selected() string {
	var parts []string
	first, last := d.ends()
	for i := first.line; i <= last.line && i < len(d.lines); i++ {
		part := d.half(i, d.right)
		line := d.lineOf(part)
		if d.lines[i].Beside != nil && line.Gutter == "" {
			continue // it only fills its side
		}
		text := line.Text()
		from, to := d.selectedIn(part)
		text = text[min(from, len(text)):min(to, len(text))]
		if line.Bullet != "" && i > first.line {
			text = line.Bullet + " " + text
		}
		if line.Fixed && line.Single {
			text = strings.TrimRight(text, " ")
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n")
}

// Chosen returns the parts that the selection reaches, or the one that was last clicked. It is nil where there is neither.
func (d *Document) Chosen() (parts []Part) {
	first, last := d.ends()
	if last.offset == 0 && last.line > first.line {
		last.line--
	}
	for i := first.line; i <= last.line && i < len(d.lines) && last != (spot{}); i++ {
		parts = append(parts, d.half(i, d.right))
	}
	return parts
}

// Caret returns the part at which the selection ends.
func (d *Document) Caret() Part { return Part{d.caret.line, d.right} }

// Select selects a stretch of a part, and brings that into view.
func (d *Document) Select(part Part, from, to int) {
	d.right = part.Right
	d.anchor = spot{part.Line, from}
	d.caret = spot{part.Line, to}
	d.revealCaret()
}

// SelectLine selects a whole part, or with extend all from the selection's beginning to it, and brings it into view.
func (d *Document) SelectLine(part Part, extend bool) {
	from := part.Line
	if extend {
		from = d.anchor.line
	} else {
		d.right = part.Right
	}
	d.selectLines(from, part.Line)
	d.revealCaret()
}

func (d *Document) selectLines(from, to int) {
	d.anchor = spot{from, 0}
	d.caret = spot{to, math.MaxInt32}
	if to < from {
		d.anchor.offset, d.caret.offset = d.caret.offset, 0
	}
}

func (d *Document) revealCaret() {
	const context = 60
	if d.HeightAt(d.Scroll.Size().Width) > 0 {
		Reveal(d.Scroll, Box{Y: d.tops[d.caret.line] - context, H: 2*context + 18})
	}
	d.Refresh()
}

// Occurrences returns where a text has some words, in any case.
func Occurrences(text, words string) (places [][2]int) {
	if words == "" {
		return nil
	}
	// The few letters whose two cases differ in length stay as they are, so that the places hold.
	lower := func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}
	text = strings.Map(lower, text)
	words = strings.Map(lower, words)
	for at := 0; ; at += len(words) {
		next := strings.Index(text[at:], words)
		if next < 0 {
			return places
		}
		at += next
		places = append(places, [2]int{at, at + len(words)})
	}
}

// rowAt returns the line and the row at a point of a document that has lines, and the point's distance from where that begins.
func (d *Document) rowAt(at fyne.Position) (line int, pieces row, x float32) {
	line = d.lineAt(at.Y)
	box := d.textBox(d.half(line, d.right))
	rows := d.rowsOf(d.half(line, d.right))
	return line, rows[max(0, min(len(rows)-1, int((at.Y-box.Y)/box.H)))], at.X - box.X
}

func (d *Document) spotAt(at fyne.Position) spot {
	if len(d.lines) == 0 {
		return spot{}
	}
	line, pieces, x := d.rowAt(at)
	if at.Y > d.tops[len(d.lines)] {
		x = math.MaxFloat32
	}
	return spot{line, pieces.offsetAt(x)}
}

func (d *Document) selectAll() {
	d.anchor = spot{}
	d.caret = spot{max(0, len(d.lines)-1), math.MaxInt32}
	d.Refresh()
}

func (d *Document) selectWord(at spot) {
	text := d.lineOf(d.half(at.line, d.right)).Text()
	apart := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	}
	d.anchor = spot{at.line, 0}
	d.caret = spot{at.line, len(text)}
	at.offset = min(at.offset, len(text))
	if before := strings.LastIndexFunc(text[:at.offset], apart); before >= 0 {
		_, size := utf8.DecodeRuneInString(text[before:])
		d.anchor.offset = before + size
	}
	if after := strings.IndexFunc(text[at.offset:], apart); after >= 0 {
		d.caret.offset = at.offset + after
	}
}

func (d *Document) copy() {
	if text := d.Selected(); text != "" {
		fyne.CurrentApp().Clipboard().SetContent(text)
	}
}
