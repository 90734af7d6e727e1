package agent

import (
	"slices"
	"strings"
)

// Prompt is the box in which the user types to an agent.
type Prompt struct {
	// Open is true if keys go there. An agent at a dialog takes the box away, or the cursor out of it.
	Open bool
	// Draft is what stands in it.
	Draft string
	// Covered is true if the keys are known to go elsewhere, as to a list or a side conversation.
	Covered bool
	// Loading is true while an agent that has said that it is up has drawn neither its prompt nor a dialog.
	Loading bool
}

// ReadScreen returns an agent's prompt, and the line that shows it to be at a dialog, if it is.
// What the agent or the user has written may read like a dialog, and is none while the prompt is open.
func ReadScreen(agent Agent, screen Screen) (prompt Prompt, dialog string) {
	if read := agent.Traits().ReadPrompt; read != nil && screen.Row < len(screen.Rows) {
		prompt = read(screen)
	}
	if prompt.Open {
		return prompt, ""
	}
	if agent.Traits().ReadPrompt != nil {
		dialog = findChoice(screen.Text())
	}
	if dialog == "" {
		dialog = FindDialog(screen.Text())
	}
	if dialog == "" && prompt.Covered {
		dialog = "something other than its prompt has the keyboard"
	}
	return prompt, dialog
}

// Extent returns the last of the rows after one for which inside holds.
func (s Screen) Extent(row int, inside func(row string) bool) int {
	for row+1 < len(s.Rows) && inside(s.Rows[row+1]) {
		row++
	}
	return row
}

// LastWith returns the last row, up to one, that begins with one of some signs, and that sign.
func (s Screen) LastWith(upTo int, signs ...string) (row int, sign string) {
	for row = upTo; row >= 0; row-- {
		for _, sign := range signs {
			if strings.HasPrefix(s.Rows[row]+" ", sign) {
				return row, sign
			}
		}
	}
	return 0, ""
}

// Draft returns what is typed in some rows, the first of which begins with the prompt's sign.
func (s Screen) Draft(first, last int, sign string) string {
	text := strings.Join(s.Typed[first:last+1], " ")
	return strings.Join(strings.Fields(strings.Replace(text, sign, "", 1)), " ")
}

// IsRule reports whether a row is a horizontal line.
func IsRule(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "──") }

// IsIndented reports whether a row may go on from the one above it.
func IsIndented(row string) bool { return row == "" || strings.HasPrefix(row, "  ") }

// WithoutSuggestion returns a draft, or "" if it is only one of the agent's own suggestions.
func WithoutSuggestion(text string, suggestions ...string) string {
	if slices.ContainsFunc(suggestions, func(start string) bool { return strings.HasPrefix(text, start) }) {
		return ""
	}
	return text
}
