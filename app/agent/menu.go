package agent

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/muster-app/muster/app/base/pattern"
)

// Menu is a dialog on an agent's screen.
type Menu struct {
	// Words are its lines above the options, without their frames, and with an empty one between paragraphs.
	Words   []string
	Options []Option
	// Field, if set, is the option in which the user can type an answer. Its keys lead there, and it has none once it has the focus.
	Field *Option
	// Edits is true where it asks about a change to a file.
	Edits bool
	// Footer is what stands under the options.
	Footer string
	// Scrolls is true where it may show only a part of its text, and not say so.
	Scrolls bool
	// Deaf is how long it ignores keys after it has appeared.
	Deaf time.Duration
}

// Option is one of a menu's choices.
type Option struct {
	Key, Label, Detail string
	// Keys are tmux's names for those that choose it from where the menu stands. All but the last only move.
	Keys []string
}

// Found reports whether there is something to answer.
func (m Menu) Found() bool { return len(m.Options) > 0 || m.Field != nil }

// TakeField makes the field of the option whose label begins in one of some ways, if there is one.
func (m *Menu) TakeField(labels ...string) {
	i := slices.IndexFunc(m.Options, func(option Option) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return strings.HasPrefix(option.Label, label) })
	})
	if i >= 0 && len(m.Options[i].Keys) > 0 {
		field := m.Options[i]
		field.Keys = field.Keys[:len(field.Keys)-1]
		m.Field = &field
		m.Options = slices.Delete(m.Options, i, i+1)
	}
}

// Add adds an option that the dialog offers by a key alone.
func (m *Menu) Add(label, key string) {
	last := 0
	for _, option := range m.Options {
		last, _ = strconv.Atoi(option.Key)
	}
	m.Options = append(m.Options, Option{Key: strconv.Itoa(last + 1), Label: label, Keys: []string{key}})
}

// TakesSeveral reports whether the options are boxes to tick. It then drops the one to type in, which only a terminal can fill.
func (m *Menu) TakesSeveral(fieldLabel string) bool {
	several := len(m.Options) > 0 && strings.HasPrefix(m.Options[0].Label, "[")
	if several {
		m.Options = slices.DeleteFunc(m.Options, func(option Option) bool { return strings.HasPrefix(option.Label, "[ ] "+fieldLabel) })
	}
	return several
}

// Says reports whether one of the dialog's lines begins in one of some ways.
func (m Menu) Says(beginnings ...string) bool {
	return slices.ContainsFunc(m.Words, func(line string) bool {
		return slices.ContainsFunc(beginnings, func(beginning string) bool { return strings.HasPrefix(strings.TrimSpace(line), beginning) })
	})
}

// Ending returns the dialog's last paragraph. That is the agent's own, whereas a command's text may stand in an earlier one.
func (m Menu) Ending() string {
	last := m.Words[Above(m.Words, len(m.Words), func(line string) bool { return line == "" }):]
	return strings.Join(strings.Fields(strings.Join(last, " ")), " ")
}

var (
	// frame matches the bars at the sides of a row.
	frame = pattern.Lazy(`^(?: *[│┃])+|(?: *[│┃])+ *$`)
	// numbered matches an option: its indent, the mark of the highlighted one, its number and its label.
	numbered = pattern.Lazy(`^( *(?:([❯›●>]) +)?)(\d{1,2})\. +(\S.*)$`)
)

// Unframed returns rows with spaces in place of their frames, and those that are only a rule or an arrow empty.
func Unframed(rows []string) []string {
	bare := make([]string, len(rows))
	for i, row := range rows {
		row = frame().ReplaceAllStringFunc(row, func(bars string) string { return strings.Repeat(" ", utf8.RuneCountInString(bars)) })
		if strings.ContainsFunc(row, func(r rune) bool { return r != ' ' && r != '▲' && r != '▼' && (r < '─' || r > '▟') }) {
			bare[i] = strings.TrimRight(row, " ")
		}
	}
	return bare
}

// Paragraphs drops the empty rows at both ends, doubled ones, and the indent that all share.
func Paragraphs(rows []string) (words []string) {
	indent := -1
	for _, row := range rows {
		if own := indentOf(row); row != "" && (indent < 0 || own < indent) {
			indent = own
		}
	}
	for i, row := range rows {
		if row == "" {
			continue
		}
		if len(words) > 0 && rows[i-1] == "" {
			words = append(words, "")
		}
		words = append(words, row[indent:])
	}
	return words
}

