package runs

import (
	"context"
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// unsettled reports whether a run was cut off before it could store what it had made.
func (s archive) unsettled(e entry) bool {
	return e.Status == builder.RunInterrupted && e.Kept == "" && e.NoPatch == "" && safefile.Exists(s.file(e.Run, workDir))
}

// settle does what a runner that was cut off has left undone: it ends the agent, and stores the proposal. The caller holds the lock.
func (s archive) settle(ctx context.Context, e entry, storePatches bool) entry {
	if !s.unsettled(e) {
		return e
	}
	ctx = context.WithoutCancel(ctx)
	_ = platform.EndFamily(ctx, e.Child) // what a survivor writes later is lost, but not what it has written
	r := &runner{order: order{Entry: e, StorePatches: storePatches}, archive: s}
	switch work := s.scratch(e); {
	case e.Mode == builder.ReadOnly:
	case e.Mode != builder.Propose:
		r.Entry.NoPatch = "it was cut off, so see `git status` for what it has changed"
	case e.Agent == headless.Brass:
	// A run from before there was a Dir has no start file, even if its agent has worked.
	case safefile.Exists(work.startFile()), e.Dir == "" && safefile.Exists(work.copy):
		if err := r.takeProposal(ctx); err != nil {
			r.Entry.NoPatch = "it was cut off, and no patch could be taken afterwards"
		}
	}
	r.notePatch()
	if r.store() != nil {
		return e // its files stay, and the next reader tries again
	}
	safefile.Touch(s.latestFile())
	return r.Entry
}

// settled lists a workspace's runs, or everyone's, with the proposals of those that were cut off. It ends no agent.
func settled(ctx context.Context, host *action.Host, workspace string) (entries []entry, faults []string) {
	s := archive{host.Paths}
	due := func(e entry) bool {
		if !s.unsettled(e) {
			return false
		}
		alive, _ := e.Child.Alive()
		return !alive
	}
	entries, faults = s.list(workspace)
	if slices.ContainsFunc(entries, due) {
		if unlock, err := s.lock(ctx); err == nil {
			defer unlock()
			conf, _ := host.Config() // with a broken file, the proposal is kept
			entries, faults = s.list(workspace)
			for i, e := range entries {
				if due(e) {
					entries[i] = s.settle(ctx, e, conf.History.StorePatches)
				}
			}
		}
	}
	s.mark(entries)
	return entries, faults
}
