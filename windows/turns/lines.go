package turns

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// brief is how much of a prompt or a reply shows until it is clicked.
const brief = 220

func (l *List) draw() {
	var lines []widgets.Line
	l.heads = nil
	for i := range l.turns.Checkpoints {
		l.heads = append(l.heads, len(lines))
		lines = append(lines, l.head(i))
		lines = append(lines, l.words(i)...)
		lines = append(lines, l.files(i)...)
	}
	if len(lines) == 0 {
		lines = append(lines, widgets.Paragraph("It has had no turn yet.", widgets.Quiet))
	}
	l.Set(append(lines, widgets.Spaced(18, widgets.Paragraph(l.turns.Room(), widgets.Caption))...))
}

func (l *List) head(i int) widgets.Line {
	turn := l.turns.Checkpoints[i]
	name := "Checkpoint " + strconv.Itoa(turn.N)
	facts := []string{when(turn.At)}
	switch {
	case turn.N < 0:
		name = "No checkpoint"
	case turn.Thinned:
		facts = append(facts, "thinned out")
	case turn.Prompt == "":
		facts = append(facts, strings.ToLower(turn.Words()))
	}
	line := widgets.Line{Single: true, Wash: look.CodeGround, Above: 14, Top: 4, Bottom: 4, Indent: 8, Spans: []widgets.Span{
		{Text: name, Style: widgets.Label}, {Text: "  " + strings.Join(facts, " · "), Style: widgets.Caption},
	}}
	if i == l.current {
		line.Wash = theme.ColorNameSelection
	}
	for _, entry := range l.entries(i) {
		line.Buttons = append(line.Buttons, entry.Label)
	}
	return line
}

func when(at time.Time) string {
	if at.Local().Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return at.Local().Format("15:04")
	}
	return at.Local().Format("2 Jan, 15:04")
}

func (l *List) words(i int) (lines []widgets.Line) {
	turn := l.turns.Checkpoints[i]
	add := func(text string, style widgets.Style, set func(string) []widgets.Line) {
		if text == "" {
			return
		}
		if !l.open[i] {
			text = builder.Shorten(text, 2*brief)
		}
		own := set(text)
		if len(own) > 1 || len(own) == 1 && len(text) > brief {
			if !l.open[i] {
				own = []widgets.Line{widgets.Paragraph(beginning(own), style)}
			}
			own[0].Fold = strconv.Itoa(i)
		}
		for n := range own {
			own[n].Indent += 8
		}
		lines = append(lines, widgets.Spaced(6, own...)...)
	}
	add(turn.Prompt, widgets.Strong, func(text string) []widgets.Line { return widgets.Paragraphs(text, widgets.Strong) })
	add(turn.Reply, widgets.Body, widgets.Markdown)
	return lines
}

func beginning(lines []widgets.Line) string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Text())
	}
	return builder.Shorten(builder.OneLine(strings.Join(texts, " ")), brief)
}

func (l *List) files(i int) (lines []widgets.Line) {
	turn := l.turns.Checkpoints[i]
	add := func(text string, style widgets.Style) {
		line := widgets.Paragraph(builder.OneLine(text), style)
		line.Indent = 8
		lines = append(lines, widgets.Spaced(4, line)...)
	}
	if len(turn.Files) > 0 {
		add(builder.FewOf(turn.Files), widgets.Code.In(look.Muted))
	}
	if len(turn.LeftOut) > 0 && (i == 0 || !slices.Equal(turn.LeftOut, l.turns.Checkpoints[i-1].LeftOut)) {
		add("Left out from here on: "+builder.FewOf(turn.LeftOut), widgets.Caption.In(theme.ColorNameWarning))
	}
	return lines
}
