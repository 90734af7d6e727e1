package opencode

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/styled"
)

const ownAnswer = "Type your own answer"

// readOpencodeMenu reads the panel at the foot of the screen. opencode marks what is highlighted by colour alone.
func readOpencodeMenu(s agent.Screen) agent.Menu {
	inPanel := func(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), "┃") }
	end := agent.Above(s.Rows, len(s.Rows), inPanel)
	top := agent.Above(s.Rows, end, func(row string) bool { return !inPanel(row) })
	if top == end {
		return agent.Menu{}
	}
	panel := withoutSidebar(s.Rows[top:end], s.Runs[end-1])
	rows := agent.Unframed(panel)
	if menu := (agent.Menu{Words: agent.Paragraphs(rows)}); menu.Says("△ Permission required", "△ Always allow") {
		return readButtons(rows, s.Runs[top:end])
	}
	return readQuestion(panel)
}

// withoutSidebar cuts rows off where the ground of the panel's last one, which is empty, ends.
func withoutSidebar(rows []string, last []styled.Run) []string {
	const narrowest = 30
	width := 0
	for _, run := range last {
		length := utf8.RuneCountInString(run.Text)
		width += length
		if length < narrowest {
			continue
		}
		cut := slices.Clone(rows)
		for i, row := range cut {
			cells := []rune(row)
			cut[i] = string(cells[:min(len(cells), width)])
		}
		return cut
	}
	return rows
}

// readButtons reads a row of buttons. The highlighted one has another ground than the panel, which the row begins with.
func readButtons(rows []string, runs [][]styled.Run) (menu agent.Menu) {
	for i, row := range slices.Backward(rows) {
		labels := []string{"Allow once", "Allow always", "Reject"}
		if strings.HasPrefix(strings.TrimSpace(row), "Confirm ") {
			labels = []string{"Confirm", "Cancel"}
		}
		if !strings.HasPrefix(strings.Join(strings.Fields(row), " "), strings.Join(labels, " ")) {
			continue
		}
		bar := slices.IndexFunc(runs[i], func(run styled.Run) bool { return strings.Contains(run.Text, "┃") })
		highlighted := slices.IndexFunc(labels, func(label string) bool {
			return slices.ContainsFunc(runs[i][bar+1:], func(run styled.Run) bool {
				return strings.TrimSpace(run.Text) == label && run.Back != runs[i][bar+1].Back
			})
		})
		for n, label := range labels {
			menu.Options = append(menu.Options, agent.Option{Key: strconv.Itoa(n + 1), Label: label})
		}
		if highlighted >= 0 {
			menu.Reach(highlighted, "Left", "Right")
		}
		menu.Words = agent.Paragraphs(rows[:i])
		menu.Scrolls = true
		menu.Edits = len(menu.Words) > 1 && strings.HasPrefix(strings.TrimSpace(menu.Words[1]), "→ Edit ")
		break
	}
	return menu
}

// readQuestion reads a list in which a digit chooses, or the review of several answers.
func readQuestion(panel []string) agent.Menu {
	menu := agent.ReadList(panel, func(int) int { return 0 })
	if !menu.Found() {
		menu.Words = agent.Paragraphs(agent.Unframed(panel))
		if last := len(menu.Words) - 1; menu.Says("Review") && strings.Contains(menu.Words[last], "enter submit") {
			menu.Words = agent.Paragraphs(menu.Words[:last])
			menu.Add("Submit answers", "Enter")
		}
		return menu
	}
	last := menu.Options[len(menu.Options)-1]
	typing := strings.HasSuffix(last.Label, ownAnswer) && last.Detail != ""
	if typing && last.Detail != ownAnswer || !strings.Contains(menu.Footer, "esc dismiss") {
		return agent.Menu{} // the user is writing one, or it is no dialog
	}
	for i, option := range menu.Options {
		if len(option.Key) > 1 {
			continue
		}
		menu.Options[i].Keys = []string{option.Key}
		if typing {
			menu.Options[i].Keys = []string{"Escape", option.Key}
		}
	}
	if menu.TakesSeveral(ownAnswer) {
		menu.Add("Next", "Right")
	}
	menu.TakeField(ownAnswer)
	if menu.Field != nil {
		menu.Field.Keys = []string{last.Key}
		if typing {
			menu.Field.Keys = nil
		}
	}
	return menu
}
