package live

import (
	"context"
	"time"

	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// Follow reads one builder whenever it may have changed, with no feed and so with no tray, until it is as wanted.
// wanted may name a time at which to look again though nothing happens.
func (r Reader) Follow(ctx context.Context, ref builder.Ref, wanted func(builder.Builder) (bool, time.Time)) (builder.Builder, error) {
	bell := watch.NewBell()
	alarms := watch.NewAlarms(ctx, bell.Ring)
	defer alarms.Close()
	for {
		now, err := r.readAfresh(ctx, source.Query{Only: &ref, Watched: true})
		if err != nil {
			return builder.Builder{}, err
		}
		b, err := now.Find(ref)
		if err != nil {
			return b, err
		}
		done, again := wanted(b)
		if done {
			return b, nil
		}
		triggers := now.allTriggers()
		triggers.Deadline = builder.Sooner(triggers.Deadline, again)
		alarms.Set(triggers)
		if !bell.Await(ctx, restBetween) {
			return b, ctx.Err()
		}
	}
}
