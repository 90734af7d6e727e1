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
	Name:        "start",
	Description: "Starts a stopped builder in its conversation. `fresh` accepts a new conversation where its own is gone.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request StartRequest) error {
		return action.Require(snapshot, request.Ref, action.Owned, startable, aloneInConversation(snapshot))
	},
	Run: action.OnBuilder(func(
		ctx context.Context, host *action.Host, s action.Subject, request StartRequest,
	) (outcome Outcome, err error) {
		if !s.Builder.Status.Running() {
			outcome.Warnings, err = host.Revive(ctx, s.Builder, s.Source, source.ReviveOptions{Fresh: request.Fresh})
			if err != nil {
				return outcome, fmt.Errorf("start %s: %w", request.ID, err)
			}
		}
		outcome.Builder, err = host.Find(ctx, request.Ref)
		return outcome, err
	}),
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
		return action.Refuse(action.CodeUnsupported, "its source cannot resume it", "%s cannot be started: %s", b.ID, b.Unsupported)
	case b.Unlinked:
		return action.HasFolder(b)
	case b.WorktreeMissing:
		return action.Refuse(action.CodeNoWorktree, "its worktree is gone",
			"%s cannot be started: its worktree %s is gone; put it back, or run `muster rebuild %[1]s`", b.ID, b.WorktreePath)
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
				return action.Refuse(action.CodeBusy, "it is open in "+other.ID,
					"the conversation of %s is open in %s; quit that one first", b.ID, other.ID)
			}
		}
		return nil
	}
}

// Stop ends a builder's agent. It is not offered for recovery afterwards.
var Stop = action.Action[builder.Ref, Outcome]{
	Name:        "stop",
	Description: "Ends a builder's agent and all that it started. The builder is not offered for recovery afterwards.",
	Lock:        action.LockBuilderAsFound,
	Alone:       true,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Outcome, error) {
		_ = host.MarkRead(ctx, s.Builder) // a fault of the disk shows in the stop
		if err := s.Source.Stop(ctx, s.Builder); err != nil {
			return Outcome{}, err
		}
		stopped, err := host.Find(ctx, ref)
		return Outcome{Builder: stopped}, err
	}),
}
