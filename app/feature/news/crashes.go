package news

import (
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// crashed reports whether a builder has stopped against the user's will.
func crashed(b builder.Builder) bool {
	return b.Status == builder.Stopped && b.Ending == "" && b.HandedOffTo == "" && b.LastError == ""
}

// Crashes finds the builders that stop while it looks on. The login's offer, or that for a machine's restart, has the others.
type Crashes struct {
	rows     builder.Follower
	revives  []builder.Revive
	machines []builder.Machine
	running  map[builder.Ref]bool
	untold   []builder.Builder
}

// See takes in a snapshot, and reports whether it shows a new crash.
func (w *Crashes) See(snapshot builder.Snapshot) (news bool) {
	// Each row's verdict rests on these too.
	if !builder.SameList(w.revives, snapshot.Revives) || !builder.SameList(w.machines, snapshot.Machines) {
		w.rows = builder.Follower{}
	}
	w.revives = snapshot.Revives
	w.machines = snapshot.Machines
	changed, everyone := w.rows.Next(snapshot)
	wasRunning, wasUntold := w.running, builder.Refs(w.untold)
	if everyone {
		w.running = map[builder.Ref]bool{}
		w.untold = nil
	}
	// A start that fails is told of by whoever asked for it.
	starting := map[builder.Ref]bool{}
	for i := range snapshot.Revives {
		if revive := &snapshot.Revives[i]; revive.State.Pending() {
			starting[revive.Ref] = true
		}
	}
	for _, b := range changed {
		ref := b.Ref()
		ran, untold := wasRunning[ref], slices.Contains(wasUntold, ref)
		w.running[ref] = !starting[ref] && (b.Status.Running() || ran && b.Status == builder.Unknown && !snapshot.Machine(b.Machine).Dark)
		if untold {
			w.untold = without(w.untold, ref)
		}
		if crashed(b) && !starting[ref] && (ran || untold) {
			w.untold = append(w.untold, b)
			news = news || !untold
		}
	}
	return news
}

// Tell returns the untold crashes that the user wants to hear of. Lack of memory is always told.
func (w *Crashes) Tell(conf config.Config) []builder.Builder {
	builders := w.untold
	w.untold = nil
	if conf.NotifyGates {
		return builders
	}
	return slices.DeleteFunc(builders, func(b builder.Builder) bool { return !b.OutOfMemory })
}

// CrashStands reports whether a builder whose crash was told has yet to be started again or dealt with.
func CrashStands(snapshot builder.Snapshot, told builder.Builder) bool {
	b, err := snapshot.Find(told.Ref())
	return err == nil && (crashed(b) || b.Status == builder.Unknown)
}
