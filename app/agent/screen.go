package agent

import (
	"strings"

	"github.com/muster-app/muster/app/base/styled"
)

// Screen is what an agent's terminal shows.
type Screen struct {
	// Rows are its lines. Typed are the same without dim text, in which agents suggest what to type.
	Rows, Typed []string
	// Runs are the lines with their styles.
	Runs [][]styled.Run
	// Row is the cursor's, and Cursor is true if that is shown. Some agents draw their own.
	Row    int
	Cursor bool
}

// Text returns all of the screen.
func (s Screen) Text() string { return strings.Join(s.Rows, "\n") }

// ParseScreen reads a screen as tmux captures it with its styles.
func ParseScreen(captured string, row int, cursor bool) Screen {
	screen := Screen{Runs: styled.Parse(captured), Row: row, Cursor: cursor}
	for _, runs := range screen.Runs {
		var all, typed, underCursor string
		for _, run := range runs {
			all += run.Text
			switch {
			case run.Inverse:
				underCursor += run.Text
			case run.Dim:
				underCursor = "" // the suggestion's first letter
			default:
				typed = typed + underCursor + run.Text
				underCursor = ""
			}
		}
		screen.Rows = append(screen.Rows, strings.TrimRight(all, " "))
		screen.Typed = append(screen.Typed, typed+underCursor)
	}
	return screen
}
