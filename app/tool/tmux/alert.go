package tmux

import (
	"context"
	"slices"
)

// commandsAtOnce keeps a list of commands within the 16 KiB that a client may send.
const commandsAtOnce = 120

// AlertOnOutput has tmux write to the file Paths.Printed when one of these panes
// next prints, once for each. A control-mode subscription would push as well,
// but such a client can crash the server, and every builder with it (tmux #4980, #5243).
func (s Server) AlertOnOutput(ctx context.Context, panes []string) error {
	commands := []command{
		{"set-option", "-g", "@muster_printed", s.Paths.Printed()},
		{"set-option", "-g", "activity-action", "any"},
		{"set-option", "-g", "visual-activity", "on"}, // else it rings the terminal's bell
		{
			"set-hook", "-g", "alert-activity",
			`set -w monitor-activity off ; run-shell -b "echo 2>/dev/null > #{q:@muster_printed} || true"`,
		},
	}
	for _, pane := range panes {
		// -C kills nothing: it clears the earlier alert, which would hold back the next.
		commands = append(commands, command{"set-option", "-w", "-t", pane, "monitor-activity", "on"},
			command{"kill-session", "-C", "-t", pane})
	}
	for batch := range slices.Chunk(commands, commandsAtOnce) {
		if _, err := s.run(ctx, "", batch...); err != nil {
			return err
		}
	}
	return nil
}
