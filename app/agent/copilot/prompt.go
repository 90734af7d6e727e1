package copilot

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// readPrompt finds the rows between two rules. In shell mode the sign is "!", and is itself a draft.
// The cursor says nothing, since Copilot does not always put it back after drawing.
func readPrompt(s agent.Screen) agent.Prompt {
	if !strings.Contains(s.Text(), "──") && !strings.Contains(s.Text(), " · ") {
		return agent.Prompt{Loading: true}
	}
	inSidebar := strings.Contains(strings.Join(agent.LastLines(s.Text(), 1), ""), "→ focus timeline")
	s = withoutSidebar(s)
	first, sign := s.LastWith(len(s.Rows)-1, "❯ ", "! ")
	last := s.Extent(first, agent.IsIndented)
	if inSidebar || sign == "" || first < 2 || last+1 == len(s.Rows) {
		return agent.Prompt{Covered: true}
	}
	// The same box takes an answer in words, and then stands right under the rule of its question.
	if !agent.IsRule(s.Rows[first-1]) || !agent.IsRule(s.Rows[last+1]) || agent.IsRule(s.Rows[first-2]) {
		return agent.Prompt{Covered: true}
	}
	return agent.Prompt{Open: true, Draft: s.Draft(first, last, "❯")}
}

// withoutSidebar takes the list of conversations from the left of the rows, if that is open.
func withoutSidebar(s agent.Screen) agent.Screen {
	if !strings.Contains(s.Text(), " │──") {
		return s
	}
	beside := func(rows []string) []string {
		rows = slices.Clone(rows)
		for i := range rows {
			_, rows[i], _ = strings.Cut(rows[i], "│")
		}
		return rows
	}
	s.Rows = beside(s.Rows)
	s.Typed = beside(s.Typed)
	return s
}
