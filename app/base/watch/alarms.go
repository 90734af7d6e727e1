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

// Await waits for a ring, and for at least a rest, so that rings which come close together count as one. It is false once ctx ends.
func (b Bell) Await(ctx context.Context, rest time.Duration) bool { return b.Gather(ctx, rest, 0) }

// Gather is Await that also lingers after the ring, for others that usually follow it.
func (b Bell) Gather(ctx context.Context, rest, linger time.Duration) bool {
	rested := time.Now().Add(rest)
	select {
	case <-ctx.Done():
		return false
	case <-b:
	}
	if wait := max(time.Until(rested), linger); wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	select {
	case <-b:
	default:
	}
	return ctx.Err() == nil
}

// AfterWakings calls wake some time after each suspension of the machine, which no timer counts. It returns once ctx ends.
func AfterWakings(ctx context.Context, after time.Duration, wake func()) {
	for woke := platform.Wakings(ctx); ; {
		select {
		case <-ctx.Done():
			return
		case <-woke:
			time.AfterFunc(after, wake)
		}
	}
}

// Alarms turns triggers into calls of wake, and costs nothing between them.
type Alarms struct {
	*waits
	files watch
}

// NewAlarms returns alarms with no triggers.
func NewAlarms(ctx context.Context, wake func()) *Alarms {
	return NewNamingAlarms(ctx, wake, func(string) { wake() })
}

// NewNamingAlarms is NewAlarms that calls named in place of wake, where the system says which file has changed.
func NewNamingAlarms(ctx context.Context, wake func(), named func(path string)) *Alarms {
	return &Alarms{waits: &waits{ctx: ctx, wake: wake}, files: newWatch(wake, named)}
}

// Fault is why some of the triggers' files are looked at now and then, and not watched. It is usually nil.
func (a *Alarms) Fault() error { return a.files.Fault() }

// Set replaces the triggers.
func (a *Alarms) Set(wanted Triggers) {
	// A file may have changed between the reading and its first watch.
	if a.files.Set(wanted.Files) {
		a.wake()
	}
	a.set(wanted)
}

// Close ends every wait.
func (a *Alarms) Close() {
	a.Set(Triggers{})
	a.files.Close()
}

// waits are the triggers other than files.
type waits struct {
	ctx   context.Context // the life of the goroutines that wait for exits
	wake  func()
	exits map[platform.Process]context.CancelFunc
	timer *time.Timer
}

func (w *waits) set(wanted Triggers) {
	exits := map[platform.Process]context.CancelFunc{}
	for _, process := range wanted.Processes {
		if exits[process] != nil {
			continue
		}
		exits[process] = w.exits[process]
		if exits[process] == nil {
			exits[process] = w.awaitExit(process)
		}
		delete(w.exits, process)
	}
	for _, cancel := range w.exits {
		cancel()
	}
	w.exits = exits
	w.At(wanted.Deadline)
}

// At replaces the deadline alone. The zero time is none.
func (w *waits) At(deadline time.Time) {
	if w.timer != nil {
		w.timer.Stop()
	}
	if !deadline.IsZero() {
		w.timer = time.AfterFunc(time.Until(deadline), w.wake)
	}
}

func (w *waits) awaitExit(process platform.Process) context.CancelFunc {
	ctx, cancel := context.WithCancel(w.ctx)
	go func() {
		if process.WaitExit(ctx) == nil {
			w.wake()
		}
	}()
	return cancel
}
