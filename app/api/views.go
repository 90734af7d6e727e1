package api

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"
	"weak"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/builder"
)

// body is an event without what tells one stream from another.
type body struct {
	kind string
	// fields is the end of its JSON, after those that each stream adds.
	fields []byte
}

func encode(events ...wire.Event) (bodies []body) {
	for _, event := range events {
		head, _ := json.Marshal(wire.Event{Type: event.Type})
		whole, _ := json.Marshal(event)
		bodies = append(bodies, body{kind: event.Type, fields: bytes.TrimPrefix(whole, bytes.TrimSuffix(head, []byte("}")))})
	}
	return bodies
}

// view is a snapshot within a scope. It is encoded once, however many streams show it.
type view struct {
	snapshot builder.Snapshot

	mu sync.Mutex // guards encoded
	// encoded has the events that lead here, by the view that they lead from. Nearly all streams come from the one before.
	encoded map[weak.Pointer[view]][]body
}

// since returns the events that lead to the view from an earlier one, or from none.
func (v *view) since(earlier *view) []body {
	v.mu.Lock()
	defer v.mu.Unlock()
	from := weak.Make(earlier)
	bodies, known := v.encoded[from]
	switch {
	case known:
	case earlier == nil:
		bodies = encode(wire.Event{Type: wire.SnapshotEvent, Snapshot: &v.snapshot})
	default:
		bodies = encode(wire.Changes(earlier.snapshot, v.snapshot)...)
	}
	v.encoded[from] = bodies
	return bodies
}

// views has one watch of the machine for each scope that some stream shows. Its zero value is ready.
type views struct {
	mu      sync.Mutex // guards byScope, and all within it
	byScope map[string]*sharedWatch
}

type sharedWatch struct {
	followers int
	stop      context.CancelFunc
	// over is closed when the watch has ended, and newer when latest is replaced.
	over, newer chan struct{}
	latest      *view
}

// follow calls show with each view of a scope, until ctx ends or the machine is lost. A slow caller skips some, and holds nobody up.
func (all *views) follow(ctx context.Context, machine action.Machine, wanted scope, show func(*view)) {
	shared := all.join(ctx, machine, wanted)
	defer all.leave(shared, wanted)
	for {
		all.mu.Lock()
		latest, newer := shared.latest, shared.newer
		all.mu.Unlock()
		if latest != nil {
			show(latest)
		}
		select {
		case <-ctx.Done():
			return
		case <-shared.over:
			return
		case <-newer:
		}
	}
}

func (all *views) join(ctx context.Context, machine action.Machine, wanted scope) *sharedWatch {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byScope == nil {
		all.byScope = map[string]*sharedWatch{}
	}
	shared := all.byScope[wanted.key()]
	if shared == nil {
		shared = &sharedWatch{over: make(chan struct{}), newer: make(chan struct{})}
		// It may outlive the stream that has begun it.
		ctx, shared.stop = context.WithCancel(context.WithoutCancel(ctx))
		all.byScope[wanted.key()] = shared
		go all.watch(ctx, machine, wanted, shared)
	}
	shared.followers++
	return shared
}

func (all *views) watch(ctx context.Context, machine action.Machine, wanted scope, shared *sharedWatch) {
	defer close(shared.over)
	_ = machine.Watch(ctx, func(snapshot builder.Snapshot) { // its streams end with it, and their clients connect again
		next := &view{snapshot: snapshot.Within(wanted.workspaces), encoded: map[weak.Pointer[view]][]body{}}
		all.mu.Lock()
		defer all.mu.Unlock()
		close(shared.newer)
		shared.newer = make(chan struct{})
		shared.latest = next
	})
}

func (all *views) leave(shared *sharedWatch, wanted scope) {
	all.mu.Lock()
	defer all.mu.Unlock()
	shared.followers--
	if shared.followers == 0 {
		shared.stop()
		delete(all.byScope, wanted.key())
	}
}
