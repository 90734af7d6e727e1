package action

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform/slow"
)

// Board shows how far this process's revives have come: the latest for each builder.
type Board struct {
	// Changed is called after every change.
	Changed func()
	// Posted, if set, is also told of each new state.
	Posted func(builder.Revive)

	mu      sync.Mutex // guards revives and callOff
	revives []builder.Revive
	// callOff ends the revives that are under way, by builder. Two requests may have one each.
	callOff map[*builder.Ref]context.CancelFunc
}

// resultLife is how long a result stays on the board.
const resultLife = time.Hour

// Post shows a revive's new state, and returns it as shown.
func (b *Board) Post(revive builder.Revive) builder.Revive {
	revive.At = time.Now()
	revive.OK = revive.State == builder.Recovered
	b.update(func() {
		b.revives = slices.DeleteFunc(b.revives, func(old builder.Revive) bool {
			return old.Ref == revive.Ref || !old.State.Pending() && time.Since(old.At) > resultLife
		})
		b.revives = append(b.revives, revive)
	})
	if b.Posted != nil {
		b.Posted(revive)
	}
	return revive
}

// Forget drops the result of a builder that is gone, which a later one with its id must not inherit.
func (b *Board) Forget(ref builder.Ref) {
	b.update(func() {
		b.revives = slices.DeleteFunc(b.revives, func(old builder.Revive) bool { return old.Ref == ref && !old.State.Pending() })
	})
}

// Follow returns the context for a builder's revive. The board shows what that waits for, and can end it.
func (b *Board) Follow(ctx context.Context, ref builder.Ref) (_ context.Context, over func()) {
	ctx, cancel := context.WithCancel(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.callOff == nil {
		b.callOff = map[*builder.Ref]context.CancelFunc{}
	}
	b.callOff[&ref] = cancel
	return slow.Telling(ctx, func(what string) { b.showWait(ref, what) }), func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.callOff, &ref)
		cancel()
	}
}

func (b *Board) showWait(ref builder.Ref, what string) {
	b.update(func() {
		for i, revive := range b.revives {
			if revive.Ref == ref && revive.State.Pending() {
				b.revives[i].WaitingFor = what
			}
		}
	})
}

// Cancel calls off the revives that have not begun, and those that are held up. Any other is about to end by itself.
func (b *Board) Cancel() {
	b.update(func() {
		for i, revive := range b.revives {
			if revive.State == builder.Queued {
				b.revives[i].State = builder.Cancelled
			} else if revive.WaitingFor == "" {
				continue
			}
			for ref, cancel := range b.callOff {
				if *ref == revive.Ref {
					cancel()
				}
			}
		}
	})
}

// Cancelled reports whether a builder's revive has been called off.
func (b *Board) Cancelled(ref builder.Ref) bool {
	return slices.ContainsFunc(b.List(), func(revive builder.Revive) bool {
		return revive.Ref == ref && revive.State == builder.Cancelled
	})
}

// List returns the board's content.
func (b *Board) List() []builder.Revive {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]builder.Revive{}, b.revives...)
}

func (b *Board) update(change func()) {
	b.mu.Lock()
	change()
	b.mu.Unlock()
	if b.Changed != nil {
		b.Changed()
	}
}
