package agent

import (
	"strings"

	"github.com/muster-app/muster/app/base/pattern"
)

// Screen is what an agent's terminal shows.
type Screen struct {
	// Rows are its lines. Typed are the same without dim text, in which agents suggest what to type.
	Rows, Typed []string
	// Row is the cursor's, and Cursor is true if that is shown. Some agents draw their own.
	Row    int
	Cursor bool
}

// Text returns all of the screen.
func (s Screen) Text() string { return strings.Join(s.Rows, "\n") }

// styleOrText matches a change of style, a link's beginning or end, or the text between them.
var styleOrText = pattern.Lazy(`\x1b\[([0-9;:]*)m|\x1b\][^\x1b\a]*(?:\x1b\\|\a)|[^\x1b]+`)

// ParseScreen reads a screen as tmux captures it with its styles, which carry over from one row to the next.
func ParseScreen(styled string, row int, cursor bool) Screen {
	screen := Screen{Row: row, Cursor: cursor}
	var now style
	for line := range strings.Lines(strings.ReplaceAll(styled, "\u00a0", " ")) {
		var all, typed, underCursor string
		for _, match := range styleOrText().FindAllStringSubmatch(strings.TrimSuffix(line, "\n"), -1) {
			text := match[0]
			if text[0] == '\x1b' {
				now = now.after(text, match[1])
				continue
			}
			all += text
			switch {
			case now.inverse:
				underCursor += text
			case now.dim:
				underCursor = "" // the suggestion's first letter
			default:
				typed = typed + underCursor + text
				underCursor = ""
			}
		}
		screen.Rows = append(screen.Rows, strings.TrimRight(all, " "))
		screen.Typed = append(screen.Typed, typed+underCursor)
	}
	return screen
}

type style struct{ dim, inverse bool }

// after applies an escape sequence, with its parameters if it sets a style.
func (s style) after(sequence, parameters string) style {
	if !strings.HasPrefix(sequence, "\x1b[") {
		return s
	}
	codes := strings.Split(parameters, ";")
	for i := 0; i < len(codes); i++ {
		switch codes[i] {
		case "", "0":
			s = style{}
		case "2", "22":
			s.dim = codes[i] == "2"
		case "7", "27":
			s.inverse = codes[i] == "7"
		case "38", "48", "58":
			// A colour follows: 5 and an index, or 2 and three parts.
			i += 2
			if i < len(codes) && codes[i-1] == "2" {
				i += 2
			}
		}
	}
	return s
}
