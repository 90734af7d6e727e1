package widgets

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const tabWidth, cellMargin, washMargin = 4, 9, 3

// piece is a part of a span on one row. start is where it begins in its line's text.
type piece struct {
	span  *Span
	text  string
	start int
	x, w  float32
}

// row is the pieces that stand side by side.
type row []piece

func cellWidth(style Style) float32 { return style.Measure("0000000000").Width / 10 }

// style is the line's first, which sets its measures.
func (l *Line) style() Style {
	if len(l.Spans) > 0 {
		return l.Spans[0].Style
	}
	if l.Fixed {
		return Code
	}
	return Body
}

func (l *Line) rowHeight() float32 {
	points := l.style().points()
	switch {
	case l.Fixed && l.Single:
		return float32(int(points*1.25 + 0.5)) // a terminal's frames must meet
	case l.Fixed:
		return points * 1.5
	}
	return float32(int(max(points, Body.points()) * 1.52))
}

// typeset breaks a line into rows of a width.
func (l *Line) typeset(room float32) []row {
	switch {
	case l.table != nil:
		return l.typesetCells(room)
	case l.Fixed:
		return l.typesetFixed(room)
	}
	return typesetWords(l.Spans, 0, 0, room, l.Single)
}

// columns returns how many cells of a line of code fit into a width, beside its gutter.
func (l *Line) columns(room, cell float32) int { return max(8, int(room/cell)-len(l.Gutter)) }

// countRows returns how many rows typesetFixed would make, at a small part of its cost.
func (l *Line) countRows(columns int) int {
	rows, column := 1, 0
	for i := range l.Spans {
		for _, r := range l.Spans[i].Text {
			cells := cellsAt(column, r)
			if column+cells > columns {
				rows++
				column = 0
			}
			column += cells
		}
	}
	return rows
}

func cellsAt(column int, r rune) int {
	if r == '\t' {
		return tabWidth - column%tabWidth
	}
	return cellsOf(r)
}

// cellsOf returns how many cells a character takes in a terminal.
func cellsOf(r rune) int {
	switch {
	case r <= unicode.MaxLatin1:
		return 1
	case unicode.In(r, unicode.Mn, unicode.Cf):
		return 0
	case slices.Contains([]width.Kind{width.EastAsianWide, width.EastAsianFullwidth}, width.LookupRune(r).Kind()):
		return 2
	}
	return 1
}

// keepsPlace reports whether the fixed-width font has a character. One from another font would move all that follows it.
func keepsPlace(r rune) bool { return r != '\t' && r < 0x530 || '─' <= r && r <= '▟' }

func (l *Line) typesetFixed(room float32) []row {
	cell := cellWidth(l.style())
	left := float32(len(l.Gutter)) * cell
	columns := l.columns(room, cell)
	rows := []row{nil}
	column, start := 0, 0
	for i := range l.Spans {
		span := &l.Spans[i]
		previous := rune(-1)
		for offset, r := range span.Text {
			cells := cellsAt(column, r)
			if column+cells > columns && !l.Single {
				rows = append(rows, nil)
				column = 0
				previous = -1
			}
			last := &rows[len(rows)-1]
			// Letters of other scripts stay together, since they may be joined.
			joins := cells == 0 || keepsPlace(previous) == keepsPlace(r) && (keepsPlace(r) || unicode.IsLetter(r) && cells == 1)
			if previous < 0 || !joins {
				*last = append(*last, piece{span: span, start: start + offset, x: left + float32(column)*cell})
			}
			one := &(*last)[len(*last)-1]
			_, size := utf8.DecodeRuneInString(span.Text[offset:])
			one.text = span.Text[one.start-start : offset+size]
			one.w += float32(cells) * cell
			column += cells
			previous = r
		}
		start += len(span.Text)
	}
	return rows
}

// wordSetter fills rows with words.
type wordSetter struct {
	rows          []row
	left, x, room float32
}

// typesetWords sets spans that begin at an offset of their line's text, from a distance on.
func typesetWords(spans []Span, start int, left, room float32, single bool) []row {
	s := wordSetter{rows: []row{nil}, left: left, room: max(room, 24)}
	for i := range spans {
		span := &spans[i]
		if single {
			s.put(span, start, span.Style.Cut(span.Text, s.room-s.x))
			start += len(span.Text)
			continue
		}
		s.x += span.margin()
		for rest := span.Text; rest != ""; {
			length := wordLength(rest)
			s.add(span, start, rest[:length])
			start += length
			rest = rest[length:]
		}
		s.x += span.margin()
	}
	return s.rows
}

