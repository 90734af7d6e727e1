// Package gate declares the answers to a gate of Codev's.
package gate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/lifecycle"
	"github.com/muster-app/muster/app/source"
)

// Answer is the user's word on a gate.
type Answer struct {
	builder.Ref
	// Gate, if set, is the one that the user was shown. The builder may have moved on to another.
	Gate string `json:"gate,omitempty"`
	// Text says what to change.
	Text string `json:"text,omitempty"`
}

// Outcome is a gate that was answered.
type Outcome struct {
	lifecycle.Delivery
	Gate     string   `json:"gate"`
	Warnings []string `json:"warnings,omitempty"`
}

func (a Answer) fits(b builder.Builder) error {
	switch {
	case b.HandedOffTo != "":
		return action.Owned(b)
	case b.Gate == "" && b.Status == builder.Waiting:
		return action.Refuse("answer in its terminal", "%s waits at a dialog of its agent's; answer that in its terminal", b.ID)
	case b.Gate == "":
		return action.Refuse("it is at no gate", "%s is at no gate of Codev's", b.ID)
	case a.Gate != "" && a.Gate != b.Gate:
		return fmt.Errorf("%s has moved on from %s to %s; look at that one first", b.ID, a.Gate, b.Gate)
	}
	return action.Readable(b)
}

// Approve has porch approve the gate, which runs its checks, commits and pushes. Then it tells the builder.
var Approve = action.Action[Answer, Outcome]{
	Name: "approve",
	Check: func(snapshot builder.Snapshot, answer Answer) error {
		return action.Require(snapshot, answer.Ref, action.Trusted, answer.fits)
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, answer Answer) (outcome Outcome, err error) {
		err = host.WithBuilder(ctx, answer.Ref, func(b builder.Builder, from source.Source) error {
			if err := answer.fits(b); err != nil {
				return err
			}
			if err := host.Codev.Approve(ctx, b); err != nil {
				return err
			}
			outcome.Ref, outcome.Gate = b.Ref(), b.Gate
			// Run in the worktree, porch does not wake the builder.
			message := source.Message{Text: "The gate " + b.Gate + " is approved. Run `porch next` to go on."}
			if outcome.Held, err = from.Send(context.WithoutCancel(ctx), b, message); err != nil {
				outcome.Warnings = append(outcome.Warnings, "it was not told of the approval: "+err.Error())
			}
			return nil
		})
		return outcome, err
	},
}

// RequestChanges tells the builder what to change. The gate goes on waiting.
var RequestChanges = action.Action[Answer, Outcome]{
	Name: "request-changes",
	Check: func(snapshot builder.Snapshot, answer Answer) error {
		return cmp.Or(action.Require(snapshot, answer.Ref, answer.fits, action.Running), lifecycle.CheckMessage(answer.Text))
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, answer Answer) (Outcome, error) {
		b, _ := snapshot.Find(answer.Ref)
		text := "The gate " + b.Gate + " is not approved yet. Make these changes, then ask again:\n" + answer.Text
		delivery, err := lifecycle.Send.Run(ctx, host, snapshot, lifecycle.SendRequest{Ref: answer.Ref, Text: text})
		return Outcome{Delivery: delivery, Gate: b.Gate}, err
	},
}
