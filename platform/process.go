// Package platform holds all that differs by operating system: boot and
// process identity, launch at login, the login environment and the terminal.
package platform

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/muster-app/muster/platform/slow"
)

// Process names one process for all time. A pid alone is reused, within a boot
// and across boots, so it proves nothing and is never signalled.
type Process struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"` // when it started, in its system's own measure
	Boot  string `json:"boot"`
}

// ProcessInfo is one row of the process table.
type ProcessInfo struct {
	Process
	Name       string
	Parent     int
	Session    int
	Group      int
	Foreground int // the process group that reads from this process's terminal
	CPU        time.Duration
}

// Alive reports whether this very process still runs. An error means "cannot tell".
func (p Process) Alive() (bool, error) {
	boot, err := BootID()
	if err != nil {
		return false, err
	}
	if p.PID <= 0 || p.Boot != boot {
		return false, nil
	}
	now, err := Inspect(p.PID)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && now.Start == p.Start, err
}

// Signal signals the process if it still runs, and otherwise does nothing.
func (p Process) Signal(signal syscall.Signal) error {
	// The handle comes before the identity check, so the pid cannot change hands between them.
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		// Windows has no handle for a process that has ended.
		if alive, _ := p.Alive(); !alive {
			return nil
		}
		return err
	}
	defer func() { _ = handle.Release() }()
	if alive, err := p.Alive(); !alive {
		return err
	}
	if err := deliver(handle, signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("signal process %d: %w", p.PID, err)
	}
	return nil
}

// Family returns those of the roots that still run, the members of any session
// that one of them leads, and all their descendants.
func Family(table []ProcessInfo, roots ...Process) []ProcessInfo {
	member := map[int]bool{}
	leader := map[int]bool{}
	for _, row := range table {
		for _, root := range roots {
			if row.Process == root {
				member[row.PID] = true
				leader[row.PID] = true
			}
		}
	}
	for grew := len(member) > 0; grew; {
		grew = false
		for _, row := range table {
			if !member[row.PID] && (member[row.Parent] || leader[row.Session]) {
				member[row.PID] = true
				grew = true
			}
		}
	}
	var family []ProcessInfo
	for _, row := range table {
		if member[row.PID] {
			family = append(family, row)
		}
	}
	return family
}

// pollExit serves where an exit cannot be pushed, as on Linux before 5.10.
func (p Process) pollExit(ctx context.Context) error {
	pauses := slow.Backoff(20*time.Millisecond, 30*time.Second)
	for {
		if alive, err := p.Alive(); !alive && err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pauses.NextBackOff()):
		}
	}
}
