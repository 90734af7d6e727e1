package tmux

import (
	"context"
	"slices"
)

// commandsAtOnce keeps a list of commands within the 16 KiB that a client may send.
const commandsAtOnce = 120

// AlertOnOutput has tmux write to a file, given for each of some panes, when that pane
// next prints, and only then. A control-mode subscription would push as well,
// but such a client can crash the server, and every builder with it (tmux #4980, #5243).
func (s Server) AlertOnOutput(ctx context.Context, files map[string]string) error {
	commands := []command{
		{"set-option", "-g", "activity-action", "any"},
		{"set-option", "-g", "visual-activity", "on"}, // else it rings the terminal's bell
		{
			"set-hook", "-g", "alert-activity",
			`set -w monitor-activity off ; run-shell -b "echo 2>/dev/null > #{q:@muster_alert} || true"`,
		},
	}
	for pane, file := range files {
		commands = append(commands,
			command{"set-option", "-w", "-t", pane, "@muster_alert", file},
			command{"set-option", "-w", "-t", pane, "monitor-activity", "on"},
			// -C kills nothing: it clears the earlier alert, which would hold back the next.
			command{"kill-session", "-C", "-t", pane})
	}
	for batch := range slices.Chunk(commands, commandsAtOnce) {
		if _, err := s.run(ctx, "", batch...); err != nil {
			return err
		}
	}
	return nil
}
