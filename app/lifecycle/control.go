package lifecycle

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// StartRequest asks for a stopped builder to be started, whyever it stopped.
type StartRequest struct {
	builder.Ref
	// Fresh accepts a new conversation where the builder's own is gone.
	Fresh bool `json:"fresh,omitempty"`
}

// Start starts a stopped builder in its conversation. A running one is left alone.
var Start = action.Action[StartRequest, Outcome]{
	Name: "start",
	Check: func(snapshot builder.Snapshot, request StartRequest) error {
		return action.Require(snapshot, request.Ref, action.Owned, startable, aloneInConversation(snapshot))
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request StartRequest) (Outcome, error) {
		var outcome Outcome
		err := host.WithBuilder(ctx, request.Ref, func(b builder.Builder, from source.Source) (err error) {
			if err := startable(b); err != nil {
				return err
			}
			if !b.Status.Running() {
				if outcome.Warnings, err = host.Revive(ctx, b, from, source.ReviveOptions{Fresh: request.Fresh}); err != nil {
					return fmt.Errorf("start %s: %w", b.ID, err)
				}
			}
			outcome.Builder, err = host.Find(ctx, request.Ref)
			return err
		})
		return outcome, err
	},
}

func startable(b builder.Builder) error {
	switch {
	case b.Status == builder.Unknown:
		return action.Readable(b)
	case b.Status.Running():
		return nil
	case len(b.Untrusted) > 0:
		return action.Trusted(b)
	case b.Unsupported != "":
		return action.Refuse("its source cannot resume it", "%s cannot be started: %s", b.ID, b.Unsupported)
	case b.Unlinked:
		return action.HasFolder(b)
	case b.WorktreeMissing:
		return action.Refuse("its worktree is gone", "%s cannot be started: its worktree %s is gone; put it back, or clean the builder up", b.ID, b.WorktreePath)
	}
	return nil
}

// aloneInConversation refuses to start a second agent in one conversation.
func aloneInConversation(snapshot builder.Snapshot) action.Rule {
	return func(b builder.Builder) error {
		if b.Status != builder.Stopped || b.ConversationID == "" {
			return nil
		}
		for _, other := range snapshot.Everyone() {
			if other.OpenConversation() == b.ConversationID {
				return action.Refuse("it is open in "+other.ID, "the conversation of %s is open in %s; quit that one first", b.ID, other.ID)
			}
		}
		return nil
	}
}

// Stop ends a builder's agent. It is not offered for recovery afterwards.
var Stop = action.Action[builder.Ref, Outcome]{
	Name: "stop",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref)
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, ref builder.Ref) (Outcome, error) {
		var outcome Outcome
		err := host.WithBuilderAsFound(ctx, ref, func(b builder.Builder, from source.Source) (err error) {
			_ = host.MarkRead(ctx, b) // a fault of the disk shows in the stop
			if err := from.Stop(ctx, b); err != nil {
				return err
			}
			outcome.Builder, err = host.Find(ctx, ref)
			return err
		})
		return outcome, err
	},
}
