package copilot

import (
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
)

var (
	asksToEdit = pattern.Lazy(`^Do you want to (create|edit|update|overwrite|delete) `)
	option     = pattern.Lazy(`^ *(❯ +)?\d+\. `)
	// byEscape matches the end of the option that Esc chooses.
	byEscape = pattern.Lazy(`(, and tell Copilot what to do differently)? \(Esc( to stop)?\)$`)
)

// readMenu reads the framed dialog in which Copilot asks for trust or permission, or else the form in which it asks a question.
func readMenu(s agent.Screen) agent.Menu {
	s = withoutSidebar(s)
	if strings.Contains(s.Text(), "↑/↓ select · enter accept") {
		return readQuestion(s)
	}
	if !slices.ContainsFunc(s.Rows, func(row string) bool { return strings.HasPrefix(row, "╰") }) {
		return agent.Menu{}
	}
	top := agent.Above(s.Rows, len(s.Rows), func(row string) bool { return strings.HasPrefix(row, "╭") })
	// The top of a long one goes under the row of tabs.
	menu := agent.ReadList(unwrapped(s.Rows), func(first int) int { return min(max(top, 1), first) })
	menu.Scrolls = top == 0
	menu.Edits = asksToEdit().MatchString(menu.Ending())
	for i, one := range menu.Options {
		// At a permission that option is a field, in which Enter alone does nothing.
		if byEscape().MatchString(one.Label) {
			menu.Options[i].Label = byEscape().ReplaceAllString(one.Label, "")
			menu.Options[i].Keys = []string{"Escape"}
		}
	}
	menu.TakeField("Suggest changes")
	return menu
}

// unwrapped returns the rows with each option of the dialog on one. Copilot goes on under an option's number, not under its label.
func unwrapped(screen []string) []string {
	rows := agent.Unframed(screen)
	end := agent.Above(rows, len(rows), option().MatchString)
	first := agent.Above(rows, end, func(row string) bool { return row == "" })
	for end < len(rows) && rows[end] != "" {
		end++
	}
	for i := end - 1; i > first; i-- {
		if !option().MatchString(rows[i]) && slices.ContainsFunc(rows[first:i], option().MatchString) {
			rows[i-1] += " " + strings.TrimSpace(rows[i])
			rows[i] = ""
		}
	}
	return rows
}

// readQuestion reads a form's list of choices. The last of them leads to a box beneath the form.
func readQuestion(s agent.Screen) agent.Menu {
	highlighted, sign := s.LastWith(len(s.Rows)-1, " ❯ ")
	top := agent.Above(s.Rows, len(s.Rows), func(row string) bool { return strings.HasPrefix(row, " Copilot needs information") })
	if sign == "" || top == 0 || highlighted < top {
		return agent.Menu{}
	}
	menu := agent.ReadUnnumbered(s, highlighted, "❯", func(int) int { return top })
	menu.TakeField("Other (type your answer")
	return menu
}
