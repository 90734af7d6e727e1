package notify

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/muster-app/muster/platform"
)

// showPlainApart runs ShowPlain in a process of its own, since beeep poses as another application there.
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
