package claude

import "github.com/muster-app/muster/app/agent"

// readClaudePrompt finds the rows between two rules. In shell mode the sign is "!", and is itself a draft.
func readClaudePrompt(s agent.Screen) agent.Prompt {
	first, sign := s.LastWith(len(s.Rows)-1, "❯ ", "! ")
	last := s.Extent(first, agent.IsIndented)
	if sign == "" || first == 0 || !agent.IsRule(s.Rows[first-1]) || last+1 == len(s.Rows) || !agent.IsRule(s.Rows[last+1]) {
		return agent.Prompt{}
	}
	return agent.Prompt{Open: true, Draft: agent.WithoutSuggestion(s.Draft(first, last, "❯"), `Try "`)}
}
