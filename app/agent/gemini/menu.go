package gemini

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// readGeminiMenu reads the last box, which may hold others.
func readGeminiMenu(s agent.Screen) agent.Menu {
	top := agent.Above(s.Rows, len(s.Rows), func(row string) bool { return strings.HasPrefix(row, "╭") || strings.HasPrefix(row, " ╭") })
	box := s.Rows[top:]
	menu := agent.ReadList(box, func(int) int { return 0 })
	if !menu.Found() {
		return readListless(agent.Paragraphs(agent.Unframed(box)))
	}
	menu.Edits = strings.HasPrefix(menu.Ending(), "Apply this change?")
	if menu.TakesSeveral("Enter a custom value") && strings.Contains(menu.Footer, "switch questions") {
		menu.Add("Next", "Right")
	}
	menu.TakeField("Enter a custom value", "Type your feedback")
	return menu
}

// readListless reads a question that takes only a text, and the review of several answers.
func readListless(words []string) (menu agent.Menu) {
	footer := slices.IndexFunc(words, func(line string) bool { return strings.HasPrefix(line, "Enter to submit") })
	if footer < 0 {
		return menu
	}
	menu.Words = agent.Paragraphs(words[:footer])
	if field := slices.Index(menu.Words, "> Enter your response"); field >= 0 {
		menu.Words = agent.Paragraphs(menu.Words[:field])
		menu.Field = &agent.Option{}
	} else if menu.Says("Review your answers") {
		menu.Add("Submit answers", "Enter")
	}
	return menu
}
