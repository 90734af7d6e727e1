package platform

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/muster-app/muster/platform/slow"
)

// EndFamily ends the roots and all that they started, politely at first, and returns once they are gone. The roots
// are told first, in order. Only the wait after the kill can be cancelled: before that, a cancel would hasten the kill.
func EndFamily(ctx context.Context, roots ...Process) error { return EndMarked(ctx, "", roots...) }

// EndMarked is EndFamily that also ends those that have left the family, by a variable that they have inherited: see Marked.
func EndMarked(ctx context.Context, mark string, roots ...Process) (err error) {
	family := slices.Clone(roots)
	detached := detachedOf(roots)
	for _, step := range []struct {
		signal   syscall.Signal
		patience time.Duration
	}{
		{syscall.SIGTERM, 2 * time.Second},
		{syscall.SIGHUP, 3 * time.Second}, // an interactive shell ignores the first
		{syscall.SIGKILL, time.Second},
	} {
		if family, err = withOffspring(family, mark, detached); err != nil {
			return err
		}
		for _, member := range family {
			_ = member.Signal(step.signal) // one that may not be signalled shows as a survivor below
		}
		family = survivors(context.WithoutCancel(ctx), family, step.patience)
		if len(family) == 0 {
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

// withOffspring adds to some processes all that they have started, but for what Muster has started at their request.
// detached is the roots' own value of DetachedVariable, which their offspring inherit.
func withOffspring(family []Process, mark, detached string) ([]Process, error) {
	table, err := Processes()
	for _, member := range offspring(table, mark, detached, family) {
		if !slices.Contains(family, member.Process) {
			family = append(family, member.Process)
		}
	}
	return family, err
}

// Offspring returns the processes that EndMarked would end.
func Offspring(table []ProcessInfo, mark string, roots ...Process) []ProcessInfo {
	return offspring(table, mark, detachedOf(roots), roots)
}

func detachedOf(roots []Process) (detached string) {
	for _, root := range roots {
		if alive, _ := root.Alive(); alive {
			detached = cmp.Or(detached, root.Environment()[DetachedVariable])
		}
	}
	return detached
}

func offspring(table []ProcessInfo, mark, detached string, roots []Process) []ProcessInfo {
	members := Family(table, slices.Concat(roots, markedIn(table, mark))...)
	var helpers []Process
	for _, member := range members {
		if value := member.Environment()[DetachedVariable]; value != "" && value != detached {
			helpers = append(helpers, member.Process)
		}
	}
	spared := Family(table, helpers...)
	// An agent may be asking for its own end.
	return slices.DeleteFunc(members, func(member ProcessInfo) bool { return member.PID == os.Getpid() || slices.Contains(spared, member) })
}

// Marked returns this user's processes that were started with a variable, given as NAME=VALUE.
func Marked(mark string) []Process {
	table, _ := Processes() // with none, none is found
	return markedIn(table, mark)
}

func markedIn(table []ProcessInfo, mark string) (marked []Process) {
	name, value, given := strings.Cut(mark, "=")
	if !given {
		return nil
	}
	for _, process := range table {
		if process.Environment()[name] == value && process.Mine() {
			marked = append(marked, process.Process)
		}
	}
	return marked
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
