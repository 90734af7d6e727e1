// Package slow is how Muster waits for another program. Slow is not failed: what
// the user asked for waits until it is cancelled, and says what it waits for.
// Only a look, such as a listing, gives up.
package slow

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// tellAfter is when a wait becomes worth a word.
	tellAfter = 3 * time.Second
	// Glance is how long a look waits for one answer.
	Glance = 4 * time.Second
)

// NoAnswerError says that a look gave up. What it asked may yet be answered.
type NoAnswerError struct{ From string }

func (e *NoAnswerError) Error() string {
	return fmt.Sprintf("%s did not answer within %v", e.From, Glance)
}

type (
	briefKey  struct{}
	tellerKey struct{}
)

// Briefly returns a context for a look, in which each Wait gives up after a Glance.
func Briefly(ctx context.Context) context.Context { return context.WithValue(ctx, briefKey{}, true) }

// teller knows the long waits of one piece of work, oldest first.
type teller struct {
	tell func(what string)

	mu    sync.Mutex // guards waits, and is held during tell
	waits []*wait
}

type wait struct{ what string }

// Telling returns a context whose work has tell called with what it has long been waiting for, and with "" when it goes on.
// Whoever is told of ctx's own work still is.
func Telling(ctx context.Context, tell func(what string)) context.Context {
	outer, _ := ctx.Value(tellerKey{}).([]*teller)
	return context.WithValue(ctx, tellerKey{}, append(slices.Clone(outer), &teller{tell: tell}))
}

// Wait begins a wait for something, such as "tmux". It returns the context to wait in, and what to call afterwards.
// In a look, that context ends with a NoAnswerError as its cause.
func Wait(ctx context.Context, what string) (_ context.Context, over func()) {
	if ctx.Value(briefKey{}) != nil {
		return context.WithTimeoutCause(ctx, Glance, &NoAnswerError{From: what})
	}
	tellers, _ := ctx.Value(tellerKey{}).([]*teller)
	var mu sync.Mutex // guards ended, so that no wait is told of after its end
	ended := false
	w := &wait{what: what}
	timer := time.AfterFunc(tellAfter, func() {
		mu.Lock()
		defer mu.Unlock()
		for _, t := range tellers {
			if !ended {
				t.add(w)
			}
		}
	})
	return ctx, func() {
		timer.Stop()
		mu.Lock()
		defer mu.Unlock()
		ended = true
		for _, t := range tellers {
			t.remove(w)
		}
	}
}

func (t *teller) add(w *wait) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waits = append(t.waits, w)
	t.tell(w.what)
}

func (t *teller) remove(w *wait) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.Index(t.waits, w)
	if i < 0 {
		return
	}
	t.waits = slices.Delete(t.waits, i, i+1)
	still := ""
	if len(t.waits) > 0 {
		still = t.waits[len(t.waits)-1].what
	}
	t.tell(still)
}
