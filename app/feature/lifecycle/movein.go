package lifecycle

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// MoveRequest asks for a hand-started agent to be taken over.
type MoveRequest struct {
	builder.Ref
	// Cancel takes back a request that waits for the end of a turn.
	Cancel bool `json:"cancel,omitempty"`
	// Due carries such a request out, and does nothing if it has been taken back.
	Due bool `json:"due,omitempty"`
}

// MoveIn ends a hand-started agent between two turns, and resumes its conversation in Muster's own tmux.
var MoveIn = action.Action[MoveRequest, Outcome]{
	Name: "move-in",
	Description: "Ends a hand-started agent and resumes its conversation in Muster. In the middle of a turn, the builder is marked " +
		"`moving`, and the tray or `muster serve` does it when the turn ends. `cancel` takes that mark away.",
	Lock: action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request MoveRequest) error {
		return action.Require(snapshot, request.Ref, action.Running, movable)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request MoveRequest) (outcome Outcome, err error) {
		mover, err := action.SourceAs[source.Mover](s)
		if err != nil {
			return outcome, err
		}
		wanted := !request.Cancel && (s.Builder.Moving || !request.Due)
		now := wanted && AtRest(s.Builder)
		// The mark goes first, so that a move which fails is not tried for ever.
		if err := mover.MarkMoving(ctx, s.Builder, wanted && !now); err != nil {
			return outcome, err
		}
		if now {
			// Once its agent has been ended, it is not left stopped.
			ctx = context.WithoutCancel(ctx)
			if outcome.Warnings, err = move(ctx, host, s); err != nil {
				return outcome, fmt.Errorf("%s was not moved: %w", request.ID, err)
			}
		}
		outcome.Builder, err = host.Find(ctx, request.Ref)
		return outcome, err
	}),
}

// AtRest reports whether ending a builder's agent would cut nothing off.
func AtRest(b builder.Builder) bool { return b.Status == builder.Idle && !b.Background }

func movable(b builder.Builder) error {
	switch {
	case !b.InUsersTerminal:
		return action.Refuse(action.CodeNothingToDo, "it is in Muster", "%s was not started by hand, so there is nothing to move", b.ID)
	case b.MustChoose:
		return action.Refuse(action.CodeUnsupported, "its conversation is a guess",
			"the conversation of %s is a guess; quit it, and choose one with `muster recover`", b.ID)
	case b.ConversationID == "":
		return action.Refuse(action.CodeNothingToDo, "nothing was said to it", "%s has no conversation yet; say something to it first",
			b.ID)
	}
	return nil
}

func move(ctx context.Context, host *action.Host, s action.Subject) ([]string, error) {
	if err := s.Source.Stop(ctx, s.Builder); err != nil {
		return nil, err
	}
	stopped := s.Builder
	stopped.Status = builder.Stopped
	stopped.Processes = nil
	return host.Revive(ctx, stopped, s.Source, source.ReviveOptions{})
}

// MoveWords says what has come of a MoveIn.
func MoveWords(b builder.Builder) string {
	switch {
	case b.Moving:
		return b.ID + " moves into Muster when its turn ends."
	case b.InUsersTerminal:
		return b.ID + " stays in your terminal."
	}
	return b.ID + " now runs in Muster, in the same conversation."
}
