package news

import (
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// Interruptions finds the builders that have come back from a turn that was cut off. A machine's first answer is no news.
type Interruptions struct {
	rows builder.Follower
	// back have yet to be told to carry on.
	back []builder.Builder
	// told has the process that each was in when the user was told.
	told map[builder.Ref]int
	// awaited are the machines whose first answer is yet to come.
	awaited map[string]bool
}

// See takes in a snapshot, and reports whether something is untold.
func (w *Interruptions) See(snapshot builder.Snapshot) bool {
	changed, everyone := w.rows.Next(snapshot)
	var back []builder.Builder
	if !everyone {
		back = slices.Clone(w.back)
		for _, b := range changed {
			back = without(back, b.Ref())
		}
	}
	w.back = slices.Concat(back, slices.DeleteFunc(changed, func(b builder.Builder) bool {
		return !b.Status.Running() || !b.Attention.Is(builder.IsInterrupted) || b.HeldMessages > 0
	}))
	first := w.told == nil
	if first {
		w.told = map[builder.Ref]int{}
	}
	for _, b := range w.back {
		if first || w.awaited[b.Machine] {
			w.told[b.Ref()] = b.PID
		}
	}
	w.awaited = awaitedMachines(snapshot)
	return slices.ContainsFunc(w.back, w.isUntold)
}

func (w *Interruptions) isUntold(b builder.Builder) bool { return w.told[b.Ref()] != b.PID }

// Tell returns all that are interrupted if any is untold, so that one notice has the whole count.
func (w *Interruptions) Tell(conf config.Config) []builder.Builder {
	untold := slices.ContainsFunc(w.back, w.isUntold)
	for _, b := range w.back {
		w.told[b.Ref()] = b.PID
	}
	if !untold || !conf.NotifyGates {
		return nil
	}
	return w.back
}

// Stands reports whether a builder that was told of is still interrupted.
func (w *Interruptions) Stands(told builder.Builder) bool {
	return slices.Contains(builder.Refs(w.back), told.Ref())
}

func awaitedMachines(snapshot builder.Snapshot) map[string]bool {
	awaited := map[string]bool{}
	for _, machine := range snapshot.Machines {
		awaited[machine.Name] = machine.Connecting
	}
	return awaited
}
