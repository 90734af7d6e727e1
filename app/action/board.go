package action

import (
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// Board shows how far this process's revives have come: the latest for each builder.
type Board struct {
	// Changed is called after every change.
	Changed func()
	// Posted, if set, is also told of each new state.
	Posted func(builder.Revive)

	mu      sync.Mutex // guards revives
	revives []builder.Revive
}

// resultLife is how long a result stays on the board.
const resultLife = time.Hour

// Post shows a revive's new state, and returns it as shown.
func (b *Board) Post(revive builder.Revive) builder.Revive {
	revive.At, revive.OK = time.Now(), revive.State == builder.Recovered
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

// CancelQueued calls off the revives that have not begun.
func (b *Board) CancelQueued() {
	b.update(func() {
		for i := range b.revives {
			if b.revives[i].State == builder.Queued {
				b.revives[i].State = builder.Cancelled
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
