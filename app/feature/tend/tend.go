// Package tend looks after builders between their turns: it waits for them, tells their architects, puts the idle to sleep,
// and has those at a usage limit carry on.
package tend

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
)

// restBetween bounds the cost of a fleet that changes all the time.
const restBetween = 500 * time.Millisecond

// networkReturns is how long after a suspension an agent can reach its model again.
const networkReturns = 30 * time.Second

// tender is what the one watching process remembers, by handle.
type tender struct {
	host    *action.Host
	machine action.Machine
	// told has the stamp of each builder's latest news that is dealt with, and gathered when each architect's is due.
	told     map[string]string
	gathered map[string]time.Time
	// continued has the failure that each was last told to continue after.
	continued map[string]string
	// idleSince is when each that could sleep was first seen so, or was last found unable to.
	idleSince map[string]idling
}

type idling struct{ since, activity time.Time }

// Watch tends a machine's builders until ctx ends. It has a timer only while something is due.
func Watch(ctx context.Context, host *action.Host, machine action.Machine) error {
	t := &tender{
		host: host, machine: machine, told: map[string]string{}, gathered: map[string]time.Time{}, continued: map[string]string{},
	}
	bell := watch.NewBell()
	alarms := watch.NewAlarms(ctx, bell.Ring)
	defer alarms.Close()
	var latest atomic.Pointer[builder.Snapshot]
	latest.Store(&builder.Snapshot{})
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_ = machine.Watch(ctx, func(snapshot builder.Snapshot) { // it ends with the context
			latest.Store(&snapshot)
			bell.Ring()
		})
	}()
	go watch.AfterWakings(ctx, networkReturns, bell.Ring)
	for bell.Await(ctx, restBetween) {
		snapshot := *latest.Load()
		t.forgetGone(snapshot)
		next := builder.Sooner(t.tellArchitects(ctx, snapshot), t.continueDue(ctx, snapshot))
		alarms.At(builder.Sooner(next, t.sleepDue(ctx, snapshot)))
	}
	return nil
}

func (t *tender) forgetGone(snapshot builder.Snapshot) {
	if len(t.told)+len(t.continued) <= 2*len(snapshot.Builders) {
		return
	}
	everyone := snapshot.Everyone()
	gone := func(handle, _ string) bool {
		return !slices.ContainsFunc(everyone, func(b builder.Builder) bool { return b.Handle == handle })
	}
	maps.DeleteFunc(t.told, gone)
	maps.DeleteFunc(t.continued, gone)
}

// sleepDue puts those to sleep that have been idle for as long as the settings say. One that cannot is tried again after as long.
func (t *tender) sleepDue(ctx context.Context, snapshot builder.Snapshot) (next time.Time) {
	before := t.idleSince
	t.idleSince = map[string]idling{}
	if snapshot.SleepAfter == 0 {
		return next
	}
	after := time.Duration(snapshot.SleepAfter * float64(time.Second))
	for _, b := range lifecycle.CouldSleep(snapshot) {
		idle := before[b.Handle]
		if !idle.activity.Equal(b.LastActivity) {
			idle = idling{activity: b.LastActivity}
		}
		idle.since = cmp.Or(idle.since, time.Now())
		if time.Since(idle.since) >= after {
			if _, err := lifecycle.Sleep.Do(ctx, t.machine, b.Ref()); err != nil {
				slog.Debug("an idle builder stays awake", "id", b.ID, "reason", err)
			}
			idle.since = time.Now()
		}
		t.idleSince[b.Handle] = idle
		next = builder.Sooner(next, idle.since.Add(after))
	}
	return next
}
