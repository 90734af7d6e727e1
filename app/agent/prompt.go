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
	// Covered is true if the box is there, and the keys go to a dialog above it.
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
	dialog = FindDialog(screen.Text())
	if dialog == "" && prompt.Covered {
		dialog = "a dialog above its prompt"
	}
	return prompt, dialog
}

// block returns the first and the last of the rows around the cursor for which inside holds.
func (s Screen) block(inside func(row string) bool) (first, last int) {
	first, last = s.Row, s.Row
	for first > 0 && inside(s.Rows[first-1]) {
		first--
	}
	for last+1 < len(s.Rows) && inside(s.Rows[last+1]) {
		last++
	}
	return first, last
}

// draft returns what is typed in some rows, the first of which begins with the prompt's sign.
func (s Screen) draft(first, last int, sign string) string {
	text := strings.Join(s.Typed[first:last+1], " ")
	return strings.Join(strings.Fields(strings.Replace(text, sign, "", 1)), " ")
}

func isRule(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "──") }

func isIndented(row string) bool { return row == "" || strings.HasPrefix(row, "  ") }

// signRow returns the row, at the cursor or above it, that begins with one of some signs, and that sign.
// The rows after it must be its continuation.
func (s Screen) signRow(margin string, signs ...string) (row int, sign string) {
	for row = s.Row; row >= 0; row-- {
		for _, sign := range signs {
			if strings.HasPrefix(s.Rows[row], margin+sign) {
				return row, sign
			}
		}
		if !isIndented(s.Rows[row]) {
			break
		}
	}
	return 0, ""
}

// readClaudePrompt finds the rows between two rules, with the cursor in them. In shell mode the sign is "!", and is itself a draft.
func readClaudePrompt(s Screen) Prompt {
	first, sign := s.signRow("", "❯", "!")
	_, last := s.block(isIndented)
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
		return Prompt{Open: true, Draft: "a side conversation"}
	}
	first, sign := s.signRow("", "›", "!")
	if sign == "" {
		return Prompt{}
	}
	// Under the box stands a rule or an empty row, and then the footer.
	_, last := s.block(func(row string) bool { return row != "" && isIndented(row) })
	text, _, _ := strings.Cut(s.draft(first, last, "›"), "│")
	return Prompt{Open: true, Draft: withoutSuggestion(strings.TrimSpace(text), "Ask Codex to")}
}

// readGeminiPrompt knows Gemini's suggestion by its words, since that is grey and not dim. The sign "*" is that of its YOLO mode.
func readGeminiPrompt(s Screen) Prompt {
	first, sign := s.signRow(" ", "> ", "* ", "! ")
	if sign == "" {
		return Prompt{}
	}
	_, last := s.block(func(row string) bool { return strings.TrimSpace(row) != "" && isIndented(row) })
	if sign == "! " {
		return Prompt{Open: true, Draft: "shell mode"}
	}
	return Prompt{Open: true, Draft: withoutSuggestion(s.draft(first, last, sign), "Type your message", "Press 'Esc' for", "Press 'i' for")}
}

// readOpencodePrompt finds the bar whose last row names the mode and the model, and under which the box is closed.
func readOpencodePrompt(s Screen) Prompt {
	inBox := func(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "┃") }
	first, last := s.block(inBox)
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
