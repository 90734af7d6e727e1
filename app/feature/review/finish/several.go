package finish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// SeveralRequest asks for some builders of one machine to be finished together.
type SeveralRequest struct {
	Builders []builder.Ref `json:"builders"`
	// The rest is as for one.
	Method   Method `json:"method,omitempty"`
	Keep     bool   `json:"keep,omitempty"`
	NoVerify bool   `json:"noVerify,omitempty"`
	NoCheck  bool   `json:"noCheck,omitempty"`
}

// SeveralResult is how far they have come.
type SeveralResult struct {
	// Finished are in the order in which they have landed.
	Finished []Result `json:"finished"`
	// Stopped says why Left have not, if any are.
	Stopped string        `json:"stopped,omitempty"`
	Left    []builder.Ref `json:"left"`
}

// Trouble words why some builders are left, or is "".
func (r SeveralResult) Trouble() string {
	if len(r.Left) <= 1 {
		return r.Stopped
	}
	var ids []string
	for _, ref := range r.Left {
		ids = append(ids, ref.ID)
	}
	return r.Stopped + ". These are left: " + strings.Join(ids, ", ")
}

// Several finishes builders in an order that merges, and stops at the first conflict.
var Several = action.Action[SeveralRequest, SeveralResult]{
	Name: "finish-several",
	Description: "Finishes several builders in an order that merges, and stops at the first conflict. " +
		"The workspace's check runs once, on all that would land.",
	Route: func(ctx context.Context, router action.Router[SeveralRequest, SeveralResult], request SeveralRequest) (SeveralResult, error) {
		machine := router.Machine
		for i, ref := range request.Builders {
			if i > 0 && cmp.Or(ref.Machine, router.Machine) != machine {
				return SeveralResult{}, errors.New("these builders are on several machines; finish those of one at a time")
			}
			machine = cmp.Or(ref.Machine, router.Machine)
			request.Builders[i].Machine = ""
		}
		return router.Send(ctx, builder.Elsewhere(machine), request)
	},
	Check: func(snapshot builder.Snapshot, request SeveralRequest) error {
		for _, ref := range request.Builders {
			if err := Finish.Check(snapshot, request.of(ref)); err != nil {
				return err
			}
		}
		return nil
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request SeveralRequest) (SeveralResult, error) {
		steps, err := request.rehearse(ctx, host, snapshot)
		if err != nil {
			return SeveralResult{}, fmt.Errorf("nothing was finished: %w", err)
		}
		result := SeveralResult{Finished: []Result{}, Left: []builder.Ref{}}
		for _, step := range steps {
			err := step.conflict
			if err == nil && result.Stopped == "" {
				err = result.finish(ctx, host, snapshot, request.of(step.builder.Ref()), step)
			}
			if err != nil && result.Stopped == "" {
				result.Stopped = err.Error()
			}
			if result.Stopped != "" {
				result.Left = append(result.Left, step.builder.Ref())
			}
		}
		return result, nil
	},
}

func (r SeveralRequest) of(ref builder.Ref) Request {
	return Request{Ref: ref, Method: cmp.Or(r.Method, Merge), Keep: r.Keep, NoVerify: r.NoVerify, NoCheck: r.NoCheck}
}

// rehearse puts the builders in order, and runs the checks. A builder that cannot be finished at all stops them before any lands.
func (r SeveralRequest) rehearse(ctx context.Context, host *action.Host, snapshot builder.Snapshot) ([]step, error) {
	var steps []step
	for i, ref := range r.Builders {
		if slices.Contains(r.Builders[:i], ref) {
			continue
		}
		b, _ := snapshot.Find(ref)
		one, err := stepOf(ctx, b, r.of(ref))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", ref.ID, err)
		}
		steps = append(steps, one)
	}
	if r.Method == PullRequest {
		return steps, nil
	}
	steps, err := order(ctx, steps, r.Method == Squash)
	if err == nil && !r.NoCheck {
		err = check(ctx, host, steps)
	}
	return steps, err
}

func (r *SeveralResult) finish(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request Request, planned step) error {
	return host.WithBuilder(ctx, request.Ref, func(b builder.Builder, from source.Source) error {
		done, err := finish(ctx, host, action.Subject{Builder: b, Source: from, Snapshot: snapshot}, request, &planned)
		if err == nil {
			r.Finished = append(r.Finished, done)
		}
		return err
	})
}
