package pane

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	turnGap, foldIndent = 14, 18
	// manyCalls is the number of calls in a row from which they are folded into one line.
	manyCalls   = 4
	earlierFold = "earlier"
	// stepLength is how much text each step that was asked for may bring, since typesetting is what selecting a builder costs.
	stepLength = 800
)

// conversation is the end of a builder's, as far as it has been read.
type conversation struct {
	recent inspect.Recent
	// said has the lines of each step that is a message.
	said [][]widgets.Line
	// most is how many steps are asked for, and extended is true until more have come at the user's wish.
	most int
	// cut is true where long messages have left no room for all the steps that were read.
	cut      bool
	extended bool
	// open has the folds that the user has opened. allOpen turns each one the other way.
	open    map[string]bool
	allOpen bool
}

// latestOf returns the last steps that fit into a page of some size, and at least one.
func latestOf(steps []inspect.Step, most int) []inspect.Step {
	room := most * stepLength
	for i, step := range slices.Backward(steps) {
		if step.Role != "tool" {
			room -= len(step.Text)
		}
		if room < 0 && most < inspect.MostSteps {
			return steps[i:]
		}
	}
	return steps
}

func (t *tabs) prepareSteps(recent inspect.Recent, most int) func() {
	read := len(recent.Steps)
	recent.Steps = latestOf(recent.Steps, most)
	said := make([][]widgets.Line, len(recent.Steps))
	for i, step := range recent.Steps {
		switch step.Role {
		case "user":
			said[i] = widgets.Boxed(widgets.Paragraphs(strings.TrimSpace(step.Text), widgets.Body), look.OwnWords, 0)
		case "assistant":
			said[i] = widgets.Markdown(step.Text)
		}
		widgets.Spaced(turnGap, said[i]...)
	}
	return func() {
		c := &t.conversation
		c.recent = recent
		c.said = said
		c.cut = len(said) < read
		t.page.OnFold = t.fold
		if c.extended {
			c.extended = false
			t.page.Prepend(c.lines(t.pane.builder))
		} else {
			t.page.Set(c.lines(t.pane.builder))
		}
	}
}

func (t *tabs) fold(name string) {
	c := &t.conversation
	switch name {
	case earlierFold:
		c.most = min(5*c.most, inspect.MostSteps)
		c.extended = true
		t.read()
		return
	case "":
		// Enter stands for the click that the keyboard cannot aim.
		if t.page.Scroll.Offset.Y == 0 && c.canExtend() {
			t.fold(earlierFold)
			return
		}
		c.allOpen = !c.allOpen
		clear(c.open)
	default:
		c.open[name] = !c.open[name]
	}
	t.page.Hold(func() { t.page.Set(c.lines(t.pane.builder)) })
}

func (c *conversation) isOpen(fold string) bool { return c.open[fold] != c.allOpen }

func (c *conversation) canExtend() bool {
	return c.cut || c.recent.More && len(c.recent.Steps) >= c.most && c.most < inspect.MostSteps
}

func (c *conversation) lines(b builder.Builder) (lines []widgets.Line) {
	steps := c.recent.Steps
	switch {
	case c.canExtend():
		earlier := widgets.Paragraph("Show earlier", widgets.Body.In(theme.ColorNameHyperlink))
		earlier.Fold = earlierFold
		lines = append(lines, earlier)
	case c.recent.More:
		lines = append(lines, widgets.Paragraph("The whole conversation is printed by: muster log "+b.ID, widgets.Quiet))
	case len(steps) == 0:
		lines = append(lines, widgets.Paragraph("Nothing has been said yet.", widgets.Quiet))
	}
	for i := 0; i < len(steps); {
		calls := slices.IndexFunc(steps[i:], func(step inspect.Step) bool { return step.Role != "tool" })
		if calls < 0 {
			calls = len(steps) - i
		}
		if calls == 0 {
			lines = append(lines, c.said[i]...)
		} else {
			lines = append(lines, widgets.Spaced(turnGap/2, c.callLines(steps[i:i+calls])...)...)
		}
		i += max(1, calls)
	}
	return widgets.Spaced(4, lines...)
}

// callLines folds a long run of calls into one line, but for its last, which may be under way.
func (c *conversation) callLines(calls []inspect.Step) (lines []widgets.Line) {
	if fold := "from " + calls[0].ID; len(calls) >= manyCalls {
		earlier := len(calls) - 1
		lines = append(lines,
			widgets.FoldLine(fold, c.isOpen(fold), widgets.Span{Text: builder.Count(earlier, "tool call"), Style: widgets.Caption}))
		if !c.isOpen(fold) {
			calls = calls[earlier:]
		}
	}
	for _, call := range calls {
		fold := "call " + call.ID
		spans := []widgets.Span{{Text: builder.OneLine(call.Tool) + "  ", Style: widgets.Label.In(look.Muted)}}
		if call.Failed {
			spans = append(spans, widgets.Span{Text: "failed  ", Style: widgets.Caption.In(theme.ColorNameError)})
		}
		spans = append(spans, widgets.Span{Text: builder.OneLine(builder.Shorten(call.Text, 200)), Style: widgets.Code.In(look.Muted)})
		lines = append(lines, widgets.FoldLine(fold, c.isOpen(fold), spans...))
		if c.isOpen(fold) {
			lines = append(lines, widgets.Spaced(3, widgets.Boxed(callDetails(call), look.CodeGround, foldIndent)...)...)
		}
	}
	return lines
}

func callDetails(call inspect.Step) []widgets.Line {
	lines := slices.Concat(widgets.PlainLines(call.Text), widgets.ChangeLines(call.Change))
	if call.Pending {
		call.Output = "(no result yet)"
	}
	for line := range strings.Lines(strings.TrimSpace(call.Output)) {
		lines = append(lines, widgets.CodeLine(line, look.Muted))
	}
	return lines
}