// margin is the room that a span's wash takes on each side of it.
func (s Span) margin() float32 {
	if s.Wash == "" {
		return 0
	}
	return washMargin
}

// wordLength returns how much of a text goes on a row together: a word with the space after it, or one wide character.
func wordLength(text string) int {
	const longest = 200
	for offset, r := range text {
		switch {
		case offset > 0 && (r == '\n' || r == '\t' || offset > longest):
			return offset
		case r == ' ' || r == '\n' || r == '\t' || cellsOf(r) == 2:
			return offset + utf8.RuneLen(r)
		}
	}
	return len(text)
}

func (s *wordSetter) add(span *Span, start int, word string) {
	needed := span.Style.Measure(strings.TrimRight(word, " \n")).Width
	if word == "\n" || s.x > 0 && s.x+needed > s.room {
		s.rows = append(s.rows, nil)
		s.x = 0
	}
	if needed > s.room && utf8.RuneCountInString(word) > 1 {
		for offset, r := range word {
			s.add(span, start+offset, string(r))
		}
	} else if word != "\n" {
		s.put(span, start, word)
	}
}

func (s *wordSetter) put(span *Span, start int, word string) {
	advance := span.Style.Measure(strings.ReplaceAll(word, "\t", "    ")).Width
	last := &s.rows[len(s.rows)-1]
	if n := len(*last); n > 0 && (*last)[n-1].span == span && word != "\t" && (*last)[n-1].text != "\t" {
		(*last)[n-1].text += word
		(*last)[n-1].w += advance
	} else {
		*last = append(*last, piece{span: span, text: word, start: start, x: s.left + s.x, w: advance})
	}
	s.x += advance
}

// cells splits a table's row at its tabs.
func cells(spans []Span) (all [][]Span) {
	for {
		tab := slices.IndexFunc(spans, func(span Span) bool { return span.Text == "\t" })
		if tab < 0 {
			return append(all, spans)
		}
		all = append(all, spans[:tab])
		spans = spans[tab+1:]
	}
}

// widths shares a width among the columns. Narrow ones get what they need, and the others equal parts of the rest.
func (t *table) widths(room float32) []float32 {
	if t.natural == nil {
		t.natural = make([]float32, len(t.right))
		for _, spans := range t.rows {
			for i, cell := range cells(spans) {
				needed := float32(2*cellMargin + 2)
				for _, span := range cell {
					needed += span.Style.Measure(span.Text).Width + 2*span.margin()
				}
				t.natural[i] = max(t.natural[i], needed)
			}
		}
	}
	limit := room
	sorted := slices.SortedFunc(slices.Values(t.natural), cmp.Compare)
	for i, natural := range sorted {
		if share := room / float32(len(sorted)-i); natural > share {
			limit = share
			break
		}
		room -= natural
	}
	widths := slices.Clone(t.natural)
	for i := range widths {
		widths[i] = min(widths[i], limit)
	}
	return widths
}

func (l *Line) typesetCells(room float32) []row {
	rows := []row{nil}
	widths := l.table.widths(room)
	var left float32
	start := 0
	for i, cell := range cells(l.Spans) {
		inner := widths[i] - 2*cellMargin
		for n, pieces := range typesetWords(cell, start, left+cellMargin, inner, false) {
			if n == len(rows) {
				rows = append(rows, nil)
			}
			if last := len(pieces) - 1; l.table.right[i] && last >= 0 {
				spare := max(0, left+cellMargin+inner-pieces[last].x-pieces[last].w)
				for j := range pieces {
					pieces[j].x += spare
				}
			}
			rows[n] = append(rows[n], pieces...)
		}
		left += widths[i]
		start += len(Line{Spans: cell}.Text()) + 1
	}
	return rows
}

// xOf returns where an offset of the line's text stands, as far as that is within the piece.
func (p piece) xOf(offset int) float32 {
	switch within := offset - p.start; {
	case within <= 0:
		return p.x
	case within >= len(p.text):
		return p.x + p.w
	default:
		return p.x + p.span.Style.Measure(p.text[:within]).Width
	}
}

// offsetAt returns the place in the line's text that is nearest to a distance.
func (r row) offsetAt(x float32) int {
	for _, one := range r {
		if x >= one.x+one.w {
			continue
		}
		for offset, char := range one.text {
			start := one.start + offset
			if x < (one.xOf(start)+one.xOf(start+utf8.RuneLen(char)))/2 {
				return start
			}
		}
		return one.start + len(one.text)
	}
	if len(r) == 0 {
		return 0
	}
	return r[len(r)-1].start + len(r[len(r)-1].text)
}
