package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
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
	Name:        "send",
	Description: "Gives a builder's agent a message. One that would answer a dialog or join a draft is held, unless `force` is set.",
	Lock:        action.LockBuilder,
	Alone:       true,
	Check: func(snapshot builder.Snapshot, request SendRequest) error {
		if err := CheckMessage(request.Text); err != nil {
			return err
		}
		return action.Require(snapshot, request.Ref, action.Owned, action.RunningOrAsleep, action.Hosted)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request SendRequest) (Delivery, error) {
		return Deliver(ctx, host, s, source.Message{Text: request.Text, Force: request.Force})
	}),
}

// Deliver is Send for an action that has locked the builder.
func Deliver(ctx context.Context, host *action.Host, s action.Subject, message source.Message) (Delivery, error) {
	if err := Wake(ctx, host, &s); err != nil {
		return Delivery{}, err
	}
	_ = host.MarkRead(ctx, s.Builder) // the message needs no disk
	message.Text = Inert(s.Builder.Agent, message.Text)
	held, err := s.Source.Send(ctx, s.Builder, message)
	if err != nil {
		return Delivery{}, fmt.Errorf("not sent to %s: %w", s.Builder.ID, err)
	}
	return Delivery{Ref: s.Builder.Ref(), Held: held}, nil
}

// Leave is Deliver for a message that, where the builder is stopped, waits for its next start. A plain command is told nothing.
func Leave(ctx context.Context, host *action.Host, s action.Subject, text string) error {
	b := s.Builder
	if _, converses := agent.BuiltIn(b.Agent); !converses && b.ConversationID == "" {
		return nil
	}
	if mailbox, holds := s.Source.(source.Mailbox); holds && b.Status == builder.Stopped {
		return mailbox.Hold(b, Inert(b.Agent, text))
	}
	if err := action.Require(s.Snapshot, b.Ref(), action.Running, action.Hosted); err != nil {
		return err
	}
	_, err := Deliver(ctx, host, s, source.Message{Text: text})
	return err
}

// Discarded are messages that will not be delivered.
type Discarded struct {
	builder.Ref
	Messages []string `json:"messages"`
}

// DiscardHeld takes back the messages that are held for a builder.
var DiscardHeld = action.Action[builder.Ref, Discarded]{
	Name:        "discard-held",
	Description: "Takes back the messages that are held for a builder, and returns them.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, func(b builder.Builder) error {
			switch {
			case b.HeldMessages == 0:
				return action.Refuse(action.CodeNothingToDo, "none is held", "no message is held for %s", b.ID)
			case b.HeldElsewhere != "":
				return action.Refuse(action.CodeUnsupported, "they are held elsewhere", "the messages for %s stay: %s",
					b.ID, b.HeldElsewhere)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(_ context.Context, _ *action.Host, s action.Subject, ref builder.Ref) (Discarded, error) {
		mailbox, err := action.SourceAs[source.Mailbox](s)
		if err != nil {
			return Discarded{}, err
		}
		messages, err := mailbox.DiscardHeld(s.Builder)
		return Discarded{Ref: ref, Messages: messages}, err
	}),
}
