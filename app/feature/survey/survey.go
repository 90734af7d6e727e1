// Package survey adds to the snapshot what costs git or sampling: standings, conflicts,
// ports, leftovers and activity. It runs only while somebody watches it.
package survey

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/conflict"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/store"
)

// restBetween bounds the cost of a builder that commits in a loop.
const restBetween = 300 * time.Millisecond

// Once returns a snapshot with its details, all but activity, which takes watching.
func Once(ctx context.Context, state *store.Store, snapshot builder.Snapshot) builder.Snapshot {
	var latest findings
	finder := newFinder(state)
	defer finder.close()
	finder.find(ctx, snapshot, func(found findings) { latest = found })
	return latest.addTo(snapshot, nil, findListening(ctx, snapshot.Builders))
}

func newFinder(state *store.Store) *finder {
	return &finder{store: state, holdings: map[string]counted{}, conflicts: map[string]*conflict.Finder{}}
}

// Survey is the detailed twin of a feed.
type Survey struct {
	feed   *live.Feed
	store  *store.Store
	latest live.Latest

	life     sync.Mutex // guards watchers and stop
	watchers int
	stop     func()

	mu    sync.Mutex // guards the rest, which the next watcher starts from
	plain builder.Snapshot
	found findings
	// activity and listening are never changed, only replaced.
	activity  map[builder.Ref]builder.Activity
	listening map[builder.Ref][]int
	// looks counts the calls of LookAgain.
	looks map[builder.Ref]int
	// bell has the findings made again.
	bell watch.Bell
}

// New returns a survey that nobody watches yet.
func New(feed *live.Feed, state *store.Store) *Survey {
	return &Survey{feed: feed, store: state, looks: map[builder.Ref]int{}, bell: watch.NewBell()}
}

// LookAgain has a builder's files read again, since somebody else than its agent may have changed them.
func (s *Survey) LookAgain(ref builder.Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.looks[ref]++
	s.bell.Ring()
}

// Watch is live.Feed's, with details. Statuses never wait for git: its findings follow.
func (s *Survey) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	s.count(+1)
	defer s.count(-1)
	return s.latest.Watch(ctx, show)
}

func (s *Survey) count(change int) {
	s.life.Lock()
	defer s.life.Unlock()
	s.watchers += change
	switch {
	case s.watchers == 0:
		s.stop()
		s.feed.SetViewed(false)
		s.latest.Publish(nil)
	case s.watchers == 1 && change > 0:
		ctx, cancel := context.WithCancel(context.Background())
		var running sync.WaitGroup
		ports := watch.NewBell()
		running.Go(func() { _ = s.feed.Watch(ctx, func(plain builder.Snapshot) { s.take(ctx, plain, ports) }) })
		running.Go(func() { s.keepFinding(ctx) })
		running.Go(func() { s.keepListening(ctx, ports) })
		s.stop = func() {
			cancel()
			running.Wait()
		}
	}
}

func (s *Survey) take(ctx context.Context, plain builder.Snapshot, ports watch.Bell) {
	s.mu.Lock()
	defer s.mu.Unlock()
	activity := map[builder.Ref]builder.Activity{}
	for _, b := range plain.Everyone() {
		activity[b.Ref()] = s.activity[b.Ref()]
		if time.Since(b.LastOutput) < builder.ActivityBuckets*builder.ActivityBucket {
			activity[b.Ref()] = activity[b.Ref()].With(b.LastOutput)
		}
	}
	earlier, _ := s.latest.Get()
	if earlier == nil || !slices.Equal(places(plain), places(s.plain)) {
		s.bell.Ring()
	}
	if earlier == nil || !slices.Equal(servers(plain), servers(s.plain)) {
		ports.Ring()
	}
	s.plain = plain
	s.activity = activity
	s.publish(ctx)
}

// publish shows all that is known, while somebody watches. The caller holds mu.
func (s *Survey) publish(ctx context.Context) {
	if ctx.Err() == nil {
		s.latest.Publish(new(s.found.addTo(s.plain, s.activity, s.listening)))
	}
}

// places sums up all of a snapshot that the findings depend on.
func places(snapshot builder.Snapshot) (places []string) {
	for _, plot := range snapshot.Plots {
		places = append(places, plot.Path, plot.Dark)
	}
	for _, b := range snapshot.Everyone() {
		places = append(places, b.ID, b.WorktreePath, b.Branch, b.Base, b.Dark, strconv.FormatBool(b.WorktreeMissing), turnStamp(b))
		if b.Pull != nil {
			places = append(places, b.Pull.State)
		}
	}
	return append(places, strconv.Itoa(len(snapshot.Problems)))
}

func (s *Survey) keepFinding(ctx context.Context) {
	alarms := watch.NewAlarms(ctx, s.bell.Ring)
	defer alarms.Close()
	finder := newFinder(s.store)
	defer finder.close()
	// The first rest leaves the processor to the window that is opening.
	for first := true; s.bell.Await(ctx, restBetween); first = false {
		if first {
			s.feed.SetViewed(true)
		}
		s.mu.Lock()
		plain := s.plain
		finder.looks = maps.Clone(s.looks)
		s.mu.Unlock()
		finder.find(ctx, plain, func(found findings) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if ctx.Err() == nil {
				s.found = found
			}
			s.publish(ctx)
		})
		alarms.Set(watch.Triggers{Files: append(finder.watch, s.store.Touched()...)})
	}
}
