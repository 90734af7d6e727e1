package handoff

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// follow brings this machine in line with the remote's record of a builder.
func (t tie) follow(ctx context.Context, host *action.Host, origin remote, now view) error {
	isDue := t.StopDue || t.Stance == closing || t.Stance == sending || t.mayBeMerged(now) || t.leftConversation(now)
	if !isDue && reflect.DeepEqual(t.after(now.stored), t) {
		return nil
	}
	unlock, err := source.LockBuilder(ctx, host.Paths, t.Ref)
	if err != nil {
		return err
	}
	defer unlock()
	// An action may have changed both while the lock was waited for.
	if t, err = ties(host.Store).Get(t.Key); err != nil {
		return nil // it has just been closed
	}
	if now, err = origin.read(ctx, t.Key); err != nil {
		return err
	}
	if t = t.after(now.stored); t.Stance == closing {
		return t.close(ctx, host.Store, origin, now)
	}
	if t.isLostPickup(host) {
		return ties(host.Store).Delete(t.Key)
	}
	if t.leftConversation(now) {
		_ = t.swapWithoutConversation(ctx, origin, now, now.Record) // the next check tries again
	}
	if t.mayBeMerged(now) {
		if t.Checked = t.mergeStamp(now); t.closeIfMerged(ctx, origin, now) != nil {
			t.Checked = ""
		}
	}
	return t.settle(ctx, host)
}

// isLostPickup reports whether the tie is all that is left of a pickup that lost its race.
func (t tie) isLostPickup(host *action.Host) bool {
	return t.Stance == away && t.Work == "" && t.Handle != "" && t.Record.State != builder.HandoffOffered && !safefile.Exists(host.Paths.Builder(t.Handle))
}

// settle stores the tie, and stops the agent of a builder that has become someone else's.
func (t tie) settle(ctx context.Context, host *action.Host) error {
	b, err := host.Find(ctx, t.Ref)
	if _, gone := errors.AsType[*builder.NotFoundError](err); (gone || err == nil && !t.isFor(b)) && t.Stance == away {
		t.StopDue = false
	}
	if err := t.become(host.Store, t.Stance); err != nil || !t.StopDue {
		return err
	}
	from, sourceErr := host.SourceOf(b)
	if err = cmp.Or(err, sourceErr); err != nil {
		return err
	}
	return t.stopAgent(ctx, host, b, from)
}

func (t tie) mergeStamp(now view) string {
	return now.branch(t.Record.Branch) + " " + now.branch(t.Record.Base)
}

// mayBeMerged reports whether the branch or its base has moved on the remote since that was last ruled out.
func (t tie) mayBeMerged(now view) bool {
	return t.Stance == away && now.Commit != "" && t.Record.State != builder.HandoffClosed && now.branch(t.Record.Base) != "" && t.mergeStamp(now) != t.Checked
}

// isMerged reports whether the remote's base has come to have the branch's work.
func (r Record) isMerged(ctx context.Context, origin remote, now view) bool {
	base, tip := now.branch(r.Base), r.Commit
	wanted := []string{base}
	if pushed := now.branch(r.Branch); pushed != "" && pushed != r.Pushed {
		tip, wanted = pushed, append(wanted, pushed)
	}
	return base != "" && (tip != r.Commit || !r.Landed) && origin.Fetch(ctx, wanted...) == nil && origin.Has(ctx, base, tip)
}

// closeIfMerged is the donor's doing, since the owner may never start Muster again. The owner keeps the builder.
func (t *tie) closeIfMerged(ctx context.Context, origin remote, now view) error {
	if !t.Record.isMerged(ctx, origin, now) {
		return nil
	}
	closed := now.Record.next(builder.HandoffClosed, now.Record.Holder)
	err := origin.swap(ctx, t.Key, now.stored, closed, git.Update{Ref: workRefs + t.Key})
	if err == nil {
		t.Record = closed
	}
	return err
}

// close tells the remote that a builder has been cleaned up here, and forgets the tie.
func (t tie) close(ctx context.Context, state *store.Store, origin remote, now view) (err error) {
	switch {
	case now.Commit == "":
	case now.Record.State != builder.HandoffClosed && t.holds(now.Record):
		err = origin.swap(ctx, t.Key, now.stored, now.Record.next(builder.HandoffClosed, t.Holder), git.Update{Ref: workRefs + t.Key})
	case now.Record.State == builder.HandoffClosed && !t.holds(now.Record):
		// Both sides are done with it.
		_ = origin.Swap(ctx, now.Commit, false, git.Update{Ref: recordRefs + t.Key}) // a closed record harms nothing
	}
	if err != nil {
		return err
	}
	return ties(state).Delete(t.Key)
}

// Close closes the record of a builder that has just been cleaned up, if it has one. The caller holds the builder's lock.
func Close(ctx context.Context, host *action.Host, b builder.Builder) (warnings []string) {
	_ = queue(host.Store).Delete(b.Handle) // its waiter ends with the builder anyway
	t := tieOf(host.Store, b)
	if t.Key == "" {
		return nil
	}
	if t.Record.Seq == 0 {
		_ = ties(host.Store).Delete(t.Key) // it was never sent
		return nil
	}
	origin, err := remoteOf(ctx, b.Workspace)
	var now view
	if err = cmp.Or(t.become(host.Store, closing), err); err == nil {
		now, err = origin.read(ctx, t.Key)
	}
	if err == nil {
		err = t.close(ctx, host.Store, origin, now)
	}
	if err != nil {
		return []string{"its handoff is closed at the next check, since it could not be now: " + err.Error()}
	}
	return nil
}
