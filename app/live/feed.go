package live

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform/slow"
)

// restBetween is the least time between two readings. Changes that come within
// it, or during a slow reading, collapse into one.
const restBetween = 30 * time.Millisecond

// Feed pushes snapshots to any number of watchers.
type Feed struct {
	Latest
	reader Reader
	wake   watch.Bell
	viewed atomic.Bool
	// asked counts the calls for a reading, and answered those that the latest snapshot came after.
	asked, answered atomic.Uint64
	// whole is false while the state cannot be read.
	whole atomic.Bool
}

// NewFeed returns a feed that is not yet running.
func NewFeed(reader Reader) *Feed { return &Feed{reader: reader, wake: watch.NewBell()} }

// Refresh asks for a new reading. It never blocks.
func (f *Feed) Refresh() {
	f.asked.Add(1)
	f.wake.Ring()
}

// Nudge asks for a new reading, though nothing is known to have changed.
func (f *Feed) Nudge() { f.wake.Ring() }

// SetViewed says whether a window shows the feed, which is worth more looking.
func (f *Feed) SetViewed(viewed bool) {
	f.viewed.Store(viewed)
	f.Refresh()
}

// Current returns the latest snapshot if nothing is known to have outdated it, else nil.
func (f *Feed) Current() *builder.Snapshot {
	if !f.whole.Load() || f.asked.Load() != f.answered.Load() {
		return nil
	}
	snapshot, _ := f.Get()
	return snapshot
}

// Run reads whenever a trigger fires, until ctx ends.
func (f *Feed) Run(ctx context.Context) error {
	alarms := watch.NewAlarms(ctx, f.Refresh)
	defer alarms.Close()

	var last builder.Snapshot
	for {
		asked := f.asked.Load()
		viewed := f.viewed.Load()
		snapshot, triggers, err := f.reader.read(slow.Briefly(ctx), source.Query{Watched: true, Viewed: viewed})
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			snapshot.Problems = append(snapshot.Problems, builder.Problem{Source: StateProblem, Message: err.Error(), Dark: true})
		}
		unwatched := alarms.Fault()
		if unwatched != nil {
			snapshot.Problems = append(snapshot.Problems, builder.Problem{Source: WatchProblem, Message: unwatched.Error()})
		}
		keepLastKnown(&snapshot, last)
		if viewed {
			watchPlots(snapshot, &triggers)
		}
		last = snapshot
		f.Publish(&snapshot)
		f.whole.Store(err == nil)
		f.answered.Store(asked)
		alarms.Set(triggers)
		if (alarms.Fault() == nil) != (unwatched == nil) {
			f.Refresh()
		}

		if !f.wake.Await(ctx, restBetween) {
			return nil
		}
	}
}

// watchPlots is for a window only: a workspace's parent may be as busy as the home folder.
func watchPlots(snapshot builder.Snapshot, wake *watch.Triggers) {
	dark := slices.ContainsFunc(snapshot.Problems, func(problem builder.Problem) bool { return problem.Dark })
	for _, plot := range snapshot.Plots {
		wake.Files = append(wake.Files, plot.Path)
		dark = dark || plot.Dark != ""
	}
	if dark {
		wake.Deadline = builder.Sooner(wake.Deadline, time.Now().Add(source.RetryDarkAfter))
	}
}
