package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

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
		return check(snapshot, request.Ref, startable)
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request StartRequest) (Outcome, error) {
		return change(ctx, host, request.Ref, func(b builder.Builder, from source.Source) ([]string, error) {
			if err := startable(b); err != nil || b.Status.Running() {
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
		return cannotTell(b)
	case b.Status.Running():
		return nil
	case b.Unsupported != "":
		return fmt.Errorf("%s cannot be started: %s", b.ID, b.Unsupported)
	case b.WorktreeMissing:
		return fmt.Errorf("%s cannot be started: its worktree %s is gone; put it back, or clean the builder up", b.ID, b.WorktreePath)
	}
	return nil
}

// Stop ends a builder's agent. It is not offered for recovery afterwards.
var Stop = action.Action[builder.Ref, Outcome]{
	Name: "stop",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		_, err := snapshot.Find(ref)
		return err
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, ref builder.Ref) (Outcome, error) {
		return change(ctx, host, ref, func(b builder.Builder, from source.Source) ([]string, error) {
			return nil, from.Stop(ctx, b)
		})
	},
}

// SendRequest asks for text to be given to a builder's agent.
type SendRequest struct {
	builder.Ref
	Text string `json:"text"`
	// Force types it though the screen looks like a dialog or a shell.
	Force bool `json:"force,omitempty"`
}

// Delivery is what became of a message.
type Delivery struct {
	builder.Ref
	// Held is why the builder's source keeps the message, to deliver later.
	Held string `json:"held,omitempty"`
}

// Send types a message and enters it, unless it could answer a dialog or reach a shell.
var Send = action.Action[SendRequest, Delivery]{
	Name: "send",
	Check: func(snapshot builder.Snapshot, request SendRequest) error {
		switch {
		case strings.TrimSpace(request.Text) == "":
			return errors.New("the message is empty; give some text")
		case len(request.Text) > MaxText:
			return fmt.Errorf("the message is longer than %d KiB; put it in a file, and tell the agent to read that", MaxText>>10)
		}
		return check(snapshot, request.Ref, reachable)
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request SendRequest) (Delivery, error) {
		delivery := Delivery{Ref: request.Ref}
		err := host.WithBuilder(ctx, request.Ref, func(b builder.Builder, from source.Source) (err error) {
			if delivery.Held, err = from.Send(ctx, b, source.Message{Text: request.Text, Force: request.Force}); err != nil {
				return fmt.Errorf("not sent to %s: %w", b.ID, err)
			}
			return nil
		})
		return delivery, err
	},
}

func reachable(b builder.Builder) error {
	switch {
	case b.Status == builder.Unknown:
		return cannotTell(b)
	case !b.Status.Running():
		return fmt.Errorf("%s is stopped; `muster start %[1]s` starts it", b.ID)
	}
	return nil
}

func cannotTell(b builder.Builder) error {
	return fmt.Errorf("the state of %s is unknown: %s", b.ID, b.Problem)
}

func check(snapshot builder.Snapshot, ref builder.Ref, rule func(builder.Builder) error) error {
	b, err := snapshot.Find(ref)
	if err != nil {
		return err
	}
	return rule(b)
}

// change acts on a locked builder, and returns it as it is afterwards.
func change(ctx context.Context, host *action.Host, ref builder.Ref, act func(builder.Builder, source.Source) ([]string, error)) (Outcome, error) {
	var outcome Outcome
	err := host.WithBuilder(ctx, ref, func(b builder.Builder, from source.Source) (err error) {
		if outcome.Warnings, err = act(b, from); err == nil {
			outcome.Builder, err = host.Find(ctx, ref)
		}
		return err
	})
	return outcome, err
}
