package pi

import (
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// readMenu reads the list in which pi asks for trust, and in which its extensions ask whatever they do.
func readMenu(s agent.Screen) agent.Menu {
	highlighted, sign := s.LastWith(len(s.Rows)-1, " → ")
	if sign == "" || !strings.Contains(strings.Join(s.Rows[highlighted:], " "), "navigate  enter select") {
		return agent.Menu{}
	}
	return agent.ReadUnnumbered(s, highlighted, "→", func(first int) int { return agent.Above(s.Rows, first, isEdge) })
}
