//go:build unix

package notify

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/muster-app/muster/platform"
)

// showPlainApart runs ShowPlain in a process of its own. beeep subscribes to
// signals on the bus connection that it shares with systray, and the first of
// them would stop the icon from returning when the panel restarts.
func showPlainApart(ctx context.Context, title, body, icon string) error {
	self, err := platform.Self()
	if err != nil {
		return err
	}
	if output, err := exec.CommandContext(ctx, self, PlainRole, title, body, icon).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, strings.TrimSpace(string(output)))
	}
	return nil
}
