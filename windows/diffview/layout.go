package diffview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// The labels of the buttons among the lines.
const (
	markViewed, markUnviewed  = "Mark Viewed", "Viewed"
	showAll                   = "Show All"
	editButton, resolveButton = "Edit", "Resolve"
)

// place says what a line of the document shows.
type place struct {
	file *file
	// hunk is set for a line of code, and rows are its rows there: the left and the right one, or one twice.
	hunk *hunk
	rows [2]int
	// halved is true where those stand side by side.
	halved bool
	// gap is the first and the last of some lines that are not shown, and comment the one that the line belongs to.
	gap     [2]int
	comment *comment.Comment
}

// row returns the row on a side, if there is one.
func (p place) row(right bool) (row, bool) {
	index := p.rows[0]
	if right {
		index = p.rows[1]
	}
	if p.hunk == nil || index < 0 {
		return row{}, false
	}
	return p.hunk.rows[index], true
}

// layout sets the content as lines.
type layout struct {
	*View
	lines  []widgets.Line
	places []place
	starts []int
	// colours are those that are still in use.
	kept map[hunkName][][]widgets.Span

	// The rest is of the file that is being set. waiting are its comments that have no place yet.
	file    *file
	digits  int
	waiting []*comment.Comment
}

func (l *layout) add(at place, lines ...widgets.Line) {
	at.file = l.file
	for range lines {
		l.places = append(l.places, at)
	}
	l.lines = append(l.lines, lines...)
}

// shownFiles returns the patch's files, and any other that has a comment.
func (c Content) shownFiles() []*file {
	files := slices.Clone(c.Files.all)
	for _, one := range c.Comments {
		if !slices.ContainsFunc(files, func(f *file) bool { return f.name == one.File }) {
			files = append(files, &file{name: one.File, note: "not in this diff", grows: true, version: digest(c.Texts[one.File])})
		}
	}
	sortFiles(files)
	return files
}

func (l *layout) setAll() {
	rows := l.content.Files.added + l.content.Files.removed
	l.lines = make([]widgets.Line, 0, rows+rows/2)
	l.places = make([]place, 0, rows+rows/2)
	l.add(place{}, widgets.Paragraph(l.summary(), widgets.Quiet))
	for _, f := range l.files {
		l.file = f
		l.starts = append(l.starts, len(l.lines))
		l.setFile()
	}
}

func (l *layout) summary() string {
	c := l.content
	if len(c.Files.all) == 0 {
		return c.Empty
	}
	summary := fmt.Sprintf("%s, +%d −%d, %s", builder.Count(len(c.Files.all), "file"), c.Files.added, c.Files.removed, c.Against)
	if c.Cut {
		return "Too long to show whole; use git for the rest. " + summary
	}
	return summary
}

func (l *layout) setFile() {
	f := l.file
	l.waiting = l.commentsOn(f)
	folded := l.isFolded(f)
	l.setHeading(folded)
	if folded {
		return
	}
	// A model's patch often states the wrong lengths, and still applies.
	l.add(place{}, widgets.ChangeLines(f.raw)...)
	l.digits = 2
	whole := comment.LinesOf(l.content.Texts[f.name])
	if len(f.hunks) > 0 {
		before, after := f.hunks[len(f.hunks)-1].ends()
		l.digits = len(strconv.Itoa(max(10, before, after, len(whole))))
	}
	before, after := 1, 1
	for _, h := range f.hunks {
		l.setBetween(whole, after, h.after-1, before-after)
		l.setHunk(h)
		before, after = h.ends()
	}
	if f.grows && whole != nil {
		l.setBetween(whole, after, len(whole), before-after)
	} else if f.grows && l.review != nil && endsInContext(f) {
		l.setGap(after, 0)
	}
	for _, one := range l.waiting {
		l.setComment(one, true)
	}
}

// endsInContext reports whether a file may go on after its last hunk.
func endsInContext(f *file) bool {
	const usual = 3
	if len(f.hunks) == 0 {
		return false
	}
	rows := f.hunks[len(f.hunks)-1].rows
	return !slices.ContainsFunc(rows[max(0, len(rows)-usual):], func(one row) bool { return one.before == 0 || one.after == 0 })
}

func (l *layout) setHeading(folded bool) {
	f := l.file
	facts := []string{builder.OneLine(f.note)}
	if folded && len(l.waiting) > 0 {
		facts = append(facts, builder.Count(len(l.waiting), "comment"))
	}
	line := widgets.FoldLine(strconv.Itoa(len(l.lines)), !folded, widgets.Span{Text: builder.OneLine(f.name), Style: widgets.Strong},
		widgets.Span{Text: "  " + strings.Trim(strings.Join(facts, ", "), ", "), Style: widgets.Caption})
	line.Wash = look.CodeGround
	line.Indent += 6
	line.Above, line.Top, line.Bottom = 10, 3, 3
	if l.review != nil {
		line.Buttons = []string{markViewed}
		if l.isViewed(f) {
			line.Buttons = []string{markUnviewed}
		}
	}
	l.add(place{}, line)
}

