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
	running map[builder.Ref]bool
	untold  []builder.Builder
}

// See takes in a snapshot, and reports whether it shows a new crash.
func (w *Crashes) See(snapshot builder.Snapshot) (news bool) {
	running := map[builder.Ref]bool{}
	stopped := []builder.Builder(nil)
	for _, b := range snapshot.Everyone() {
		ref := b.Ref()
		untold := slices.ContainsFunc(w.untold, func(other builder.Builder) bool { return other.Ref() == ref })
		// A start that fails is told of by whoever asked for it.
		starting := snapshot.ReviveOf(ref).State.Pending()
		running[ref] = !starting && (b.Status.Running() ||
			w.running[ref] && b.Status == builder.Unknown && !snapshot.Machine(b.Machine).Dark)
		if crashed(b) && !starting && (w.running[ref] || untold) {
			stopped = append(stopped, b)
			news = news || !untold
		}
	}
	w.running = running
	w.untold = stopped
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
