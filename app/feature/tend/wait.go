package tend

import (
	"context"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
)

// passingQuestion is how long a question must stand, where no dialog is seen. opencode reports one even where it answers it itself.
const passingQuestion = 10 * time.Second

// WaitRequest asks to wait for a builder.
type WaitRequest struct {
	builder.Ref
	// By is the builder or the architect that asks, if one does. An architect is not told again what it has waited for.
	By builder.Ref `json:"by,omitzero"`
}

// Wait returns a builder once nothing more will happen to it by itself.
var Wait = action.Action[WaitRequest, builder.Builder]{
	Name:        "wait",
	Description: "Returns a builder once its turn is over, it needs the user or it has stopped. A turn yet to begin is waited for.",
	Check: func(snapshot builder.Snapshot, request WaitRequest) error {
		return action.Require(snapshot, request.Ref)
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request WaitRequest) (builder.Builder, error) {
		b, err := host.Follow(ctx, request.Ref, func(b builder.Builder) (bool, time.Time) { return settled(b, time.Now()) })
		if err == nil && b.Director != "" && b.Director == lifecycle.DirectorOf(snapshot, request.By) {
			noteTold(host, b)
		}
		return b, err
	},
}

// settled says whether a builder has come to rest and, if not, when time alone may change that. It is pure.
func settled(b builder.Builder, now time.Time) (bool, time.Time) {
	switch {
	case b.Status == builder.Unknown:
		return b.Dark == "", time.Time{}
	case b.Status == builder.Working, b.Status == builder.Idle && b.HeldMessages > 0:
		return false, time.Time{}
	case b.Attention.Asks() && len(b.Attention.Choices) == 0:
		until := b.Attention.Since.Add(passingQuestion)
		return !now.Before(until), until
	case b.Status == builder.Idle:
		return !now.Before(b.Signs.OwedUntil), b.Signs.OwedUntil
	}
	return true, time.Time{}
}

// Trouble says why a builder that has come to rest has not simply finished its turn, or "". It is pure.
func Trouble(b builder.Builder) string {
	switch {
	case b.Attention.Asks():
		return "waits for the user's answer"
	case b.Attention.Is(builder.HasError):
		return "has failed"
	case b.Attention.Is(builder.IsInterrupted):
		return "was interrupted"
	case b.Status == builder.Stalled:
		return "has stalled"
	case b.Status == builder.Unknown:
		return "cannot be read"
	case b.Status == builder.Stopped && !b.Asleep:
		return "has stopped"
	}
	return ""
}