func indentOf(row string) int { return len(row) - len(strings.TrimLeft(row, " ")) }

// optionRows finds the list at the foot of some rows. Its numbers stand in one column and count down to the first, so that
// a list in what is asked, or in an option's own text, is no part of it.
func optionRows(rows []string) (at []int) {
	const footRows = 8
	column := 0
	next := 0
	passed := 0
	for i, row := range slices.Backward(rows) {
		match := numbered().FindStringSubmatch(row)
		if match == nil {
			if row != "" && len(at) == 0 {
				passed++
			}
			if passed > footRows || row != "" && len(at) > 0 && indentOf(row) <= column {
				break
			}
			continue
		}
		number, _ := strconv.Atoi(match[3])
		// Numbers of two digits begin a column earlier.
		own := utf8.RuneCountInString(match[1]) + len(match[3]) - 1
		if len(at) > 0 && (own != column || number != next) {
			continue
		}
		at = slices.Insert(at, 0, i)
		column = own
		next = number - 1
		if next == 0 {
			break
		}
	}
	return at
}

// ReadList reads a dialog that ends in a numbered list. top says at which row that begins, given the row of its first option.
// The options are reached by the arrows where one is marked as highlighted, and else have no keys.
func ReadList(screen []string, top func(first int) int) (menu Menu) {
	rows := Unframed(screen)
	at := optionRows(rows)
	if len(at) == 0 {
		return menu
	}
	highlighted := -1
	end := 0
	for n, i := range at {
		match := numbered().FindStringSubmatch(rows[i])
		if match[2] != "" {
			highlighted = n
		}
		label, detail, _ := strings.Cut(match[4], "  ")
		labelColumn := utf8.RuneCountInString(rows[i]) - utf8.RuneCountInString(match[4])
		for end = i + 1; end < len(rows) && !slices.Contains(at, end) && indentOf(rows[end]) >= labelColumn; end++ {
			detail += " " + rows[end]
		}
		menu.Options = append(menu.Options, Option{Key: match[3], Label: label, Detail: strings.Join(strings.Fields(detail), " ")})
	}
	menu.Words = Paragraphs(rows[top(at[0]):at[0]])
	menu.Footer = strings.Join(strings.Fields(strings.Join(rows[end:], " ")), " ")
	if highlighted >= 0 {
		menu.Reach(highlighted, "Up", "Down")
	}
	return menu
}

// ReadUnnumbered reads a dialog whose options are the indented rows around the one that a sign highlights. top is as for ReadList.
func ReadUnnumbered(s Screen, highlighted int, sign string, top func(first int) int) (menu Menu) {
	rows := Unframed(s.Rows)
	first := Above(rows, highlighted, func(row string) bool { return !strings.HasPrefix(row, "   ") })
	last := s.Extent(highlighted, func(row string) bool { return strings.HasPrefix(row, "   ") })
	for i, row := range rows[first : last+1] {
		menu.Options = append(menu.Options, Option{Key: strconv.Itoa(i + 1), Label: strings.TrimLeft(row, " "+sign)})
	}
	menu.Reach(highlighted-first, "Up", "Down")
	menu.Words = Paragraphs(rows[top(first):first])
	return menu
}

// Reach gives each option the keys that move there from the highlighted one, and Enter.
func (m *Menu) Reach(highlighted int, back, on string) {
	for i := range m.Options {
		moves := slices.Repeat([]string{on}, max(0, i-highlighted))
		m.Options[i].Keys = slices.Concat(moves, slices.Repeat([]string{back}, max(0, highlighted-i)), []string{"Enter"})
	}
}

// Above returns the row after the last one before a row that passes a test, or else the first.
func Above(rows []string, row int, passes func(string) bool) int {
	for row > 0 && !passes(rows[row-1]) {
		row--
	}
	return row
}

// MenuOn returns the dialog that an agent shows. Options that Muster knows no keys for are left out.
func MenuOn(agent Agent, screen Screen) (menu Menu) {
	const usualHeight = 12
	prompt, _ := ReadScreen(agent, screen)
	switch read := agent.Traits().ReadMenu; {
	case prompt.Open:
	case read != nil:
		menu = read(screen)
	default:
		menu = ReadList(screen.Rows, func(first int) int { return max(0, first-usualHeight) })
	}
	menu.Options = slices.DeleteFunc(menu.Options, func(option Option) bool { return len(option.Keys) == 0 })
	return menu
}
