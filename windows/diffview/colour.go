package diffview

import (
	"maps"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// longestMarked is the longest line whose changed words are looked for.
const longestMarked = 2000

// colours returns the spans of each row, in the colours of the file's language and with the changed words marked.
func (h *hunk) colours() [][]widgets.Span {
	spans := make([][]widgets.Span, len(h.rows))
	// Each side is a text of its own to the lexer.
	h.colourSide(spans, func(one row) bool { return one.before != 0 })
	h.colourSide(spans, func(one row) bool { return one.after != 0 })
	for _, pair := range h.pairs() {
		if pair[0] >= 0 && pair[1] >= 0 && pair[0] != pair[1] {
			gone, come := changedWords(widgets.Printable(h.rows[pair[0]].text), widgets.Printable(h.rows[pair[1]].text))
			spans[pair[0]] = marked(spans[pair[0]], gone, look.DeletedWords)
			spans[pair[1]] = marked(spans[pair[1]], come, look.AddedWords)
		}
	}
	return spans
}

func (h *hunk) colourSide(spans [][]widgets.Span, has func(row) bool) {
	var code strings.Builder
	var indexes []int
	for i, one := range h.rows {
		if has(one) {
			code.WriteString(widgets.Printable(one.text) + "\n")
			indexes = append(indexes, i)
		}
	}
	lines := widgets.Highlight(code.String(), path.Base(h.name.file))
	for n, i := range indexes {
		plain := widgets.CodeLine(h.rows[i].text, "")
		spans[i] = plain.Spans
		// The document has measured the plain text.
		if n < len(lines) && lines[n].Text() == plain.Text() && len(lines[n].Spans) > 0 {
			spans[i] = lines[n].Spans
		}
	}
}

var word = pattern.Lazy(`[\pL\pN_]+|\s+|.`)

// changedWords returns the stretches in which two lines differ. Two that have little in common have none.
func changedWords(before, after string) (gone, come [][2]int) {
	if max(len(before), len(after)) > longestMarked {
		return nil, nil
	}
	old := word().FindAllString(before, -1)
	now := word().FindAllString(after, -1)
	changed := 0
	for _, diff := range lcs.DiffLines(old, now) {
		gone = withStretch(gone, before, length(old[:diff.Start]), length(old[:diff.End]))
		come = withStretch(come, after, length(now[:diff.ReplStart]), length(now[:diff.ReplEnd]))
		changed += length(old[diff.Start:diff.End]) + length(now[diff.ReplStart:diff.ReplEnd])
	}
	if whole := len(strings.TrimSpace(before)) + len(strings.TrimSpace(after)); 10*changed > 7*whole {
		return nil, nil
	}
	return gone, come
}

func length(words []string) (n int) {
	for _, one := range words {
		n += len(one)
	}
	return n
}

// withStretch adds one, and joins it to the last where only a space lies between them.
func withStretch(stretches [][2]int, text string, from, to int) [][2]int {
	last := len(stretches) - 1
	switch {
	case from == to:
	case last >= 0 && strings.TrimSpace(text[stretches[last][1]:from]) == "":
		stretches[last][1] = to
	default:
		stretches = append(stretches, [2]int{from, to})
	}
	return stretches
}

// marked returns spans with a wash behind some stretches of their text.
func marked(spans []widgets.Span, stretches [][2]int, wash fyne.ThemeColorName) (all []widgets.Span) {
	at := 0
	for _, span := range spans {
		for rest := span.Text; ; {
			for len(stretches) > 0 && stretches[0][1] <= at {
				stretches = stretches[1:]
			}
			part := span
			part.Text = rest
			if len(stretches) > 0 && stretches[0][0] > at {
				part.Text = rest[:min(len(rest), stretches[0][0]-at)]
			} else if len(stretches) > 0 {
				// The colours of code are too pale on the stronger wash.
				part = widgets.Span{Text: rest[:min(len(rest), stretches[0][1]-at)], Style: widgets.Code, Wash: wash}
			}
			all = append(all, part)
			at += len(part.Text)
			rest = rest[len(part.Text):]
			if rest == "" {
				break
			}
		}
	}
	return all
}

// colourInView has the hunks in view coloured, off Fyne's goroutine. The lexers are too slow for a whole patch.
func (v *View) colourInView() {
	if v.colouring || len(v.places) == 0 {
		return
	}
	const ahead = 40
	var wanted []*hunk
	for _, at := range v.places[max(0, v.text.Top()-ahead):min(len(v.places), v.text.Bottom()+ahead)] {
		if h := at.hunk; h != nil && v.colours[h.name] == nil && !slices.Contains(wanted, h) {
			wanted = append(wanted, h)
		}
	}
	if len(wanted) == 0 {
		return
	}
	v.colouring = true
	go func() {
		made := map[hunkName][][]widgets.Span{}
		for _, h := range wanted {
			made[h.name] = h.colours()
		}
		v.window.ToUI(func() { v.takeColours(made) })
	}()
}

func (v *View) takeColours(made map[hunkName][][]widgets.Span) {
	v.colouring = false
	maps.Copy(v.colours, made)
	var last *hunk
	var spans [][]widgets.Span
	for i, at := range v.places {
		if at.hunk != last && at.hunk != nil {
			last = at.hunk
			spans = made[last.name]
		}
		for side, index := range at.rows {
			if at.hunk != nil && spans != nil && index >= 0 && (side == 0 || at.halved) {
				v.text.Restyle(widgets.Part{Line: i, Right: side == 1}, spans[index])
			}
		}
	}
	v.text.Refresh()
	v.colourInView()
}
