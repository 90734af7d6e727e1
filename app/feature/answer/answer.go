// Package answer declares the actions that read what a builder asks, and answer it.
package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/app/source"
)

// Request is the user's answer to one builder: a choice, or else a text.
type Request struct {
	builder.Ref
	// Choice is "allow", "deny" or a choice's key.
	Choice string `json:"choice,omitempty"`
	Text   string `json:"text,omitempty"`
	// To, if set, is the id of the attention that the user was shown.
	To string `json:"to,omitempty"`
}

// Outcome is an answer that the builder has been given.
type Outcome struct {
	lifecycle.Delivery
	// To is the id of the attention that was answered, and Chose the label of the choice.
	To       string   `json:"to"`
	Chose    string   `json:"chose,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Summary words the outcome in one sentence.
func (o Outcome) Summary() string {
	if o.Chose == "" {
		return o.Delivery.Summary()
	}
	return "Answered " + o.ID + ": " + o.Chose
}

// Answer answers what a builder asks.
var Answer = action.Action[Request, Outcome]{
	Name: "answer",
	Description: "Answers what a builder asks, with a `choice` or a `text`. With `to`, it is refused unless that is still the id of " +
		"the builder's attention. A text refuses a request for permission, and says what to do instead.",
	Lock:  action.LockBuilder,
	Alone: true,
	Check: func(snapshot builder.Snapshot, request Request) error {
		if (request.Choice == "") == (request.Text == "") {
			return errors.New("give either a choice or a text")
		}
		if err := lifecycle.CheckMessage(request.Choice + request.Text); err != nil {
			return err
		}
		return action.Require(snapshot, request.Ref, action.Owned, action.Readable, request.current, request.fits)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request Request) (outcome Outcome, err error) {
		attention := s.Builder.Attention
		choice, _ := attention.Choice(request.Choice)
		outcome = Outcome{Delivery: lifecycle.Delivery{Ref: request.Ref}, To: attention.ID, Chose: choice.Label}
		switch {
		case attention.Kind == builder.AtGate:
			return atGate(ctx, host, s, request.Text, outcome)
		case !attention.Asks():
			outcome.Delivery, err = lifecycle.Deliver(ctx, host, s, source.Message{Text: request.Text})
			return outcome, err
		}
		answerer, err := action.SourceAs[source.Answerer](s)
		if err != nil {
			return outcome, err
		}
		outcome.Held, err = answerer.Answer(ctx, s.Builder, choice.Key, request.Text)
		if errors.Is(err, source.ErrNotAsked) {
			return outcome, changed(s.Builder)
		}
		if err != nil {
			return outcome, fmt.Errorf("%s was not answered: %w", request.ID, err)
		}
		return outcome, nil
	}),
}

func atGate(ctx context.Context, host *action.Host, s action.Subject, text string, outcome Outcome) (Outcome, error) {
	which := gate.Approve
	if text != "" {
		which = gate.RequestChanges
	}
	answer := gate.Answer{Ref: outcome.Ref, Gate: s.Builder.Gate, Text: text}
	if err := which.Check(s.Snapshot, answer); err != nil {
		return outcome, err
	}
	result, err := which.Run(ctx, host, s.Snapshot, answer)
	outcome.Delivery = result.Delivery
	outcome.Warnings = result.Warnings
	return outcome, err
}

func changed(b builder.Builder) error {
	return action.Refuse(action.CodeChanged, "it no longer asks that",
		"%s no longer asks that, so nothing was answered; `muster answer %[1]s` shows what it asks now", b.ID)
}

// current refuses an answer to a question that has gone.
func (r Request) current(b builder.Builder) error {
	switch {
	case r.To != "" && (b.Attention == nil || b.Attention.ID != r.To):
		return changed(b)
	case b.Attention == nil, !b.Attention.Asks() && r.Choice != "":
		return action.Refuse(action.CodeNothingToDo, "it asks nothing", "%s asks nothing now; `muster send` gives it a message", b.ID)
	case b.Gate == "":
		return cmp.Or(action.Running(b), action.Hosted(b))
	}
	return nil
}

// fits refuses an answer that the question does not take.
func (r Request) fits(b builder.Builder) error {
	attention := b.Attention
	_, offered := attention.Choice(r.Choice)
	switch {
	case !attention.Asks(), offered, r.Text != "" && attention.TakesText:
		return nil
	case len(attention.Choices) == 0 && !attention.TakesText:
		return action.Refuse(action.CodeUnsupported, "answer in its terminal",
			"Muster cannot read the choices of %s; `muster attach %[1]s` shows its dialog", b.ID)
	}
	var ways []string
	for _, choice := range attention.Choices {
		ways = append(ways, fmt.Sprintf("%s (%s)", choice.Key, choice.Label))
	}
	if attention.TakesText {
		ways = append(ways, "a text of your own, with --text")
	}
	return fmt.Errorf("%s does not take that answer; it takes %s", b.ID, strings.Join(ways, ", "))
}
