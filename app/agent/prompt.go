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

// extent returns the last of the rows after one for which inside holds.
func (s Screen) extent(row int, inside func(row string) bool) int {
	for row+1 < len(s.Rows) && inside(s.Rows[row+1]) {
		row++
	}
	return row
}

// lastWith returns the last row, up to one, that begins with one of some signs, and that sign.
func (s Screen) lastWith(upTo int, signs ...string) (row int, sign string) {
	for row = upTo; row >= 0; row-- {
		for _, sign := range signs {
			if strings.HasPrefix(s.Rows[row]+" ", sign) {
				return row, sign
			}
		}
	}
	return 0, ""
}

// draft returns what is typed in some rows, the first of which begins with the prompt's sign.
func (s Screen) draft(first, last int, sign string) string {
	text := strings.Join(s.Typed[first:last+1], " ")
	return strings.Join(strings.Fields(strings.Replace(text, sign, "", 1)), " ")
}

func isRule(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "──") }

func isIndented(row string) bool { return row == "" || strings.HasPrefix(row, "  ") }

// readClaudePrompt finds the rows between two rules. In shell mode the sign is "!", and is itself a draft.
func readClaudePrompt(s Screen) Prompt {
	first, sign := s.lastWith(len(s.Rows)-1, "❯ ", "! ")
	last := s.extent(first, isIndented)
	if sign == "" || first == 0 || !isRule(s.Rows[first-1]) || last+1 == len(s.Rows) || !isRule(s.Rows[last+1]) {
		return Prompt{}
	}
	return Prompt{Open: true, Draft: withoutSuggestion(s.draft(first, last, "❯"), `Try "`)}
}

// readCodexPrompt goes by the cursor, which Codex hides in its lists. Beside a side conversation the prompt stands in a second column.
func readCodexPrompt(s Screen) Prompt {
	if !s.Cursor {
		return Prompt{}
	}
	if left, _, twoColumns := strings.Cut(s.Rows[s.Row], "│›"); twoColumns && !strings.HasPrefix(left, "›") {
		return Prompt{Covered: true}
	}
	first, sign := s.lastWith(s.Row, "› ", "! ")
	if sign == "" || s.extent(first, isIndented) < s.Row {
		return Prompt{}
	}
	// Under the box stands a rule or an empty row, and then the footer.
	last := s.extent(s.Row, func(row string) bool { return row != "" && isIndented(row) })
	text, _, _ := strings.Cut(s.draft(first, last, "›"), "│")
	return Prompt{Open: true, Draft: withoutSuggestion(strings.TrimSpace(text), "Ask Codex to")}
}

// readGeminiPrompt tells the prompt from an earlier message, which looks the same, by the rule above it. Gemini's
// suggestion is grey and not dim, and so is known by its words. The sign "*" is that of its YOLO mode.
func readGeminiPrompt(s Screen) Prompt {
	const ruleWithin = 4
	first, sign := s.lastWith(len(s.Rows)-1, " > ", " * ", " ! ")
	if sign == "" || !slices.ContainsFunc(s.Rows[max(0, first-ruleWithin):first], isRule) {
		return Prompt{Covered: strings.Contains(s.Text(), "Navigate: ↑/↓")}
	}
	if sign == " ! " {
		return Prompt{Open: true, Draft: "!"}
	}
	last := s.extent(first, isIndented)
	text := s.draft(first, last, strings.TrimSpace(sign))
	return Prompt{Open: true, Draft: withoutSuggestion(text, "Type your message", "Press 'Esc' for", "Press 'i' for")}
}

// readOpencodePrompt finds the bar whose last row names the mode and the model, and under which the box is closed.
func readOpencodePrompt(s Screen) Prompt {
	inBox := func(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "┃") }
	first, last := s.Row, s.extent(s.Row, inBox)
	for first > 0 && inBox(s.Rows[first-1]) {
		first--
	}
	if !s.Cursor || !inBox(s.Rows[s.Row]) || last+1 == len(s.Rows) || !strings.HasPrefix(strings.TrimSpace(s.Rows[last+1]), "╹") {
		return Prompt{Covered: s.Cursor && strings.Contains(s.Text(), "╹")}
	}
	// In a wide terminal, a sidebar stands to the right of the box.
	width := len([]rune(strings.TrimRightFunc(s.Rows[last+1], func(r rune) bool { return r != '▀' && r != '╹' })))
	if !strings.Contains(s.Rows[last+1], "▀") {
		width = len([]rune(s.Rows[last]))
	}
	var words []string
	for _, row := range s.Rows[first:last] {
		cells := []rune(row)
		words = append(words, strings.Fields(strings.Replace(string(cells[:min(len(cells), width)]), "┃", "", 1))...)
	}
	return Prompt{Open: true, Draft: withoutSuggestion(strings.Join(words, " "), "Ask anything")}
}

func withoutSuggestion(text string, suggestions ...string) string {
	if slices.ContainsFunc(suggestions, func(start string) bool { return strings.HasPrefix(text, start) }) {
		return ""
	}
	return text
}
