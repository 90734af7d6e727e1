package desk

import (
	"context"
	"reflect"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/platform/slow"
)

// Reading is something that a view shows and that no snapshot has.
type Reading[Request, Result any] struct {
	Action  action.Action[Request, Result]
	Request Request
	// Soonest and Latest, if set, are for what nothing announces. The pause between two readings grows while they are the same.
	Soonest, Latest time.Duration
	// Prepare is called off Fyne's goroutine with each result that is new. What it returns is called on that.
	Prepare func(Result, error) func()
}

// Read reads until ctx ends: at once, and again at each call of the function that it returns.
func Read[Request, Result any](ctx context.Context, d *Desk, reading Reading[Request, Result]) (again func()) {
	bell := watch.NewBell()
	go func() {
		pauses := slow.Backoff(reading.Soonest, reading.Latest)
		var last *Result
		for {
			result, err := reading.Action.Do(ctx, d.Machine, reading.Request)
			if ctx.Err() != nil {
				return
			}
			if err != nil || !reflect.DeepEqual(&result, last) {
				show := reading.Prepare(result, err)
				d.ToUI(func() {
					if ctx.Err() == nil {
						show()
					}
				})
			}
			if err == nil && !reflect.DeepEqual(&result, last) {
				pauses.Reset()
			}
			last = &result
			if err != nil {
				last = nil
			}
			var due <-chan time.Time
			if reading.Soonest > 0 {
				due = time.After(pauses.NextBackOff())
			}
			select {
			case <-ctx.Done():
			case <-bell:
			case <-due:
			}
		}
	}()
	return bell.Ring
}
