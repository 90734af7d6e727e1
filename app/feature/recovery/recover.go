package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/source"
)

// Request asks for builders to be revived. Nobody is revived unless named:
// "all" is the list that the user was shown.
type Request struct {
	Builders []builder.Ref `json:"builders"`
	Policy
	// Continue tells those that were in mid-turn to carry on.
	Continue bool `json:"continue,omitempty"`
	// Asleep starts only those that were in mid-turn or cannot sleep, and leaves the rest asleep.
	Asleep bool `json:"asleep,omitempty"`
	// Fresh accepts a new conversation for those whose own is gone.
	Fresh bool `json:"fresh,omitempty"`
	// Conversation is the user's choice for the one builder named, where its own is a guess.
	Conversation string `json:"conversation,omitempty"`
}

// Results has one result for each builder asked for, in that order.
type Results struct {
	Results []builder.Revive `json:"results"`
}

// Failures returns the results of those that did not come back.
func (r Results) Failures() []builder.Revive {
	return slices.DeleteFunc(slices.Clone(r.Results), func(result builder.Revive) bool { return result.OK })
}

// Faults returns the failures that the user did not cause by cancelling.
func (r Results) Faults() []builder.Revive {
	return slices.DeleteFunc(r.Failures(), func(result builder.Revive) bool { return result.State == builder.Cancelled })
}

// Warnings returns the first few of everyone's, each with its builder's id.
func (r Results) Warnings() (warnings []string) {
	const few = 4
	for _, result := range r.Results {
		for _, warning := range result.Warnings {
			warnings = append(warnings, result.ID+": "+warning)
		}
	}
	if len(warnings) > few {
		return append(warnings[:few], fmt.Sprintf("and %d more, which the recovery window shows", len(warnings)-few))
	}
	return warnings
}

var errOneConversation = errors.New("a conversation can be chosen for one builder at a time; name one")

// Recover revives the builders named. One that cannot be revived fails alone.
var Recover = action.Action[Request, Results]{
	Name:        "recover",
	Description: "Revives the builders named, and answers once all have been tried. One that cannot be revived fails alone.",
	Route:       routeRecover,
	Check: func(snapshot builder.Snapshot, request Request) error {
		if request.Conversation == "" {
			return nil
		}
		if len(request.Builders) != 1 {
			return errOneConversation
		}
		b, err := snapshot.Find(request.Builders[0])
		if err == nil && !slices.ContainsFunc(b.Conversations, func(c builder.Conversation) bool { return c.ID == request.Conversation }) {
			return fmt.Errorf("%s is not among the conversations that %s may have been in; `muster recover` lists them",
				request.Conversation, b.ID)
		}
		return err
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request Request) (Results, error) {
		return newBatch(host, request, request.Limit(snapshot)).run(ctx, snapshot), nil
	},
}

// ReviveArchitects brings back the architects that stopped against the user's will, however long ago.
var ReviveArchitects = action.Action[action.None, Results]{
	Name:        "revive-architects",
	Description: "Brings back the architects that stopped against the user's will.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, _ action.None) (Results, error) {
		request := Request{Builders: stoppedArchitects(snapshot)}
		return newBatch(host, request, math.Inf(1)).run(ctx, snapshot), nil
	},
}

// Cancel calls off the revives that have not begun, and those that are held up.
var Cancel = action.Action[action.None, action.None]{
	Name:        "cancel-recover",
	Description: "Calls off the revives that have not begun, and those that are held up.",
	Route:       routeCancel,
	Run: func(_ context.Context, host *action.Host, _ builder.Snapshot, _ action.None) (action.None, error) {
		host.Board.Cancel()
		return action.None{}, nil
	},
}

// batch is one request's way through the queue.
type batch struct {
	host       *action.Host
	conf       config.Config
	request    Request
	maxAgeDays float64
	census     *agent.Census
}

func newBatch(host *action.Host, request Request, maxAgeDays float64) batch {
	conf, _ := host.Config() // a broken file is among the snapshot's problems, and must not bar recovery
	return batch{host: host, conf: conf, request: request, maxAgeDays: maxAgeDays, census: &agent.Census{Paths: host.Paths, Daemons: true}}
}

