package live

import (
	"context"
	"time"

	"github.com/muster-app/muster/platform"
)

// alarms turns a snapshot's triggers into calls of wake, and costs nothing between them.
type alarms struct {
	ctx   context.Context // the life of the goroutines that wait for exits
	wake  func()
	files *FileWatch
	exits map[platform.Process]context.CancelFunc
	timer *time.Timer
}

func newAlarms(ctx context.Context, wake func()) (*alarms, error) {
	files, err := NewFileWatch(wake)
	if err != nil {
		return nil, err
	}
	timer := time.AfterFunc(time.Hour, wake)
	timer.Stop()
	return &alarms{ctx: ctx, wake: wake, files: files, exits: map[platform.Process]context.CancelFunc{}, timer: timer}, nil
}

func (a *alarms) set(wanted triggers) {
	// A file may have changed between the reading and its first watch.
	if a.files.Set(wanted.files) {
		a.wake()
	}
	exits := map[platform.Process]context.CancelFunc{}
	for _, process := range wanted.processes {
		if exits[process] != nil {
			continue
		}
		if exits[process] = a.exits[process]; exits[process] == nil {
			exits[process] = a.awaitExit(process)
		}
		delete(a.exits, process)
	}
	for _, cancel := range a.exits {
		cancel()
	}
	a.exits = exits
	if a.timer.Stop(); !wanted.deadline.IsZero() {
		a.timer.Reset(time.Until(wanted.deadline))
	}
}

func (a *alarms) awaitExit(process platform.Process) context.CancelFunc {
	ctx, cancel := context.WithCancel(a.ctx)
	go func() {
		if process.WaitExit(ctx) == nil {
			a.wake()
		}
	}()
	return cancel
}

func (a *alarms) close() {
	a.set(triggers{})
	a.files.Close()
}
