package codex

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
)

// heading matches the first line of a dialog, which has no frame.
var heading = pattern.Lazy(`^  (Would you like|Do you want|Allow |Question \d)`)

// readCodexMenu takes the first heading after the conversation, whose marks stand at the edge. A later one may be a command's own text.
func readCodexMenu(s agent.Screen) agent.Menu {
	menu := agent.ReadList(s.Rows, func(first int) int {
		top := agent.Above(s.Rows, first, func(row string) bool { return !agent.IsIndented(row) })
		return top + max(0, slices.IndexFunc(s.Rows[top:first], heading().MatchString))
	})
	menu.Edits = len(menu.Words) > 0 && strings.HasPrefix(menu.Words[0], "Would you like to make the following edits")
	// A text is a note to the last option, in a box that Tab opens.
	menu.TakeField("None of the above")
	switch {
	case menu.Field == nil:
	case !strings.Contains(menu.Footer, "to clear notes"):
		menu.Field.Keys = append(menu.Field.Keys, "Tab")
	case len(menu.Field.Keys) > 0 || !strings.HasPrefix(menu.Footer, "› Add notes"):
		return agent.Menu{} // the user is writing one
	}
	return menu
}
