package gemini

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// readGeminiPrompt tells the prompt from an earlier message, which looks the same, by the rule above it. Gemini's
// suggestion is grey and not dim, and so is known by its words. The sign "*" is that of its YOLO mode.
func readGeminiPrompt(s agent.Screen) agent.Prompt {
	const ruleWithin = 4
	first, sign := s.LastWith(len(s.Rows)-1, " > ", " * ", " ! ")
	if sign == "" || !slices.ContainsFunc(s.Rows[max(0, first-ruleWithin):first], agent.IsRule) {
		return agent.Prompt{Covered: strings.Contains(s.Text(), "Navigate: ↑/↓")}
	}
	if sign == " ! " {
		return agent.Prompt{Open: true, Draft: "!"}
	}
	last := s.Extent(first, agent.IsIndented)
	text := s.Draft(first, last, strings.TrimSpace(sign))
	return agent.Prompt{Open: true, Draft: agent.WithoutSuggestion(text, "Type your message", "Press 'Esc' for", "Press 'i' for")}
}
