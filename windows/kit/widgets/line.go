package widgets

import (
	"strings"
	"unicode"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/windows/kit/look"
)

// Span is a stretch of text in one style.
type Span struct {
	Text  string
	Style Style
	// Wash lies behind it.
	Wash fyne.ThemeColorName
	// Link is the web address that a click opens.
	Link              string
	Strike, Underline bool
}

// Line is a paragraph of a Document, or a line of code.
type Line struct {
	Spans []Span
	// Fixed sets it in cells of one width, and breaks it anywhere. Gutter then stands before it, and is not copied.
	Fixed  bool
	Gutter string
	// Single keeps it to one row.
	Single bool
	// Bullet or else Mark stands left of its indent, and Quotes is the number of bars further left.
	Bullet string
	Mark   look.Mark
	Quotes int
	Indent float32
	// Wash lies behind all of it, from Inset on. Above is the gap before that, and Top and Bottom the room within.
	Wash                      fyne.ThemeColorName
	Inset, Above, Top, Bottom float32
	// Rule draws a line under it.
	Rule bool
	// Fold, if set, is given to the document's OnFold at a click.
	Fold string
	// Buttons stand at the right of its first row. A click on one is given to the document's OnButton.
	Buttons []string
	// Beside, if set, takes the right half of the width, and leaves this line the left.
	Beside *Line

	// A row of a table has a tab between its cells.
	table *table
	// boxed rounds its wash at the ends where that has room.
	boxed bool
}

// table is what the rows of one table share.
type table struct {
	rows [][]Span
	// natural is the width that each column would like. It is measured when first needed.
	natural []float32
	right   []bool
}

// Text returns the line as it is copied.
func (l Line) Text() string {
	var text strings.Builder
	for _, span := range l.Spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// CodeLine is a line of code in one colour.
func CodeLine(text string, color fyne.ThemeColorName) Line {
	return Line{Fixed: true, Spans: []Span{{Text: Printable(text), Style: Code.In(color)}}}
}

// Paragraph is plain text that breaks between words.
func Paragraph(text string, style Style) Line {
	return Line{Spans: []Span{{Text: Printable(text), Style: style}}}
}

// FoldLine is the one row that stands for something folded, or heads it while it is open.
func FoldLine(fold string, open bool, spans ...Span) Line {
	line := Line{Spans: spans, Single: true, Fold: fold, Mark: look.Folded, Indent: MarkSize + 4}
	if open {
		line.Mark = look.Unfolded
	}
	return line
}

// PlainLines splits a text into lines of code.
func PlainLines(text string) (lines []Line) {
	for line := range strings.Lines(text) {
		lines = append(lines, CodeLine(line, ""))
	}
	return lines
}

// Paragraphs splits plain text into lines that break between words.
func Paragraphs(text string, style Style) (lines []Line) {
	for line := range strings.Lines(text) {
		lines = append(lines, Paragraph(line, style))
	}
	return lines
}

// ChangeLines sets the lines of a patch as they are, with those that come and go marked.
func ChangeLines(patch string) []Line {
	lines := PlainLines(patch)
	for i, line := range lines {
		if text := line.Text(); strings.HasPrefix(text, "+") {
			lines[i].Wash = look.Added
		} else if strings.HasPrefix(text, "-") {
			lines[i].Wash = look.Deleted
		}
	}
	return lines
}

// Boxed puts lines on a ground of their own, with room around them. Those that have a wash keep it.
func Boxed(lines []Line, wash fyne.ThemeColorName, inset float32) []Line {
	const room = 7
	for i := range lines {
		line := &lines[i]
		if line.Wash == "" {
			line.Wash = wash
		}
		line.boxed = true
		line.Inset = inset
		line.Indent += inset + room + 2
	}
	if len(lines) > 0 {
		lines[0].Top = room
		lines[len(lines)-1].Bottom = room
	}
	return lines
}

// Spaced returns lines with a gap before the first.
func Spaced(gap float32, lines ...Line) []Line {
	if len(lines) > 0 {
		lines[0].Above = gap
	}
	return lines
}

// Printable drops a line's ending and its other control characters, but for tabs.
func Printable(line string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, line)
}
