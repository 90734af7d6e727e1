package machine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// Problem is the source of the problems of the list of machines.
const Problem = "machines"

// restBetween lets the changes of many machines make one snapshot.
const restBetween = 5 * time.Millisecond

// Local is this machine.
type Local interface {
	action.Machine
	action.Detailer
	wire.Holder
}

// Fleet is this machine together with the others. It implements action.Machine.
type Fleet struct {
	local   Local
	paths   config.Paths
	store   *store.Store
	actions action.Table
	booted  Booted
	// outdated rings when a link has changed, and bare and detailed are the others' parts, joined.
	outdated       watch.Bell
	bare, detailed live.Latest

	mu     sync.Mutex // guards the rest
	links  []*link
	faults []string
	// keeping is the life of Keep, once that runs.
	keeping context.Context
	viewers int
	// tray has the connections, for a command that has found one running. noTray says that it is not to be asked.
	tray   *wire.Client
	noTray bool
}

// Booted is told of another machine once for each of its boots, with that machine's own snapshot.
type Booted func(name string, machine action.Doer, own builder.Snapshot)

// Parts are what a fleet is made of.
type Parts struct {
	Local   Local
	Paths   config.Paths
	Store   *store.Store
	Actions action.Table
	Booted  Booted
}

// NewFleet returns a fleet that has connected to nobody.
func NewFleet(parts Parts) *Fleet {
	return &Fleet{
		local: parts.Local, paths: parts.Paths, store: parts.Store, actions: parts.Actions, booted: parts.Booted,
		outdated: watch.NewBell(),
	}
}

// Local implements api.Fleet.
func (f *Fleet) Local() action.Machine { return f.local }

// current brings the links in line with the stored list, and returns them.
func (f *Fleet) current() []*link {
	f.mu.Lock()
	defer f.mu.Unlock()
	entries, faults := readEntries(f.store)
	var links []*link
	for _, e := range entries {
		i := slices.IndexFunc(f.links, func(l *link) bool { return l.Name == e.Name })
		if i >= 0 && f.links[i].AddedAt.Equal(e.AddedAt) && f.links[i].RenewedAt.Equal(e.RenewedAt) {
			links = append(links, f.links[i])
			continue
		}
		if i >= 0 {
			f.links[i].close()
		}
		l := newLink(e, memoryOf(f.paths, e), f.outdated.Ring)
		links = append(links, l)
		if f.keeping != nil {
			keep(f.keeping, l, f.viewers > 0, f.booted)
		}
	}
	for _, l := range f.links {
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.Name == l.Name }) {
			l.close()
			l.memory.forget()
		}
	}
	if !slices.Equal(links, f.links) || !slices.Equal(faults, f.faults) {
		f.outdated.Ring()
	}
	f.links = links
	f.faults = faults
	return links
}

func (f *Fleet) link(name string) (*link, error) {
	links := f.current()
	if i := slices.IndexFunc(links, func(l *link) bool { return l.Name == name }); i >= 0 {
		return links[i], nil
	}
	return nil, unknown(name)
}

// Check refuses a name that no machine has.
func (f *Fleet) Check(name string) error {
	_, err := f.link(name)
	return err
}

// HasOthers reports whether any machine is on the list.
func (f *Fleet) HasOthers() bool { return len(f.current()) > 0 }

// Close ends every connection.
func (f *Fleet) Close() {
	f.mu.Lock()
	links := f.links
	f.mu.Unlock()
	var closing sync.WaitGroup
	for _, l := range links {
		closing.Go(l.close)
	}
	closing.Wait()
}

// Connect makes this the process that keeps a connection to each machine, until ctx ends. Keep must follow.
func (f *Fleet) Connect(ctx context.Context) {
	f.mu.Lock()
	if f.keeping == nil {
		f.keeping = ctx
		f.noTray = true
		f.links = nil
	}
	f.mu.Unlock()
	f.current()
}

// Keep follows the machines, and the list of them, until ctx ends.
func (f *Fleet) Keep(ctx context.Context) error {
	f.Connect(ctx)
	defer f.Close()
	listed := watch.NewBell()
	alarms := watch.NewAlarms(ctx, listed.Ring)
	defer alarms.Close()
	woke := platform.Wakings(ctx)
	for listed.Ring(); ; time.Sleep(restBetween) {
		select {
		case <-ctx.Done():
			return nil
		case <-f.outdated:
		case <-listed:
			alarms.Set(watch.Triggers{Files: []string{entriesOf(f.store).Pattern()}})
			f.current()
		case <-woke:
			f.wake()
		}
		f.bare.Publish(new(f.others(false)))
		f.detailed.Publish(new(f.others(true)))
	}
}

// wake has each connection checked, and each dark machine tried, since this one has slept.
func (f *Fleet) wake() {
	for _, l := range f.current() {
		l.keeper.woke.Ring()
	}
}

// AwaitFirstTries returns once each machine has answered or failed, or ctx has ended.
func (f *Fleet) AwaitFirstTries(ctx context.Context) {
	for _, l := range f.current() {
		select {
		case <-l.tried:
		case <-ctx.Done():
		}
	}
}

// others joins what is known of the other machines, and asks them nothing.
func (f *Fleet) others(detail bool) builder.Snapshot {
	f.mu.Lock()
	defer f.mu.Unlock()
	var parts []builder.Snapshot
	for _, l := range f.links {
		parts = append(parts, l.view(detail && f.viewers > 0))
	}
	return f.ownFaults().With(parts...)
}

// ownFaults needs mu.
func (f *Fleet) ownFaults() (part builder.Snapshot) {
	for _, fault := range f.faults {
		part.Problems = append(part.Problems, builder.Problem{Source: Problem, Message: fault})
	}
	return part
}

// Snapshot implements action.Machine. The others are as they last said.
func (f *Fleet) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	snapshot, err := f.local.Snapshot(ctx)
	return snapshot.With(f.others(false)), err
}

// Held implements wire.Holder.
func (f *Fleet) Held() (builder.Snapshot, bool) {
	snapshot, held := f.local.Held()
	return snapshot.With(f.others(false)), held
}

// Watch implements action.Machine. It shows nothing unless Keep runs.
func (f *Fleet) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	return watchBoth(ctx, f.local, &f.bare, show)
}

func watchBoth(ctx context.Context, local action.Machine, others *live.Latest, show func(builder.Snapshot)) error {
	var own live.Latest
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { _ = local.Watch(ctx, func(snapshot builder.Snapshot) { own.Replace(&snapshot) }) })
	for {
		here, newerHere := own.Get()
		there, newerThere := others.Get()
		if here != nil && there != nil {
			show(here.With(*there))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-newerHere:
		case <-newerThere:
		}
	}
}

// detailedFleet has every machine add its details, for as long as somebody watches.
type detailedFleet struct{ *Fleet }

// Detailed implements action.Detailer.
func (f *Fleet) Detailed() action.Machine { return detailedFleet{f} }

func (d detailedFleet) Snapshot(ctx context.Context) (builder.Snapshot, error) {
	snapshot, err := d.local.Detailed().Snapshot(ctx)
	return snapshot.With(d.Ask(ctx, "", true)), err
}

func (d detailedFleet) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	d.countViewers(+1)
	defer d.countViewers(-1)
	return watchBoth(ctx, d.local.Detailed(), &d.detailed, show)
}

func (f *Fleet) countViewers(change int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.viewers += change
	for _, l := range f.links {
		if l.keeper != nil {
			l.keeper.setDetail(f.viewers > 0)
		}
	}
}
