package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/lifecycle"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/worktree"
)

// Return is a builder that is the user's again.
type Return struct {
	lifecycle.Outcome
	// From is who had it. It is empty where only a queued handoff was called off.
	From string `json:"from,omitempty"`
	// Salvaged is the id under which the trash has the worktree as it was, if it had to make way.
	Salvaged string `json:"salvaged,omitempty"`
}

// Summary words the result.
func (r Return) Summary() string {
	switch {
	case r.From == "":
		return r.ID + " stays with you."
	case r.Salvaged != "":
		return fmt.Sprintf("Took %s back from @%s. Its worktree as you had it is in the trash, as %s.", r.ID, r.From, r.Salvaged)
	}
	return fmt.Sprintf("Took %s back from @%s.", r.ID, r.From)
}

// TakeBack makes a builder the user's again, with what its owner has pushed. It starts nothing.
var TakeBack = action.Action[builder.Ref, Return]{
	Name: "takeback",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, func(b builder.Builder) error {
			if b.HandedOffTo == "" && (b.Handoff == nil || b.Handoff.State != builder.HandoffQueued && b.Handoff.State != builder.HandoffFailed) {
				return action.Refuse("it is yours", "%s is not handed off, so there is nothing to take back", b.ID)
			}
			return nil
		})
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, ref builder.Ref) (result Return, err error) {
		err = host.WithAnyBuilder(ctx, ref, func(b builder.Builder, _ source.Source) (err error) {
			if err = queue(host.Store).Delete(b.Handle); err == nil && b.HandedOffTo != "" {
				result, err = takeBack(ctx, host, b)
			}
			if err != nil {
				return fmt.Errorf("%s was not taken back: %w", b.ID, err)
			}
			result.Builder, err = host.Find(ctx, ref)
			return err
		})
		return result, err
	},
}

func takeBack(ctx context.Context, host *action.Host, b builder.Builder) (result Return, err error) {
	t := tieOf(host.Store, b)
	me, err := user(ctx, host, b.Workspace)
	origin, remoteErr := remoteOf(ctx, b.Workspace)
	if err = cmp.Or(err, remoteErr); err != nil {
		return result, err
	}
	if err := worktree.ForgetHalfMade(origin.Repository, b.WorktreePath); err != nil {
		return result, err
	}
	now, err := origin.read(ctx, t.Key)
	if err != nil {
		return result, err
	}
	if t = t.after(now.stored); t.Stance == held {
		return result, t.become(host.Store, held) // it never left
	}
	// All is fetched first: once the builder is the user's, only this machine can fail.
	arrival, err := t.fetchArrival(ctx, origin, now)
	if err != nil {
		return result, err
	}
	if t.Stance != receiving || !t.holds(t.Record) {
		record := t.Record.next(builder.HandoffTakenBack, t.Holder)
		record.From, record.To, record.Note = t.Record.To, me, ""
		if err := origin.swap(ctx, t.Key, now.stored, record); err != nil {
			if _, lost := errors.AsType[*lostError](err); lost {
				return result, fmt.Errorf("%w just now; take it back again if you still want it", err)
			}
			return result, err
		}
		t.Record = record
	}
	ctx, t.StopDue, result.From = context.WithoutCancel(ctx), false, t.Record.From
	if err := t.become(host.Store, receiving); err != nil {
		return result, err
	}
	if result.Salvaged, err = t.bringIn(ctx, host, origin, b, arrival); err != nil {
		return result, fmt.Errorf("it is yours again, but what @%s did is not in its worktree yet: %w; then take it back again", result.From, err)
	}
	result.Warnings = assign(ctx, b.Workspace, t.Record)
	return result, t.become(host.Store, held)
}
