package live

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// restBetween is the least time between two readings. Changes that come within
// it, or during a slow reading, collapse into one.
const restBetween = 50 * time.Millisecond

// Feed pushes snapshots to any number of watchers.
type Feed struct {
	reader Reader
	wake   Bell

	mu     sync.Mutex // guards latest and newer
	latest *builder.Snapshot
	// newer is closed when latest is replaced.
	newer chan struct{}
}

// NewFeed returns a feed that is not yet running.
func NewFeed(reader Reader) *Feed {
	return &Feed{reader: reader, wake: NewBell(), newer: make(chan struct{})}
}

// Refresh asks for a new reading. It never blocks.
func (f *Feed) Refresh() { f.wake.Ring() }

// Run reads whenever a trigger fires, until ctx ends.
func (f *Feed) Run(ctx context.Context) error {
	alarms, err := NewAlarms(ctx, f.Refresh)
	if err != nil {
		return err
	}
	defer alarms.Close()
	var last builder.Snapshot
	for {
		snapshot, triggers, err := f.reader.read(ctx, nil)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			// What cannot be read is not gone.
			snapshot.Builders, snapshot.Architects = append(snapshot.Builders, last.Builders...), append(snapshot.Architects, last.Architects...)
			snapshot.Problems = append(snapshot.Problems, builder.Problem{Source: StateProblem, Message: err.Error()})
		}
		if !reflect.DeepEqual(snapshot, last) {
			last = snapshot
			f.publish(snapshot)
		}
		alarms.Set(triggers)
		if !f.wake.Await(ctx, restBetween) {
			return nil
		}
	}
}

func (f *Feed) publish(snapshot builder.Snapshot) {
	f.mu.Lock()
	defer f.mu.Unlock()
	close(f.newer)
	f.latest, f.newer = &snapshot, make(chan struct{})
}

// Watch calls show with the latest snapshot, then with each newer one, until
// ctx ends. A slow watcher skips snapshots, and holds nobody up.
func (f *Feed) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	for {
		f.mu.Lock()
		latest, newer := f.latest, f.newer
		f.mu.Unlock()
		if latest != nil {
			show(*latest)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-newer:
		}
	}
}
