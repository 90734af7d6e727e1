package news

import (
	"fmt"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
)

func newStore(t *testing.T) *store.Store {
	t.Helper()
	home := t.TempDir()
	paths, err := config.Paths{ConfigDir: home, Data: home}.Prepare()
	expect.OK(t, err)
	return store.New(paths)
}

func snapshotOf(builders ...builder.Builder) builder.Snapshot {
	return builder.Snapshot{Builders: builders, MaxAgeDays: 7}
}

func ids(builders []builder.Builder) (text string) {
	for _, b := range builders {
		text += b.ID + " "
	}
	return text
}

func TestOnlyABuilderThatWasSeenToRunCrashes(t *testing.T) {
	var crashes Crashes
	earlier := builder.Builder{ID: "earlier", Status: builder.Stopped}
	crashes.See(snapshotOf(earlier, builder.Builder{ID: "a", Status: builder.Idle}, builder.Builder{ID: "quit", Status: builder.Idle}))
	crashed := builder.Builder{ID: "a", Status: builder.Stopped}
	after := snapshotOf(earlier, crashed, builder.Builder{ID: "quit", Status: builder.Stopped, Ending: builder.Finished})
	expect.Equal(t, "there is news", crashes.See(after), true)
	expect.Equal(t, "those told of", ids(crashes.Tell(config.Default())), "a ")
	expect.Equal(t, "there is news again", crashes.See(after), false)
	expect.Equal(t, "it stands", CrashStands(after, crashed), true)
	expect.Equal(t, "it stands once it runs", CrashStands(snapshotOf(builder.Builder{ID: "a", Status: builder.Idle}), crashed), false)
}

func TestAnInterruptionIsToldOnceForEachRevive(t *testing.T) {
	back := func(id, machine string, pid int) builder.Builder {
		cut := &builder.Attention{Kind: builder.IsInterrupted}
		return builder.Builder{ID: id, Machine: machine, PID: pid, Status: builder.Idle, Attention: cut}
	}
	var interruptions Interruptions
	first := snapshotOf(back("old", "local", 1))
	first.Machines = []builder.Machine{{Name: "far", Connecting: true}}
	expect.Equal(t, "the first snapshot is news", interruptions.See(first), false)
	expect.Equal(t, "a first answer is news", interruptions.See(snapshotOf(back("old", "local", 1), back("r", "far", 2))), false)

	revived := snapshotOf(back("old", "local", 1), back("r", "far", 3))
	expect.Equal(t, "a revive is news", interruptions.See(revived), true)
	expect.Equal(t, "those told of", ids(interruptions.Tell(config.Default())), "old r ")
	expect.Equal(t, "it is news again", interruptions.See(revived), false)
	interruptions.See(snapshotOf())
	expect.Equal(t, "it stands once it has been continued", interruptions.Stands(revived.Builders[0]), false)
}

func TestARunIsToldOfWhenItEnds(t *testing.T) {
	now := time.Now()
	runs := Runs{Since: now}
	for i, step := range []struct {
		status  builder.RunStatus
		started time.Time
		told    int
	}{
		{builder.RunSucceeded, now.Add(-time.Hour), 0},
		{builder.RunRunning, now.Add(-time.Hour), 0}, {builder.RunSucceeded, now.Add(-time.Hour), 1}, {builder.RunSucceeded, now, 0},
		{builder.RunRunning, now, 0}, {builder.RunCancelled, now, 0},
	} {
		told := runs.See(builder.Snapshot{Runs: []builder.Run{{ID: "r", Status: step.status, StartedAt: step.started}}})
		expect.Equal(t, fmt.Sprint("step ", i), len(told), step.told)
	}
}

func TestWhatWasToldOutlastsTheTray(t *testing.T) {
	state := newStore(t)
	NewTold(state).Add("change")
	NewOffers(state, "first login").NoteLogin(snapshotOf())
	expect.Equal(t, "the change was told", NewTold(state).Has("change"), true)
	expect.Equal(t, "another was told", NewTold(state).Has("other"), false)
	expect.Equal(t, "an offer is due in that login", NewOffers(state, "first login").DueAtLogin(), false)
	expect.Equal(t, "an offer is due in the next", NewOffers(state, "second login").DueAtLogin(), true)
}

func TestAnotherMachineIsOfferedOnceForEachRestart(t *testing.T) {
	state := newStore(t)
	offers := NewOffers(state, "login")
	connected := time.Now()
	see := func(boot string, stopped ...string) int {
		machine := builder.Machine{Name: "far", Boot: boot, Since: connected}
		snapshot := snapshotOf()
		snapshot.Machines = []builder.Machine{machine}
		for _, id := range stopped {
			snapshot.Builders = append(snapshot.Builders, builder.Builder{ID: id, Machine: "far", Status: builder.Stopped})
		}
		defer offers.NoteMachine(snapshot, machine)
		return len(offers.DueOn(snapshot, machine))
	}
	expect.Equal(t, "at the first connection", see("one", "a"), 1)
	expect.Equal(t, "after a crash in sight", see("one", "a", "b"), 0)
	offers = NewOffers(state, "login")
	expect.Equal(t, "for the next tray", see("one", "a", "b"), 0)
	connected = connected.Add(time.Minute)
	expect.Equal(t, "after its restart", see("two", "a", "b"), 2)
}
