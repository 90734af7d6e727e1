package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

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

// Summary words the delivery in one sentence.
func (d Delivery) Summary() string {
	if d.Held == "" {
		return "Sent to " + d.ID + "."
	}
	return fmt.Sprintf("Not delivered yet: the message is held for %s (%s), and is delivered when that clears.", d.ID, d.Held)
}

// CheckMessage refuses a text that cannot be sent.
func CheckMessage(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the message is empty; give some text")
	case len(text) > MaxText:
		return fmt.Errorf("the message is longer than %d KiB; put it in a file, and tell the agent to read that", MaxText>>10)
	}
	return nil
}

// Send types a message and enters it. One that would answer a dialog is held, and one that would reach a shell refused.
var Send = action.Action[SendRequest, Delivery]{
	Name: "send",
	Check: func(snapshot builder.Snapshot, request SendRequest) error {
		return cmp.Or(CheckMessage(request.Text), action.Require(snapshot, request.Ref, action.Owned, action.Running, action.Hosted))
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request SendRequest) (Delivery, error) {
		delivery := Delivery{Ref: request.Ref}
		err := host.WithBuilder(ctx, request.Ref, func(b builder.Builder, from source.Source) (err error) {
			_ = host.MarkRead(ctx, b) // the message needs no disk
			if delivery.Held, err = from.Send(ctx, b, source.Message{Text: request.Text, Force: request.Force}); err != nil {
				return fmt.Errorf("not sent to %s: %w", b.ID, err)
			}
			return nil
		})
		return delivery, err
	},
}

// Discarded are messages that will not be delivered.
type Discarded struct {
	builder.Ref
	Messages []string `json:"messages"`
}

// DiscardHeld takes back the messages that are held for a builder.
var DiscardHeld = action.Action[builder.Ref, Discarded]{
	Name: "discard-held",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, func(b builder.Builder) error {
			switch {
			case b.HeldMessages == 0:
				return action.Refuse("none is held", "no message is held for %s", b.ID)
			case b.Source != builder.OwnSource:
				return action.Refuse("Codev holds them", "Codev holds the messages for %s; use `afx inbox`", b.ID)
			}
			return nil
		})
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, ref builder.Ref) (discarded Discarded, err error) {
		err = host.WithBuilder(ctx, ref, func(b builder.Builder, _ source.Source) (err error) {
			discarded.Ref = ref
			discarded.Messages, err = host.Hosted.DiscardHeld(b)
			return err
		})
		return discarded, err
	},
}
