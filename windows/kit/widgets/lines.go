package widgets

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"golang.org/x/text/width"

	"github.com/muster-app/muster/windows/kit/look"
)

// Line is a line of code or of a terminal.
type Line struct {
	// Gutter stands before the text, and is as long in every line.
	Gutter, Text string
	Color, Wash  fyne.ThemeColorName
	// Heading sets it as a title, on one row.
	Heading bool
}

const lineHeight, linesMargin, tabWidth = 18, 8, 4

// Lines shows any number of lines in a fixed-width font, wrapped. Only the rows in view are painted.
type Lines struct {
	*fyne.Container
	Scroll *container.Scroll

	lines []Line
	// firstRow is the row that each line begins on, and then the number of rows, for a width of columns.
	firstRow []int
	columns  int
}

// NewLines returns a view of no lines.
func NewLines() *Lines {
	l := &Lines{}
	drawing := NewDrawing(fyne.Size{}, l.paint)
	drawing.Least = func() fyne.Size {
		l.wrap()
		return fyne.NewSize(0, float32(l.firstRow[len(l.lines)])*lineHeight+linesMargin)
	}
	l.Scroll, l.Container = NewViewport(drawing)
	return l
}

// PlainLines splits a text into lines.
func PlainLines(text string) (lines []Line) {
	for line := range strings.Lines(text) {
		lines = append(lines, Line{Text: Printable(line)})
	}
	return lines
}

// Printable expands a line's tabs, and drops its ending and its other control characters.
func Printable(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(line, "\t", strings.Repeat(" ", tabWidth)))
}

// Set replaces the lines.
func (l *Lines) Set(lines []Line) {
	l.lines = lines
	l.firstRow = nil
	Refit(l.Scroll)
}

// Top returns the first line in view.
func (l *Lines) Top() int { return l.lineAt(int(l.Scroll.Offset.Y+1) / lineHeight) }

// ScrollTo brings a line to the top.
func (l *Lines) ScrollTo(line int) {
	l.wrap()
	ScrollBy(l.Scroll, float32(l.firstRow[line])*lineHeight-l.Scroll.Offset.Y)
}

func (l *Lines) lineAt(row int) int {
	l.wrap()
	return max(0, sort.SearchInts(l.firstRow, row+1)-1)
}

func cellWidth() float32 { return Code.Measure("0000000000").Width / 10 }

func (l *Lines) wrap() {
	columns := max(20, int((l.Scroll.Size().Width-3*linesMargin)/cellWidth()))
	if l.firstRow != nil && columns == l.columns {
		return
	}
	l.columns = columns
	l.firstRow = make([]int, len(l.lines)+1)
	for i, line := range l.lines {
		rows := 0
		for range l.rows(line) {
			rows++
		}
		l.firstRow[i+1] = l.firstRow[i] + rows
	}
}

// rows yields the pieces that a line is wrapped into.
func (l *Lines) rows(line Line) iter.Seq[string] {
	room := max(8, l.columns-len(line.Gutter))
	return func(yield func(string) bool) {
		start, used := 0, 0
		for offset, r := range line.Text {
			if len(line.Text) <= room || line.Heading {
				break
			}
			cells := 1
			if r > unicode.MaxLatin1 && slices.Contains([]width.Kind{width.EastAsianWide, width.EastAsianFullwidth},
				width.LookupRune(r).Kind()) {
				cells = 2
			}
			used += cells
			if used > room {
				if !yield(line.Text[start:offset]) {
					return
				}
				start, used = offset, cells
			}
		}
		yield(line.Text[start:])
	}
}

func (l *Lines) paint(s *Sketch) {
	view := Visible(l.Scroll)
	for i := l.lineAt(int(view.Y) / lineHeight); i < len(l.lines); i++ {
		line := l.lines[i]
		box := Box{0, float32(l.firstRow[i]) * lineHeight, view.W, lineHeight}
		gutter := line.Gutter
		left := linesMargin + float32(len(line.Gutter))*cellWidth()
		for text := range l.rows(line) {
			if box.Y > view.Y+view.H {
				return
			}
			if box.Meets(view) {
				if line.Wash != "" {
					s.Rect(box, 0, line.Wash, "")
				}
				style := Code.In(line.Color)
				if line.Heading {
					style = Strong
				}
				s.Text(Box{linesMargin, box.Y, left, box.H}, strings.TrimRight(gutter, " "), Code.In(look.Muted))
				s.Text(Box{left, box.Y, box.W - left, box.H}, strings.TrimRight(text, " "), style)
			}
			gutter = ""
			box.Y += lineHeight
		}
	}
}
