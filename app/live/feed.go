package live

import (
	"context"
	"slices"
	"sync"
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
	// everything is true once more may have changed than what files tell.
	everything atomic.Bool

	mu    sync.Mutex // guards files
	files map[string]bool
}

// NewFeed returns a feed that is not yet running.
func NewFeed(reader Reader) *Feed {
	return &Feed{reader: reader, wake: watch.NewBell(), files: map[string]bool{}}
}

// Refresh asks for a new reading. It never blocks.
func (f *Feed) Refresh() {
	f.everything.Store(true)
	f.noteDue()
}

// Nudge asks for a new reading, though nothing is known to have changed.
func (f *Feed) Nudge() {
	f.everything.Store(true)
	f.wake.Ring()
}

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

// noteFile asks for a reading of whatever a file concerns.
func (f *Feed) noteFile(path string) {
	f.mu.Lock()
	f.files[path] = true
	f.mu.Unlock()
	f.noteDue()
}

func (f *Feed) noteDue() {
	f.asked.Add(1)
	f.wake.Ring()
}

func (f *Feed) takeFiles() map[string]bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	files := f.files
	f.files = map[string]bool{}
	return files
}

// Run reads whenever a trigger fires, until ctx ends: the builders that it concerns where it can tell, and else everything.
func (f *Feed) Run(ctx context.Context) error {
	alarms := watch.NewNamingAlarms(ctx, f.Refresh, f.noteFile)
	defer alarms.Close()
	due := watch.NewAlarms(ctx, f.noteDue)
	defer due.Close()

	var last reading
	f.everything.Store(true)
	for {
		asked := f.asked.Load()
		files := f.takeFiles()
		if f.everything.Swap(false) || !f.readPart(ctx, &last, files, alarms) {
			f.readAll(ctx, &last, alarms)
		}
		f.answered.Store(asked)
		due.At(last.ownDeadline())
		if !f.wake.Await(ctx, restBetween) {
			return nil
		}
	}
}

func (f *Feed) readPart(ctx context.Context, last *reading, files map[string]bool, alarms *watch.Alarms) bool {
	handles, alone := last.concerned(files, time.Now())
	if !alone || !f.whole.Load() || len(handles) == 0 {
		return alone && len(handles) == 0
	}
	result, ok := f.reader.fold(slow.Briefly(ctx), last, handles)
	if result.changed {
		f.Replace(new(last.Snapshot))
	}
	// A file may have changed between the reading and its first watch.
	if len(result.rewatch) > 0 && alarms.SetFiles(last.triggers().Files) {
		for _, file := range result.rewatch {
			f.noteFile(file)
		}
	}
	return ok
}

func (f *Feed) readAll(ctx context.Context, last *reading, alarms *watch.Alarms) {
	viewed := f.viewed.Load()
	now, err := f.reader.read(slow.Briefly(ctx), source.Query{Watched: true, Viewed: viewed})
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		now.Problems = append(now.Problems, builder.Problem{Source: StateProblem, Message: err.Error(), Dark: true})
	}
	unwatched := alarms.Fault()
	if unwatched != nil {
		now.Problems = append(now.Problems, builder.Problem{Source: WatchProblem, Message: unwatched.Error()})
	}
	keepLastKnown(&now.Snapshot, last.Snapshot)
	if viewed {
		watchPlots(now.Snapshot, &now.common)
	}
	*last = now
	f.Publish(new(now.Snapshot))
	f.whole.Store(err == nil)
	triggers := now.triggers()
	triggers.Deadline = now.common.Deadline
	alarms.Set(triggers)
	if (alarms.Fault() == nil) != (unwatched == nil) {
		f.Refresh()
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
