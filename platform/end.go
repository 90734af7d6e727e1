package platform

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"
)

// EndFamily ends the roots and all that they started, politely at first, and
// returns once they are gone. The roots are told first, in order. It cannot be cancelled, which
// would turn the polite signals into a kill.
func EndFamily(ctx context.Context, roots ...Process) error {
	ctx, family := context.WithoutCancel(ctx), slices.Clone(roots)
	for _, step := range []struct {
		signal   syscall.Signal
		patience time.Duration
	}{
		{syscall.SIGTERM, 2 * time.Second},
		{syscall.SIGHUP, 3 * time.Second}, // an interactive shell ignores the first
		{syscall.SIGKILL, 5 * time.Second},
	} {
		table, err := Processes()
		if err != nil {
			return err
		}
		for _, member := range Family(table, family...) {
			// An agent may be asking for its own end.
			if member.PID != os.Getpid() && !slices.Contains(family, member.Process) {
				family = append(family, member.Process)
			}
		}
		for _, member := range family {
			_ = member.Signal(step.signal) // one that may not be signalled shows as a survivor below
		}
		if family = survivors(ctx, family, step.patience); len(family) == 0 {
			return nil
		}
	}
	return fmt.Errorf("process %d is still there after being killed", family[0].PID)
}

// KillFamily kills a process and all that it started, and does not wait.
func KillFamily(root Process) {
	if alive, _ := root.Alive(); !alive {
		return
	}
	table, _ := Processes()
	for _, member := range append(Family(table, root), ProcessInfo{Process: root}) {
		_ = member.Signal(syscall.SIGKILL) // it may have ended
	}
}

func survivors(ctx context.Context, processes []Process, patience time.Duration) []Process {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return slices.DeleteFunc(processes, func(process Process) bool { return process.WaitExit(ctx) == nil })
}
