package tmux

import (
	"slices"
	"strings"
	"testing"
)

func FuzzPanes(f *testing.F) {
	f.Add("%0 41 0 1700000000 1 abc\n%1 42 1 1700000001 0 a session of the user's\n")
	f.Fuzz(func(t *testing.T, output string) {
		// A pane that went missing would make its builder look stopped.
		if panes, err := panesIn(output); err == nil && len(panes) != len(slices.Collect(strings.Lines(output))) {
			t.Fatalf("%q gave %+v", output, panes)
		}
	})
}
