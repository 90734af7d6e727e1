package adopted

import (
	"context"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// MarkMoving implements source.Mover.
func (s *Source) MarkMoving(ctx context.Context, b builder.Builder, moving bool) error {
	return s.change(ctx, b.Handle, func(n *note) error {
		n.Moving = moving
		return s.notes.Put(b.Handle, *n)
	})
}

// Rename implements source.Renamer.
func (s *Source) Rename(ctx context.Context, b builder.Builder, id, title string) error {
	return s.change(ctx, b.Handle, func(n *note) error {
		n.Record.ID = id
		n.Record.Title = title
		n.Renamed = true
		return s.notes.Put(b.Handle, *n)
	})
}

// between are the programs that stand between a terminal and what is run in it.
var between = strings.Fields("sh bash dash zsh fish ksh tcsh csh nu ash login sudo su env node npm npx direnv")

// terminalOf words where an agent runs, so that its user can find it.
func terminalOf(process platform.Process) string {
	const deepest = 16
	if pane := process.Environment()["TMUX_PANE"]; pane != "" {
		return "tmux, pane " + builder.Shorten(builder.OneLine(pane), 8)
	}
	info, err := platform.Inspect(process.PID)
	for depth := 0; err == nil && depth < deepest && info.Parent > 1; depth++ {
		info, err = platform.Inspect(info.Parent)
		if err == nil && !slices.Contains(between, strings.TrimPrefix(info.Name, "-")) {
			return builder.OneLine(strings.TrimRight(info.Name, "-"))
		}
	}
	return "a terminal of your own"
}
