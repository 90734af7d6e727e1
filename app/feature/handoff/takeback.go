package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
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

// TakeBackRequest asks for a builder that the user has handed off.
type TakeBackRequest struct {
	builder.Ref
	// Trust is as in a pickup.
	Trust bool `json:"trust,omitempty"`
}

// TakeBack makes a builder the user's again, with what its owner has pushed. It starts nothing.
var TakeBack = action.Action[TakeBackRequest, Return]{
	Name:        "takeback",
	Description: "Makes a builder that was handed off the user's again. It starts nothing.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request TakeBackRequest) error {
		return action.Require(snapshot, request.Ref, func(b builder.Builder) error {
			if b.HandedOffTo == "" && (b.Handoff == nil ||
				b.Handoff.State != builder.HandoffQueued && b.Handoff.State != builder.HandoffFailed) {
				return action.Refuse(action.CodeNothingToDo, "it is yours", "%s is not handed off, so there is nothing to take back", b.ID)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(
		ctx context.Context, host *action.Host, s action.Subject, request TakeBackRequest,
	) (result Return, err error) {
		err = queue(host.Store).Delete(s.Builder.Handle)
		if err == nil && s.Builder.HandedOffTo != "" {
			result, err = takeBack(ctx, host, s.Builder, s.Source, request.Trust)
		}
		if err != nil {
			return result, fmt.Errorf("%s was not taken back: %w", request.ID, err)
		}
		result.Builder, err = host.Find(ctx, request.Ref)
		return result, err
	}),
}

func takeBack(ctx context.Context, host *action.Host, b builder.Builder, from source.Source, trust bool) (result Return, err error) {
	t := ownershipOf(host.Store, b)
	me, err := user(ctx, host, b.Workspace)
	origin, remoteErr := remoteOf(ctx, b.Workspace)
	if err = cmp.Or(err, remoteErr); err != nil {
		return result, err
	}
	if err := git.ForgetHalfMade(origin.Repository, b.WorktreePath); err != nil {
		return result, err
	}
	now, err := origin.read(ctx, t.Key)
	if err != nil {
		return result, err
	}
	t = t.after(now.stored)
	if t.Stage == held {
		return result, t.become(host.Store, held) // it never left
	}
	// All is fetched first: once the builder is the user's, only this machine can fail.
	arrival, err := t.fetchArrival(ctx, origin, now)
	if err != nil {
		return result, err
	}
	arrival.trusted = trust
	if !trust {
		if arrival.hold, err = (inspection{ownership: t, origin: origin, record: t.Record, arrival: arrival}).hold(ctx); err != nil {
			return result, err
		}
	}
	if err := t.reclaim(ctx, origin, now, me); err != nil {
		return result, err
	}
	ctx = context.WithoutCancel(ctx)
	t.StopDue = false
	result.From = t.Record.From
	if err := t.become(host.Store, receiving); err != nil {
		return result, err
	}
	// An agent that was started there meanwhile would load the files as they come.
	if arrival.hold.holds() && b.Status.Running() {
		err = from.Stop(ctx, b)
	}
	if err == nil {
		result.Salvaged, err = t.bringIn(ctx, host, origin, b, arrival)
	}
	if err != nil {
		return result, fmt.Errorf("it is yours again, but what @%s did is not in its worktree yet: %w; then take it back again",
			result.From, err)
	}
	result.Warnings = assign(ctx, b.Workspace, t.Record)
	return result, t.become(host.Store, held)
}

// reclaim makes the builder the user's on the remote, unless an earlier attempt has.
func (t *ownership) reclaim(ctx context.Context, origin remote, now view, me string) error {
	if t.Stage == receiving && t.holds(t.Record) {
		return nil
	}
	record := t.Record.next(builder.HandoffTakenBack, t.Holder)
	record.From = t.Record.To
	record.To = me
	record.Note = ""
	err := t.swapWithoutConversation(ctx, origin, now, record)
	if _, lost := errors.AsType[*lostError](err); lost {
		return fmt.Errorf("%w just now; take it back again if you still want it", err)
	}
	return err
}

// swapWithoutConversation replaces the record, and removes the work from the remote if a conversation is packed with it.
func (t *ownership) swapWithoutConversation(ctx context.Context, origin remote, now view, record Record) error {
	var removals []git.Update
	if record.Conversation {
		removals = append(removals, git.Update{Ref: workRefs + t.Key})
	}
	record.Conversation = false
	if err := origin.swap(ctx, t.Key, now.stored, record, removals...); err != nil {
		return err
	}
	t.Record = record
	return nil
}

// leftConversation reports whether the user's take-back has left a conversation on the remote, as that of an earlier release did.
func (t ownership) leftConversation(now view) bool {
	return t.Stage == held && now.Record.State == builder.HandoffTakenBack && now.Record.Conversation && t.holds(now.Record)
}
