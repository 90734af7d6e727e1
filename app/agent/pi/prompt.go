package pi

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/styled"
)

// isEdge reports whether a row is a rule of pi's editor or of a dialog. One in a message is indented.
func isEdge(row string) bool { return strings.HasPrefix(row, "──") }

// readPrompt finds the cursor between two rules. A dialog stands between the same two, and pi's editor has no sign of its own.
func readPrompt(s agent.Screen) agent.Prompt {
	first := agent.Above(s.Rows, s.Row, isEdge)
	last := s.Extent(s.Row, func(row string) bool { return !isEdge(row) })
	framed := first > 0 && last+1 < len(s.Rows) && !isEdge(s.Rows[s.Row])
	// pi draws the cursor itself, unless the user has asked for the terminal's.
	hasCursor := s.Cursor || slices.ContainsFunc(s.Runs[s.Row], func(run styled.Run) bool { return run.Inverse })
	// A list has a field to search in above its entries, and an extension's own editor has its keys beneath it.
	searches := strings.HasPrefix(s.Rows[s.Row], ">") && s.Row < last
	if !framed || !hasCursor || searches || strings.Contains(strings.Join(s.Rows[last+1:], " "), "ctrl+c cancel") {
		return agent.Prompt{Covered: slices.ContainsFunc(s.Rows, isEdge)}
	}
	return agent.Prompt{Open: true, Draft: s.Draft(first, last, "")}
}
