package claude

import (
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
)

// deafFor is a little more than the time in which Claude takes a key for one that was meant for its prompt.
const deafFor = 250 * time.Millisecond

var asksToEdit = pattern.Lazy(`^Do you want to (create|make this edit to|overwrite) `)

// readClaudeMenu reads the dialog under the last rule that begins at the screen's edge.
func readClaudeMenu(s agent.Screen) agent.Menu {
	top := func(first int) int {
		return agent.Above(s.Rows, first, func(row string) bool { return strings.HasPrefix(row, "──") || strings.HasPrefix(row, "▔▔") })
	}
	menu := agent.ReadList(s.Rows, top)
	if !menu.Found() {
		menu = readUnnumbered(s, top)
	}
	menu.Deaf = deafFor
	menu.Edits = asksToEdit().MatchString(menu.Ending())
	if menu.TakesSeveral("Type something") {
		menu.Add("Next", "Right")
	}
	menu.TakeField("Type something", "Tell Claude what to change")
	return menu
}

// readUnnumbered reads a list with no numbers, as that for trust is.
func readUnnumbered(s agent.Screen, top func(first int) int) (menu agent.Menu) {
	rows := agent.Unframed(s.Rows)
	highlighted, sign := s.LastWith(len(rows)-1, " ❯ ")
	if sign == "" || !slices.ContainsFunc(rows[highlighted:], func(row string) bool { return strings.Contains(row, "enter to confirm") }) {
		return menu
	}
	return agent.ReadUnnumbered(s, highlighted, "❯", top)
}
