package lifecycle

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// Continue tells a builder whose last turn failed or was cut off what has happened, and to carry on.
var Continue = action.Action[builder.Ref, Delivery]{
	Name:        "continue",
	Description: "Tells a builder whose last turn failed or was cut off what has happened, and to carry on.",
	Lock:        action.LockBuilder,
	Alone:       true,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, continuable, action.Hosted)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Delivery, error) {
		conf, _ := host.Config() // with a broken file, the usual words serve
		message := source.Message{Text: s.Builder.Signs.Setback.Message(conf.ContinueMessage)}
		if err := Wake(ctx, host, &s); err != nil {
			return Delivery{}, err
		}
		held, err := s.Source.Send(ctx, s.Builder, message)
		if err != nil {
			return Delivery{}, fmt.Errorf("%s was not told to continue: %w", ref.ID, err)
		}
		return Delivery{Ref: ref, Held: held}, nil
	}),
}

func continuable(b builder.Builder) error {
	switch {
	case b.Status == builder.Stopped && !b.Asleep:
		return action.Refuse(action.CodeStopped, "it is stopped", "%s is stopped; run `muster start %[1]s` first", b.ID)
	case b.Status == builder.Unknown:
		return action.Readable(b)
	case b.Status == builder.Waiting:
		return action.Refuse(action.CodeBusy, "it is waiting for you", "%s is waiting for you; `muster attach %[1]s` shows for what", b.ID)
	case !b.CanContinue():
		return action.Refuse(action.CodeNothingToDo, "nothing went wrong",
			"the last turn of %s neither failed nor was cut off; `muster send` gives it a message", b.ID)
	case b.HeldMessages > 0:
		return action.Refuse(action.CodeBusy, "a message is held",
			"a message is held for %s already; `muster attach %[1]s` shows what it waits for", b.ID)
	}
	return nil
}

// Continuable returns the builders that Continue applies to.
func Continuable(snapshot builder.Snapshot) (refs []builder.Ref) {
	for b := range snapshot.Rows() {
		if b.CanContinue() && Continue.Check(snapshot, b.Ref()) == nil {
			refs = append(refs, b.Ref())
		}
	}
	return refs
}

// Continued is what became of telling one builder to continue.
type Continued struct {
	Delivery
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
}

// continueAtOnce bounds those that are typed to at one time. Each takes a second, most of it in waiting.
const continueAtOnce = 8

// ContinueAll is Continue for several builders, on any machines. One that fails hides no other.
func ContinueAll(ctx context.Context, machine action.Doer, refs []builder.Ref) []Continued {
	results := make([]Continued, len(refs))
	var group errgroup.Group
	group.SetLimit(continueAtOnce)
	for i, ref := range refs {
		group.Go(func() error {
			delivery, err := Continue.Do(ctx, machine, ref)
			delivery.Ref = ref
			results[i] = Continued{Delivery: delivery, OK: err == nil}
			if err != nil {
				results[i].Error = err.Error()
			}
			return nil
		})
	}
	_ = group.Wait() // each error is in its result
	return results
}
