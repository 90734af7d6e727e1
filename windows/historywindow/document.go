package historywindow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent/headless"

	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// outcomeOf says in the user's words what has come of a run.
func outcomeOf(run builder.Run) string {
	switch {
	case run.Mode == builder.Propose && run.Applied:
		return "Patch applied"
	case run.Pending:
		return "Patch to review"
	case run.Status == builder.RunRunning, run.Outcome == "":
		return widgets.Sentence(string(run.Status))
	case run.Outcome == builder.Applied && run.Mode == builder.Write:
		return "Changed your files"
	}
	return cmp.Or(map[builder.Outcome]string{
		builder.Proposed: "Proposed a patch", builder.RolledBack: "Rolled back", builder.ValidationFailed: "Failed its validation",
		builder.AutoRolledBack: "Failed, and was rolled back", builder.NoProvider: "Had no model to ask",
	}[run.Outcome], widgets.Sentence(string(run.Outcome)))
}

func started(run builder.Run) string { return run.StartedAt.Local().Format("Jan 2 15:04") }

// durationOf counts on for a run that is running, whose record has only the time of its last step.
func durationOf(run builder.Run) string {
	if run.Status == builder.RunRunning {
		return time.Since(run.StartedAt).Truncate(time.Second).String()
	}
	return run.Duration()
}

// document sets a run as a page. Only its summary is the agent's own Markdown. all are the runs among which its patch's uses are.
func document(whole runs.Whole, stepsOpen bool, all []builder.Run) []widgets.Line {
	const titleLength = 120
	goal := strings.TrimSpace(whole.Goal)
	first, _, _ := strings.Cut(goal, "\n")
	title := builder.Shorten(first, titleLength)
	facts := []string{whole.Agent, started(whole.Run), durationOf(whole.Run), whole.Patch.String(), whole.Cost(),
		widgets.HomePath(whole.Folder())}
	lines := []widgets.Line{
		widgets.Paragraph(title, widgets.Style{Bold: true, Points: 18}),
		{Mark: marks[whole.Status], Indent: widgets.MarkSize + 4, Above: 2, Spans: []widgets.Span{
			{Text: outcomeOf(whole.Run), Style: widgets.Label.In(marks[whole.Status].WordColor())},
			{Text: " · " + strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · "),
				Style: widgets.Caption},
		}},
	}
	add := func(more ...widgets.Line) { lines = append(lines, widgets.Spaced(12, more...)...) }
	if title != goal {
		add(widgets.Boxed(widgets.Paragraphs(goal, widgets.Body), look.OwnWords, 0)...)
	}
	for _, note := range notesOn(whole) {
		add(widgets.Paragraph(note, widgets.Strong))
	}
	for _, text := range whole.Errors {
		add(widgets.Boxed(widgets.PlainLines(strings.TrimSpace(text)), look.Deleted, 0)...)
	}
	add(widgets.Markdown(whole.Summary)...)
	var uses []widgets.Line
	for _, use := range slices.Backward(all) {
		if use.Of == whole.ID {
			line := widgets.Paragraph(outcomeOf(use)+" · "+started(use), widgets.Body)
			line.Mark = marks[use.Status]
			line.Indent = widgets.MarkSize + 4
			uses = append(uses, line)
		}
	}
	add(uses...)
	if len(whole.Log) > 0 {
		add(widgets.FoldLine("steps", stepsOpen, widgets.Span{Text: builder.Count(whole.Steps, "step"), Style: widgets.Quiet}))
	}
	if stepsOpen {
		lines = append(lines, widgets.Spaced(4, widgets.Boxed(stepLines(whole), look.CodeGround, 0)...)...)
	}
	return lines
}

func notesOn(whole runs.Whole) (notes []string) {
	if warning := whole.Warning(); warning != "" {
		notes = append(notes, warning)
	}
	if whole.NoPatch != "" {
		notes = append(notes, "Its patch is not stored: "+builder.OneLine(whole.NoPatch)+".")
	}
	if kept := whole.KeptNote(); kept != "" {
		notes = append(notes, widgets.Sentence(kept)+".")
	}
	return notes
}

// stepLines gives steps of one kind in a row one line.
func stepLines(whole runs.Whole) (lines []widgets.Line) {
	if earlier := whole.Steps - len(whole.Log); earlier > 0 {
		lines = append(lines, widgets.CodeLine("("+builder.Count(earlier, "earlier step")+")", look.Muted))
	}
	for steps := whole.Log; len(steps) > 0; {
		step := steps[0]
		alike := func(other headless.Step) bool {
			return other.Action == step.Action && !other.Failed && other.Command == ""
		}
		count := 1
		for ; alike(step) && count < len(steps) && alike(steps[count]); count++ {
			step.Path += ", " + steps[count].Path
		}
		if count > 1 {
			step.Action += " ×" + strconv.Itoa(count)
		}
		line := widgets.CodeLine(step.String(), "")
		if step.Failed {
			line = widgets.CodeLine(step.String(), theme.ColorNameError)
		}
		lines = append(lines, line)
		steps = steps[count:]
	}
	return lines
}
