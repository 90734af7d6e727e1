package codex

import (
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// readCodexPrompt goes by the cursor, which Codex hides in its lists. Beside a side conversation the prompt stands in a second column.
func readCodexPrompt(s agent.Screen) agent.Prompt {
	// The box for a note to an answer has the cursor too.
	if !s.Cursor || strings.Contains(strings.Join(s.Rows[s.Row:], ""), "tab or esc to clear notes") {
		return agent.Prompt{}
	}
	if left, _, twoColumns := strings.Cut(s.Rows[s.Row], "│›"); twoColumns && !strings.HasPrefix(left, "›") {
		return agent.Prompt{Covered: true}
	}
	first, sign := s.LastWith(s.Row, "› ", "! ")
	if sign == "" || s.Extent(first, agent.IsIndented) < s.Row {
		return agent.Prompt{}
	}
	// Under the box stands a rule or an empty row, and then the footer.
	last := s.Extent(s.Row, func(row string) bool { return row != "" && agent.IsIndented(row) })
	text, _, _ := strings.Cut(s.Draft(first, last, "›"), "│")
	return agent.Prompt{Open: true, Draft: agent.WithoutSuggestion(strings.TrimSpace(text), "Ask Codex to")}
}
