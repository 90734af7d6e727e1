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
func (t ownership) follow(ctx context.Context, host *action.Host, origin remote, now view) error {
	isDue := t.StopDue || t.Stage == closing || t.Stage == sending || t.mayBeMerged(now) || t.leftConversation(now)
	if !isDue && reflect.DeepEqual(t.after(now.stored), t) {
		return nil
	}
	unlock, err := source.LockBuilder(ctx, host.Paths, t.Ref)
	if err != nil {
		return err
	}
	defer unlock()
	// An action may have changed both while the lock was waited for.
	if t, err = ownerships(host.Store).Get(t.Key); err != nil {
		return nil // it has just been closed
	}
	if now, err = origin.read(ctx, t.Key); err != nil {
		return err
	}
	t = t.after(now.stored)
	if t.Stage == closing {
		return t.close(ctx, host.Store, origin, now)
	}
	if t.isLostPickup(host) {
		return ownerships(host.Store).Delete(t.Key)
	}
	if t.leftConversation(now) {
		_ = t.swapWithoutConversation(ctx, origin, now, now.Record) // the next check tries again
	}
	if t.mayBeMerged(now) {
		t.Checked = t.mergeStamp(now)
		if t.closeIfMerged(ctx, origin, now) != nil {
			t.Checked = ""
		}
	}
	return t.settle(ctx, host)
}

// isLostPickup reports whether the ownership is all that is left of a pickup that lost its race.
func (t ownership) isLostPickup(host *action.Host) bool {
	return t.Stage == away && t.Work == "" && t.Handle != "" && t.Record.State != builder.HandoffOffered &&
		!safefile.Exists(host.Paths.Builder(t.Handle))
}

// settle stores the ownership, and stops the agent of a builder that has become someone else's.
func (t ownership) settle(ctx context.Context, host *action.Host) error {
	b, err := host.Find(ctx, t.Ref)
	if _, gone := errors.AsType[*builder.NotFoundError](err); (gone || err == nil && !t.isFor(b)) && t.Stage == away {
		t.StopDue = false
	}
	if err := t.become(host.Store, t.Stage); err != nil || !t.StopDue {
		return err
	}
	from, sourceErr := host.SourceOf(b)
	if err = cmp.Or(err, sourceErr); err != nil {
		return err
	}
	return t.stopAgent(ctx, host, b, from)
}

func (t ownership) mergeStamp(now view) string {
	return now.branch(t.Record.Branch) + " " + now.branch(t.Record.Base)
}

// mayBeMerged reports whether the branch or its base has moved on the remote since that was last ruled out.
func (t ownership) mayBeMerged(now view) bool {
	return t.Stage == away && now.Commit != "" && t.Record.State != builder.HandoffClosed && now.branch(t.Record.Base) != "" &&
		t.mergeStamp(now) != t.Checked
}

// isMerged reports whether the remote's base has come to have the branch's work.
func (r Record) isMerged(ctx context.Context, origin remote, now view) bool {
	base := now.branch(r.Base)
	tip := r.Commit
	wanted := []string{base}
	if pushed := now.branch(r.Branch); pushed != "" && pushed != r.Pushed {
		tip = pushed
		wanted = append(wanted, pushed)
	}
	return base != "" && (tip != r.Commit || !r.Landed) && origin.Fetch(ctx, wanted...) == nil && origin.Has(ctx, base, tip)
}

// closeIfMerged is the donor's doing, since the owner may never start Muster again. The owner keeps the builder.
func (t *ownership) closeIfMerged(ctx context.Context, origin remote, now view) error {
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

// close tells the remote that a builder has been cleaned up here, and forgets the ownership.
func (t ownership) close(ctx context.Context, state *store.Store, origin remote, now view) (err error) {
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
	return ownerships(state).Delete(t.Key)
}

// Close closes the record of a builder that has just been cleaned up, if it has one. The caller holds the builder's lock.
func Close(ctx context.Context, host *action.Host, b builder.Builder) (warnings []string) {
	_ = queue(host.Store).Delete(b.Handle) // its waiter ends with the builder anyway
	t := ownershipOf(host.Store, b)
	if t.Key == "" {
		return nil
	}
	if t.Record.Seq == 0 {
		_ = ownerships(host.Store).Delete(t.Key) // it was never sent
		return nil
	}
	origin, err := remoteOf(ctx, b.Workspace)
	var now view
	if err = errors.Join(err, t.become(host.Store, closing)); err == nil {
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
