package pane

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/base/styled"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// The sizes between which a screen is fitted to the pane.
const smallestPoints, largestPoints = 6.5, 12

// lookalikes stand in for signs that agents draw with, and that few fonts have.
var lookalikes = strings.NewReplacer("⎿", "└", "⏺", "●", "⏵", "▶", "⏸", "║")

func (t *tabs) preparePicture(picture inspect.Picture) func() {
	for len(picture.Rows) > 0 && strings.TrimSpace(textOf(picture.Rows[len(picture.Rows)-1])) == "" {
		picture.Rows = picture.Rows[:len(picture.Rows)-1]
	}
	return func() {
		if t.pane.builder.Status.Running() {
			t.setPicture(&picture)
			t.showPicture()
			return
		}
		// Its last words, or a crash's last lines, are read and not looked at.
		var lines []widgets.Line
		for _, row := range picture.Rows {
			lines = append(lines, widgets.CodeLine(textOf(row), ""))
		}
		t.setPicture(nil)
		t.page.Set(lines)
	}
}

func textOf(row []styled.Run) (text string) {
	for _, run := range row {
		text += run.Text
	}
	return text
}

func (t *tabs) setPicture(picture *inspect.Picture) {
	t.picture = picture
	t.ground.Refresh()
}

// showPicture sets the screen as large as lets its rows fit. Resizing the agent's terminal instead would disturb it.
func (t *tabs) showPicture() {
	const usualColumns, cellShare = 80, 0.605
	columns := usualColumns
	for _, row := range t.picture.Rows {
		columns = max(columns, utf8.RuneCountInString(strings.TrimRight(textOf(row), " ")))
	}
	t.width = t.page.Frame.Size().Width
	base := widgets.Code
	base.Points = float32(int(4*min(max((t.width-2*margin)/float32(columns)/cellShare, smallestPoints), largestPoints))) / 4
	var lines []widgets.Line
	for _, row := range t.picture.Rows {
		line := widgets.Line{Fixed: true, Single: true, Spans: []widgets.Span{{Style: base}}}
		for _, run := range row {
			line.Spans = append(line.Spans, spanOf(run, base))
		}
		lines = append(lines, line)
	}
	t.page.Set(lines)
}

func spanOf(run styled.Run, base widgets.Style) widgets.Span {
	fore := cmp.Or(fyne.ThemeColorName(run.Fore), look.TerminalInk)
	back := fyne.ThemeColorName(run.Back)
	if run.Inverse {
		fore, back = cmp.Or(back, look.Terminal), fore
	}
	if run.Dim {
		fore += "b0"
	}
	return widgets.Span{Text: lookalikes.Replace(widgets.Printable(run.Text)), Style: base.In(fore), Wash: back, Underline: run.Underline}
}
