package lifecycle

import (
	"context"
	"log/slog"
	"slices"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// JoinLogin gives the builders that have outlived their login this one's display and SSH agent.
// Only if there is such a builder does it ask the login shell, whose start-up files may name the agent.
func JoinLogin(ctx context.Context, builders []builder.Builder) {
	for _, b := range builders {
		i := slices.IndexFunc(b.Processes, func(process platform.Process) bool { return process.PID == b.PID })
		if i < 0 {
			continue
		}
		old := b.Processes[i].Environment()
		if !platform.LoginGone(old) {
			continue
		}
		current, _ := system.LoginEnv(ctx) // without the shell's answer, this process's own serves
		if err := platform.ForwardLogin(old, current); err != nil {
			slog.Warn("a builder does not reach this login", "builder", b.ID, "error", err)
		}
	}
}
