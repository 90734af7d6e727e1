package lifecycle

import (
	"cmp"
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
		return change(ctx, host, request.Ref, func(b builder.Builder, from source.Source) ([]string, error) {
			if err := cmp.Or(action.Owned(b), startable(b)); err != nil || b.Status.Running() {
				return nil, err
			}
			warnings, err := from.Revive(ctx, b, source.ReviveOptions{Fresh: request.Fresh})
			if err != nil {
				return nil, fmt.Errorf("start %s: %w", b.ID, err)
			}
			return warnings, nil
		})
	},
}

func startable(b builder.Builder) error {
	switch {
	case b.Status == builder.Unknown:
		return action.Readable(b)
	case b.Status.Running():
		return nil
	case b.Unsupported != "":
		return action.Refuse("its source cannot resume it", "%s cannot be started: %s", b.ID, b.Unsupported)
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
		return change(ctx, host, ref, func(b builder.Builder, from source.Source) ([]string, error) {
			_ = host.MarkRead(ctx, b) // a fault of the disk shows in the stop
			return nil, from.Stop(ctx, b)
		})
	},
}

// change acts on a locked builder, and returns it as it is afterwards.
func change(ctx context.Context, host *action.Host, ref builder.Ref, act func(builder.Builder, source.Source) ([]string, error)) (Outcome, error) {
	var outcome Outcome
	err := host.WithAnyBuilder(ctx, ref, func(b builder.Builder, from source.Source) (err error) {
		if outcome.Warnings, err = act(b, from); err == nil {
			outcome.Builder, err = host.Find(ctx, ref)
		}
		return err
	})
	return outcome, err
}