func (r batch) run(ctx context.Context, snapshot builder.Snapshot) Results {
	results := []builder.Revive{}
	place := map[builder.Ref]int{}
	var queue []builder.Builder
	for _, ref := range r.request.Builders {
		if _, twice := place[ref]; twice {
			continue
		}
		place[ref] = len(results)
		b, err := snapshot.Find(ref)
		if err == nil {
			err = r.check(b)
		}
		if err != nil {
			results = append(results, builder.Revive{Ref: ref, State: builder.Failed, Error: err.Error(), At: time.Now()})
			continue
		}
		queue = append(queue, b)
		results = append(results, r.host.Board.Post(builder.Revive{Ref: ref, State: builder.Queued}))
	}
	// Those likely to fail go last, or three of them would pause the queue before the rest every time.
	slices.SortStableFunc(queue, func(a, b builder.Builder) int { return cmp.Compare(r.rank(a), r.rank(b)) })

	kinds := make([]string, len(queue))
	for i, b := range queue {
		// A plain command has no sign-in to refresh.
		if slices.Contains(snapshot.Agents, b.Agent) && !r.sleeps(b) {
			kinds[i] = b.Agent
		}
	}
	untried := runQueue(kinds, int(r.conf.ReviveAtOnce), func(i int, up func()) bool {
		result, err := r.revive(ctx, queue[i].Ref(), up)
		result = r.host.Board.Post(result)
		results[place[result.Ref]] = result
		// A conversation that is lost, doubtful or open elsewhere is that builder's own fault.
		_, open := errors.AsType[*agent.OpenError](err)
		return result.State != builder.Failed || open || queue[i].NeedsFresh && !r.request.Fresh || queue[i].MustChoose
	})
	for _, i := range untried {
		b := queue[i]
		cause := fmt.Sprintf("not tried: the queue paused after %d failures in a row; fix their cause and recover again", pauseAfter)
		results[place[b.Ref()]] = r.host.Board.Post(builder.Revive{Ref: b.Ref(), State: builder.Paused, Error: cause})
	}
	return Results{Results: results}
}

// sleeps reports whether a builder is to be left asleep.
func (r batch) sleeps(b builder.Builder) bool {
	return r.request.Asleep && lifecycle.MaySleep(b) == nil
}

// rank has those first that take no time.
func (r batch) rank(b builder.Builder) int {
	if r.sleeps(b) {
		return -1
	}
	if b.LastError != "" || b.NeedsFresh || b.MustChoose {
		return 1
	}
	return 0
}

func (r batch) check(b builder.Builder) error {
	switch verdict := Decide(b, time.Now(), r.maxAgeDays); verdict.Reason {
	case "":
		return nil
	case Stale:
		return fmt.Errorf("not recoverable: %s; add --include-stale", verdict.Detail)
	case Finished, StoppedByUser:
		return fmt.Errorf("not recoverable: %s; `muster start` starts it all the same", verdict.Detail)
	default:
		return fmt.Errorf("not recoverable: %s", verdict.Detail)
	}
}

var errCancelled = errors.New("cancelled")

// revive calls up once the builder's agent has started.
func (r batch) revive(ctx context.Context, ref builder.Ref, up func()) (builder.Revive, error) {
	ctx, over := r.host.Board.Follow(ctx, ref)
	defer over()
	result := builder.Revive{Ref: ref, State: builder.Recovered}
	err := r.host.WithBuilder(ctx, ref, func(b builder.Builder, from source.Source) error {
		if b.Status.Running() {
			return nil // another request got there first
		}
		if err := r.check(b); err != nil {
			return err
		}
		// One that cannot sleep after all is started, which says what it lacks.
		if sleeper, can := from.(source.Sleeper); can && r.sleeps(b) {
			if result.Asleep = sleeper.Sleep(ctx, b) == nil; result.Asleep {
				return nil
			}
		}
		var err error
		result.Warnings, err = r.start(ctx, b, from, up)
		return err
	})
	switch {
	case errors.Is(err, errCancelled), err != nil && ctx.Err() != nil:
		result.State, result.Error = builder.Cancelled, errCancelled.Error()
	case err != nil:
		result.State, result.Error = builder.Failed, err.Error()
	}
	return result, err
}