// setBetween sets the lines from one to another that no hunk has. The old side's numbers differ from theirs by a shift.
func (l *layout) setBetween(whole []string, first, last, shift int) {
	for first <= last {
		shown := l.isRevealed(first, whole)
		end := first
		for end < last && l.isRevealed(end+1, whole) == shown && (!shown || end-first < mostRows) {
			end++
		}
		if !shown {
			l.setGap(first, end)
		} else {
			h := &hunk{before: first + shift, after: first}
			h.name = hunkName{l.file.name, digest(strings.Join(whole[first-1:end], "\n")), h.before, first, end - first + 1}
			for n := first; n <= end; n++ {
				h.rows = append(h.rows, row{before: n + shift, after: n, text: whole[n-1]})
			}
			l.setHunk(h)
		}
		first = end + 1
	}
}

func (l *layout) isRevealed(number int, whole []string) bool {
	const aroundComment = 2
	if number > len(whole) {
		return false
	}
	return slices.ContainsFunc(l.revealed[l.file.name], func(lines [2]int) bool { return lines[0] <= number && number <= lines[1] }) ||
		slices.ContainsFunc(l.byFile[l.file.name], func(one *comment.Comment) bool {
			return !one.Removed && one.Line-aroundComment <= number && number <= one.EndLine+aroundComment
		})
}

// setGap sets one line for some that are not shown. The last is 0 where the file's length is not known.
func (l *layout) setGap(first, last int) {
	text := "More lines"
	if last > 0 {
		text = builder.Count(last-first+1, "unchanged line")
	}
	line := widgets.Line{Spans: []widgets.Span{{Text: text, Style: widgets.Caption}}, Single: true, Mark: look.More,
		Indent: widgets.MarkSize + 10}
	if l.review != nil {
		line.Fold = strconv.Itoa(len(l.lines))
		line.Buttons = []string{showAll}
	}
	l.add(place{gap: [2]int{first, last}}, line)
}

func (l *layout) setHunk(h *hunk) {
	spans := l.colours[h.name]
	if spans != nil {
		l.kept[h.name] = spans
	}
	if !l.split || l.file.oneSided {
		for i, one := range h.rows {
			numbers := l.number(max(one.before, one.after))
			if !l.file.oneSided {
				numbers = l.number(one.before) + l.number(one.after)
			}
			l.add(place{hunk: h, rows: [2]int{i, i}}, codeLine(h, i, spans, numbers))
			l.setCommentsAt(one)
		}
		return
	}
	for _, pair := range h.pairs() {
		at := place{hunk: h, rows: pair, halved: true}
		left, _ := at.row(false)
		right, _ := at.row(true)
		line := codeLine(h, pair[0], spans, l.number(left.before))
		line.Beside = new(codeLine(h, pair[1], spans, l.number(right.after)))
		l.add(at, line)
		l.setCommentsAt(left)
		l.setCommentsAt(right)
	}
}

// number sets a line's number in its column of the gutter.
func (l *layout) number(n int) string {
	const spaces = "            "
	digits := ""
	if n > 0 {
		digits = strconv.Itoa(n)
	}
	return spaces[:max(1, min(len(spaces), l.digits+1-len(digits)))] + digits
}

func codeLine(h *hunk, index int, spans [][]widgets.Span, numbers string) widgets.Line {
	if index < 0 {
		return widgets.Line{Fixed: true, Wash: look.CodeGround}
	}
	one := h.rows[index]
	line := widgets.CodeLine(one.text, "")
	if spans != nil {
		line.Spans = spans[index]
	}
	switch {
	case one.before == 0:
		line.Gutter = numbers + " + "
		line.Wash = look.Added
	case one.after == 0:
		line.Gutter = numbers + " - "
		line.Wash = look.Deleted
	default:
		line.Gutter = numbers + "   "
	}
	return line
}

// setCommentsAt sets the comments that end at a row.
func (l *layout) setCommentsAt(at row) {
	if len(l.waiting) == 0 {
		return
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(one *comment.Comment) bool {
		here := !one.Removed && one.EndLine == at.after ||
			one.Removed && at.after == 0 && one.EndLine == at.before && at.text == one.Quote[len(one.Quote)-1]
		if here {
			l.setComment(one, one.Changed)
		}
		return here
	})
}

func (l *layout) setComment(one *comment.Comment, quoting bool) {
	const mostQuoted = 6
	where := fmt.Sprint("Line ", one.Line)
	if one.EndLine > one.Line {
		where = fmt.Sprintf("Lines %d–%d", one.Line, one.EndLine)
	}
	heading := widgets.Line{Single: true, Buttons: []string{editButton, resolveButton},
		Spans: []widgets.Span{{Text: where, Style: widgets.Label}, {Text: " · " + one.State(), Style: widgets.Caption}}}
	lines := []widgets.Line{heading}
	for _, text := range one.Quote[:min(mostQuoted, len(one.Quote))] {
		if quoting {
			lines = append(lines, widgets.CodeLine(text, look.Muted))
		}
	}
	lines = widgets.Boxed(append(lines, widgets.Paragraphs(one.Text, widgets.Body)...), look.OwnWords, 24)
	lines[0].Above = 4
	l.add(place{comment: one}, lines...)
	l.add(place{}, widgets.Line{Single: true, Fixed: true, Spans: []widgets.Span{{Style: widgets.Style{Points: 3}}}})
}
