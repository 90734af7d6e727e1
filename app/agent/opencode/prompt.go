package opencode

import (
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// readOpencodePrompt finds the bar whose last row names the mode and the model, and under which the box is closed.
func readOpencodePrompt(s agent.Screen) agent.Prompt {
	inBox := func(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "┃") }
	first := s.Row
	last := s.Extent(s.Row, inBox)
	for first > 0 && inBox(s.Rows[first-1]) {
		first--
	}
	if !s.Cursor || !inBox(s.Rows[s.Row]) || last+1 == len(s.Rows) || !strings.HasPrefix(strings.TrimSpace(s.Rows[last+1]), "╹") {
		return agent.Prompt{Covered: s.Cursor && strings.Contains(s.Text(), "╹")}
	}
	// In a wide terminal, a sidebar stands to the right of the box.
	width := len([]rune(strings.TrimRightFunc(s.Rows[last+1], func(r rune) bool { return r != '▀' && r != '╹' })))
	if !strings.Contains(s.Rows[last+1], "▀") {
		width = len([]rune(s.Rows[last]))
	}
	var words []string
	for _, row := range s.Rows[first:last] {
		cells := []rune(row)
		words = append(words, strings.Fields(strings.Replace(string(cells[:min(len(cells), width)]), "┃", "", 1))...)
	}
	return agent.Prompt{Open: true, Draft: agent.WithoutSuggestion(strings.Join(words, " "), "Ask anything")}
}
