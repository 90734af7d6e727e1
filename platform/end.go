package platform

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/muster-app/muster/platform/slow"
)

// EndFamily ends the roots and all that they started, politely at first, and returns once they are gone. The roots
// are told first, in order. Only the wait after the kill can be cancelled: before that, a cancel would hasten the kill.
func EndFamily(ctx context.Context, roots ...Process) (err error) {
	family := slices.Clone(roots)
	for _, step := range []struct {
		signal   syscall.Signal
		patience time.Duration
	}{
		{syscall.SIGTERM, 2 * time.Second},
		{syscall.SIGHUP, 3 * time.Second}, // an interactive shell ignores the first
		{syscall.SIGKILL, time.Second},
	} {
		if family, err = withOffspring(family); err != nil {
			return err
		}
		for _, member := range family {
			_ = member.Signal(step.signal) // one that may not be signalled shows as a survivor below
		}
		if family = survivors(context.WithoutCancel(ctx), family, step.patience); len(family) == 0 {
			return nil
		}
	}
	// A killed process can take long to give back its memory, or to leave a slow disk.
	ctx, over := slow.Wait(ctx, "its processes to end")
	defer over()
	for _, member := range family {
		if member.Signal(syscall.SIGKILL) != nil || member.WaitExit(ctx) != nil {
			return fmt.Errorf("process %d is still there after being killed", member.PID)
		}
	}
	return nil
}

// withOffspring adds to some processes all that they have started.
func withOffspring(family []Process) ([]Process, error) {
	table, err := Processes()
	for _, member := range Family(table, family...) {
		// An agent may be asking for its own end.
		if member.PID != os.Getpid() && !slices.Contains(family, member.Process) {
			family = append(family, member.Process)
		}
	}
	return family, err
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
