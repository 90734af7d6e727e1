// Package watch wakes its callers when a file changes, a process ends or a deadline comes.
package watch

import (
	"context"
	"time"

	"github.com/muster-app/muster/platform"
)

// Triggers are the events that would outdate a reading.
type Triggers struct {
	Files     []string
	Processes []platform.Process
	Deadline  time.Time
}

// Bell receives once for any number of rings since it last did.
type Bell chan struct{}

// NewBell returns a bell that has not rung.
func NewBell() Bell { return make(Bell, 1) }

// Ring never blocks.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Await rests, then waits for a ring, so that rings which come close together count as one. It is false once ctx ends.
func (b Bell) Await(ctx context.Context, rest time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(rest):
	}
	select {
	case <-ctx.Done():
		return false
	case <-b:
		return true
	}
}

// RingAfterWakings rings some time after each suspension of the machine, which no timer counts. It returns once ctx ends.
func (b Bell) RingAfterWakings(ctx context.Context, after time.Duration) {
	for woke := platform.Wakings(ctx); ; {
		select {
		case <-ctx.Done():
			return
		case <-woke:
			time.AfterFunc(after, b.Ring)
		}
	}
}

// Alarms turns triggers into calls of wake, and costs nothing between them.
type Alarms struct {
	ctx   context.Context // the life of the goroutines that wait for exits
	wake  func()
	files watch
	exits map[platform.Process]context.CancelFunc
	timer *time.Timer
}

// NewAlarms returns alarms with no triggers.
func NewAlarms(ctx context.Context, wake func()) *Alarms {
	return NewNamingAlarms(ctx, wake, func(string) { wake() })
}

// NewNamingAlarms is NewAlarms that calls named in place of wake, where the system says which file has changed.
func NewNamingAlarms(ctx context.Context, wake func(), named func(path string)) *Alarms {
	timer := time.AfterFunc(time.Hour, wake)
	timer.Stop()
	return &Alarms{ctx: ctx, wake: wake, files: newWatch(wake, named), exits: map[platform.Process]context.CancelFunc{}, timer: timer}
}

// Fault is why some of the triggers' files are looked at now and then, and not watched. It is usually nil.
func (a *Alarms) Fault() error { return a.files.Fault() }

// Set replaces the triggers.
func (a *Alarms) Set(wanted Triggers) {
	// A file may have changed between the reading and its first watch.
	if a.files.Set(wanted.Files) {
		a.wake()
	}
	exits := map[platform.Process]context.CancelFunc{}
	for _, process := range wanted.Processes {
		if exits[process] != nil {
			continue
		}
		exits[process] = a.exits[process]
		if exits[process] == nil {
			exits[process] = a.awaitExit(process)
		}
		delete(a.exits, process)
	}
	for _, cancel := range a.exits {
		cancel()
	}
	a.exits = exits
	a.At(wanted.Deadline)
}

// SetFiles replaces the files alone, and reports whether any is new.
func (a *Alarms) SetFiles(files []string) (grew bool) { return a.files.Set(files) }

// At replaces the deadline alone. The zero time is none.
func (a *Alarms) At(deadline time.Time) {
	a.timer.Stop()
	if !deadline.IsZero() {
		a.timer.Reset(time.Until(deadline))
	}
}

func (a *Alarms) awaitExit(process platform.Process) context.CancelFunc {
	ctx, cancel := context.WithCancel(a.ctx)
	go func() {
		if process.WaitExit(ctx) == nil {
			a.wake()
		}
	}()
	return cancel
}

// Close ends every wait.
func (a *Alarms) Close() {
	a.Set(Triggers{})
	a.files.Close()
}
