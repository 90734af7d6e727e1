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

// sameChange is how long a reading waits for the rest of a change, since an agent writes several files for one.
const sameChange = 10 * time.Millisecond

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

	mu  sync.Mutex // guards due
	due outdated
}

// NewFeed returns a feed that is not yet running.
func NewFeed(reader Reader) *Feed {
	return &Feed{reader: reader, wake: watch.NewBell(), due: outdated{}}
}

// Refresh asks for a new reading. It never blocks.
func (f *Feed) Refresh() { f.note(part{kind: everything}) }

// NoteRevives says that the reader's revives have changed.
func (f *Feed) NoteRevives() { f.note(part{kind: reviveList}) }

// Nudge asks for a new reading, though nothing is known to have changed.
func (f *Feed) Nudge() {
	f.mark(part{kind: everything})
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

func (f *Feed) note(one part) {
	f.mark(one)
	f.asked.Add(1)
	f.wake.Ring()
}

func (f *Feed) mark(one part) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.due[one] = true
}

func (f *Feed) takeDue() outdated {
	f.mu.Lock()
	defer f.mu.Unlock()
	due := f.due
	f.due = outdated{}
	return due
}

// Run reads whatever a trigger has outdated, until ctx ends.
func (f *Feed) Run(ctx context.Context) error {
	alarms := watch.NewParts(ctx, f.note)
	defer alarms.Close()
	var last reading
	f.mark(part{kind: everything})
	for {
		asked := f.asked.Load()
		f.catchUp(slow.Briefly(ctx), &last, f.takeDue(), alarms)
		f.answered.Store(asked)
		if !f.wake.Gather(ctx, restBetween, sameChange) {
			return nil
		}
	}
}

// catchUp reads as little as it can: the builders that have changed, else all but those that have not, else everything.
func (f *Feed) catchUp(ctx context.Context, last *reading, due outdated, alarms *watch.Parts[part]) {
	unwatched := alarms.Fault()
	revives := last.Revives
	if due.has(reviveList) {
		revives = f.reader.Revives()
		for _, one := range last.endedRevives(revives) {
			due[one] = true
		}
	}
	switch {
	case len(due) == 0:
	case due.has(everything) || !f.whole.Load() || last.query.State.Fault != nil:
		f.readAll(ctx, last, alarms)
	case due.has(theRest) || due.has(recordList) || !f.readRows(ctx, last, due, revives, alarms):
		f.readAround(ctx, last, due, revives, alarms)
	}
	if (alarms.Fault() == nil) != (unwatched == nil) {
		f.Refresh()
	}
}

func (f *Feed) readRows(ctx context.Context, last *reading, due outdated, revives []builder.Revive, alarms *watch.Parts[part]) bool {
	changed, ok := f.reader.fold(ctx, last, due)
	if !ok {
		return false
	}
	if len(changed) > 0 || due.has(reviveList) {
		last.Snapshot = last.Replacing(changed...)
		last.Revives = revives
		f.Replace(new(last.Snapshot))
	}
	for handle := range due.handles() {
		alarms.Update(part{oneRow, handle}, last.triggers[part{oneRow, handle}])
	}
	return true
}

// readAround reads all but the rows that nothing has outdated.
func (f *Feed) readAround(ctx context.Context, last *reading, due outdated, revives []builder.Revive, alarms *watch.Parts[part]) {
	for handle := range due.handles() {
		delete(last.query.Kept, handle)
	}
	query := last.query
	query.Unchanged = map[string]*builder.Builder{}
	for b := range last.Rows() {
		if _, kept := query.Kept[b.Handle]; kept {
			query.Unchanged[b.Handle] = b
		}
	}
	earlier := last.triggers
	now, err := f.reader.read(ctx, query, revives, due.hasRecords())
	now.query.Unchanged = nil
	if !f.show(ctx, last, now, err, alarms.Fault()) {
		return
	}
	for one, triggers := range now.triggers {
		alarms.Update(one, triggers)
	}
	for one, triggers := range earlier {
		_, wasRead := now.triggers[one]
		_, kept := now.query.Kept[one.handle]
		_, stored := now.triggers[part{oneRecord, one.handle}]
		switch {
		case wasRead:
		case kept && stored:
			now.triggers[one] = triggers
		default:
			delete(now.query.Kept, one.handle)
			alarms.Forget(one)
		}
	}
}

func (f *Feed) readAll(ctx context.Context, last *reading, alarms *watch.Parts[part]) {
	now, err := f.reader.readAfresh(ctx, source.Query{Watched: true, Viewed: f.viewed.Load()})
	if f.show(ctx, last, now, err, alarms.Fault()) {
		alarms.Set(now.triggers)
	}
}

// show publishes a reading and makes it the last, unless it was cut off.
func (f *Feed) show(ctx context.Context, last *reading, now reading, unread, unwatched error) bool {
	if ctx.Err() != nil {
		return false
	}
	if unread != nil {
		now.Problems = append(now.Problems, builder.Problem{Source: StateProblem, Message: unread.Error(), Dark: true})
	}
	if unwatched != nil {
		now.addProblems(WatchProblem, unwatched.Error())
	}
	keepLastKnown(&now.Snapshot, last.Snapshot)
	if f.viewed.Load() {
		all := now.triggers[part{kind: everything}]
		watchPlots(now.Snapshot, &all)
		now.triggers[part{kind: everything}] = all
	}
	f.Publish(&now.Snapshot)
	f.whole.Store(unread == nil)
	// The published one, which knows its place among those that the watchers have seen.
	published, _ := f.Get()
	*last = now
	last.Snapshot = *published
	return true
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
