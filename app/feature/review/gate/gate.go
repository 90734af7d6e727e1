// Package gate declares the answers to a gate of Codev's.
package gate

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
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
		return action.Refuse(action.CodeUnsupported, "answer in its terminal",
			"%s waits at a dialog of its agent's; answer that in its terminal", b.ID)
	case b.Gate == "":
		return action.Refuse(action.CodeNothingToDo, "it is at no gate", "%s is at no gate of Codev's", b.ID)
	case a.Gate != "" && a.Gate != b.Gate:
		return fmt.Errorf("%s has moved on from %s to %s; look at that one first", b.ID, a.Gate, b.Gate)
	}
	return action.Readable(b)
}

// Approve has porch approve the gate, which runs its checks, commits and pushes. Then it tells the builder.
var Approve = action.Action[Answer, Outcome]{
	Name:        "approve",
	Description: "Approves the gate of Codev's that a builder waits at. With `gate`, it is refused if the builder has moved on.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, answer Answer) error {
		return action.Require(snapshot, answer.Ref, action.Trusted, answer.fits)
	},
	Run: action.OnBuilder(func(ctx context.Context, _ *action.Host, s action.Subject, answer Answer) (Outcome, error) {
		gates, err := action.SourceAs[source.Approver](s)
		if err != nil {
			return Outcome{}, err
		}
		if err := gates.Approve(ctx, s.Builder); err != nil {
			return Outcome{}, err
		}
		outcome := Outcome{Gate: s.Builder.Gate}
		outcome.Ref = answer.Ref
		// Run in the worktree, porch does not wake the builder.
		message := source.Message{Text: "The gate " + outcome.Gate + " is approved. Run `porch next` to go on."}
		outcome.Held, err = s.Source.Send(context.WithoutCancel(ctx), s.Builder, message)
		if err != nil {
			outcome.Warnings = append(outcome.Warnings, "it was not told of the approval: "+err.Error())
		}
		return outcome, nil
	}),
}

// RequestChanges tells the builder what to change. The gate goes on waiting.
var RequestChanges = action.Action[Answer, Outcome]{
	Name:        "request-changes",
	Description: "Tells a builder at a gate of Codev's what to change. The gate goes on waiting.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, answer Answer) error {
		if err := action.Require(snapshot, answer.Ref, answer.fits, action.Running); err != nil {
			return err
		}
		return lifecycle.CheckMessage(answer.Text)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, answer Answer) (Outcome, error) {
		text := "The gate " + s.Builder.Gate + " is not approved yet. Make these changes, then ask again:\n" + answer.Text
		delivery, err := lifecycle.Deliver(ctx, host, s, source.Message{Text: text})
		return Outcome{Delivery: delivery, Gate: s.Builder.Gate}, err
	}),
}
