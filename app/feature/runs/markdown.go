package runs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
)

// Whole is a run with its details.
type Whole struct {
	builder.Run
	Details
}

// Word is the run's own word, and for a proposal what has become of it.
func Word(run builder.Run) string {
	switch {
	case run.Mode == builder.Propose && run.Applied:
		return run.Word() + ", applied"
	case run.Pending:
		return run.Word() + ", kept"
	}
	return run.Word()
}

// Facts are the run's figures, in a line.
func Facts(run builder.Run) string {
	facts := []string{
		run.Agent, string(run.Mode), run.StartedAt.Local().Format("Jan 2 15:04"), run.Duration(), builder.Count(run.Steps, "step"),
		run.Patch.String(),
	}
	return strings.TrimSuffix(strings.Join(facts, " · "), " · ")
}

// Markdown is the run as a page, with its latest steps. Only the summary is the agent's own Markdown: all else stays text.
func (w Whole) Markdown(mostSteps int) string {
	var page strings.Builder
	section := func(title string, paragraphs ...string) {
		paragraphs = slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" })
		if len(paragraphs) > 0 {
			page.WriteString(title + strings.Join(paragraphs, "\n\n") + "\n\n")
		}
	}
	status := "**" + string(w.Status) + "**"
	if w.Word() != string(w.Status) {
		status += " (" + w.Word() + ")"
	}
	section("", status+" · "+Facts(w.Run), code(w.Folder()))
	if warning := w.Warning(); warning != "" {
		section("", "**"+warning+"**")
	}
	if w.NoPatch != "" {
		section("", "Its patch is not stored: "+builder.OneLine(w.NoPatch)+".")
	}
	if w.Kept != "" {
		section("", "What it has made outside a patch, such as files that git ignores, stays here until you discard the run:", code(w.Kept))
	}
	section("## Goal\n\n", block(w.Goal))
	var errs, steps []string
	for _, text := range w.Errors {
		errs = append(errs, block(text))
	}
	section("## Errors\n\n", errs...)
	section("## Usage\n\n", w.Cost())
	shown := w.Log[max(0, len(w.Log)-mostSteps):]
	for _, step := range shown {
		steps = append(steps, builder.OneLine(step.String()))
	}
	// A fence that the summary leaves open must not take in what follows.
	summary := w.Summary
	if strings.Count("\n"+summary, "\n```")%2 == 1 {
		summary += "\n```"
	}
	section("## Summary\n\n", summary)
	if earlier := w.Steps - len(shown); earlier > 0 {
		steps = slices.Insert(steps, 0, "("+builder.Count(earlier, "earlier step")+")")
	}
	if len(shown) > 0 {
		section("## Steps\n\n", block(strings.Join(steps, "\n")))
	}
	return strings.TrimSpace(page.String())
}

// Cost words what the run has used, as far as its agent says.
func (w Whole) Cost() string {
	if w.Usage == (headless.Usage{}) {
		return ""
	}
	text := fmt.Sprintf("%s tokens in, %s out", humanize.Comma(w.Usage.InputTokens), humanize.Comma(w.Usage.OutputTokens))
	if w.Usage.CostUSD > 0 {
		text += fmt.Sprintf(", $%.4f", w.Usage.CostUSD)
	}
	return text
}

// fenceFor returns more backticks than a text has in a row, and at least some.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence
}

func code(text string) string {
	text = builder.OneLine(text)
	if fence := fenceFor(text, 1); len(fence) > 1 {
		return fence + " " + text + " " + fence
	}
	return "`" + text + "`"
}

func block(text string) string {
	fence := fenceFor(text, 3)
	return fence + "\n" + strings.TrimSpace(text) + "\n" + fence
}
