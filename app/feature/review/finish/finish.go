// Package finish declares how a builder's work lands: merged, squashed or as a pull request.
package finish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/review/branch"
	"github.com/muster-app/muster/app/source"
)

// Method is how the work lands.
type Method string

// The methods.
const (
	Merge       Method = "merge"
	Squash      Method = "squash"
	PullRequest Method = "pr"
)

// Request asks for a builder to be finished.
type Request struct {
	builder.Ref
	// Method is Merge if empty.
	Method Method `json:"method,omitempty"`
	// Message is the commit's, or the pull request's title and body.
	Message string `json:"message,omitempty"`
	// Keep leaves the builder as it is afterwards.
	Keep bool `json:"keep,omitempty"`
	// Into is the branch to land on, in place of the recorded base. Naming one also accepts commits that are not the builder's own.
	Into string `json:"into,omitempty"`
	// Branch is the one to land, where the builder has work on several.
	Branch string `json:"branch,omitempty"`
	// NoVerify passes the repository's hooks.
	NoVerify bool `json:"noVerify,omitempty"`
	// NoCheck passes the workspace's check.
	NoCheck bool `json:"noCheck,omitempty"`
	// DropRest cleans up the other builders that were given the same task.
	DropRest bool `json:"dropRest,omitempty"`
	// Commit is the message with which its uncommitted work is committed first. Without one, such work stops the finish.
	Commit string `json:"commit,omitempty"`
}

// Result is how the work landed.
type Result struct {
	builder.Ref
	Method Method `json:"method"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Commit is the base's new one. It is empty for a pull request, and where the base had the work already.
	Commit      string          `json:"commit,omitempty"`
	PullRequest string          `json:"pullRequest,omitempty"`
	Cleanup     *source.Cleanup `json:"cleanup,omitempty"`
	// Rivals are the other builders of its group that are left, and Dropped those that were cleaned up.
	Rivals   []builder.Ref    `json:"rivals,omitempty"`
	Dropped  []source.Cleanup `json:"dropped,omitempty"`
	Warnings []string         `json:"warnings,omitempty"`
}

// Summary words the result in one sentence.
func (r Result) Summary() string {
	landed := r.Branch + " was in " + r.Base + " already"
	switch {
	case r.PullRequest != "":
		return "Its pull request is " + r.PullRequest + ". " + r.ID + " stays until that is merged."
	case r.Commit != "" && r.Method == Squash:
		landed = "Squashed " + r.Branch + " into " + r.Base
	case r.Commit != "":
		landed = "Merged " + r.Branch + " into " + r.Base
	}
	if r.Cleanup == nil {
		return landed + "."
	}
	if len(r.Dropped) > 0 {
		return landed + ", and cleaned up " + r.ID + " with " + builder.Count(len(r.Dropped), "other") + " of its group."
	}
	return landed + ", and cleaned up " + r.ID + "."
}

// Finish lands a builder's branch and cleans the builder up. Whatever stops it lands nothing.
var Finish = action.Action[Request, Result]{
	Name:        "finish",
	Description: "Merges or squashes a builder's branch and cleans the builder up, or opens a pull request for it and leaves it.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request Request) error {
		if !slices.Contains([]Method{"", Merge, Squash, PullRequest}, request.Method) {
			return fmt.Errorf("%q is not a way to finish; choose merge, squash or pr", request.Method)
		}
		return action.Require(snapshot, request.Ref, action.Owned, action.Trusted, action.OwnWorktree, action.Readable,
			func(b builder.Builder) error {
				if b.Detail == nil || b.Detail.Standing == nil || b.Detail.Uncommitted > 0 || request.Into+request.Branch != "" {
					return nil
				}
				if s := b.Detail.Standing; s.Ahead == 0 && !s.Merged && s.Base != "" && len(s.Left) == 0 {
					return errNoCommits
				}
				return nil
			})
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request Request) (Result, error) {
		request.Method = cmp.Or(request.Method, Merge)
		result, err := finish(ctx, host, s, request, nil)
		if err == nil {
			result.settleGroup(ctx, host, s, request.DropRest)
		}
		return result, err
	}),
}

// settleGroup names the other builders that were given the same task, or cleans them up.
func (r *Result) settleGroup(ctx context.Context, host *action.Host, s action.Subject, drop bool) {
	for _, rival := range builder.Refs(s.Snapshot.Rivals(s.Builder)) {
		if !drop {
			r.Rivals = append(r.Rivals, rival)
			continue
		}
		err := host.WithBuilder(ctx, rival, func(b builder.Builder, from source.Source) error {
			done, err := cleanup.CleanUp(ctx, host, action.Subject{Builder: b, Source: from, Snapshot: s.Snapshot},
				cleanup.Request{Ref: rival})
			if err == nil {
				r.Dropped = append(r.Dropped, done)
			}
			return err
		})
		if err != nil {
			r.Rivals = append(r.Rivals, rival)
			r.warn(rival.ID + " was not cleaned up: " + err.Error())
		}
	}
}

// finish is Finish for a builder that is locked. rehearsed is its step among several, if it has one.
func finish(ctx context.Context, host *action.Host, s action.Subject, request Request, rehearsed *step) (result Result, err error) {
	err = ready(ctx, host, s, request)
	if err == nil && rehearsed == nil {
		rehearsed, err = rehearseOne(ctx, host, s.Builder, request)
	}
	if err == nil {
		result, err = land(ctx, host, s.Builder, request, rehearsed)
	}
	if err != nil {
		return result, fmt.Errorf("%s was not finished: %w", request.ID, err)
	}
	if !request.Keep && result.PullRequest == "" {
		result.cleanUp(context.WithoutCancel(ctx), host, s)
	}
	return result, nil
}

// ready sees that the builder could be cleaned up afterwards, and commits its work if that is asked for.
func ready(ctx context.Context, host *action.Host, s action.Subject, request Request) error {
	if !request.Keep && request.Method != PullRequest {
		plan, err := cleanup.CleanUp(ctx, host, s, cleanup.Request{Ref: request.Ref, DryRun: true})
		if err != nil {
			return err
		}
		if err := plan.Refusal(); err != nil {
			return err
		}
	}
	if strings.TrimSpace(request.Commit) == "" {
		return nil
	}
	_, err := branch.CommitAll(ctx, s.Builder, branch.CommitRequest{Message: request.Commit, NoVerify: request.NoVerify})
	if action.CodeOf(err) == action.CodeNothingToDo {
		return nil
	}
	return err
}

func (r *Result) cleanUp(ctx context.Context, host *action.Host, s action.Subject) {
	done, err := cleanup.CleanUp(ctx, host, s, cleanup.Request{Ref: r.Ref})
	if err != nil {
		r.warn("it was not cleaned up: " + err.Error())
		return
	}
	r.Cleanup = &done
	r.warn(done.Warnings...)
}

func (r *Result) warn(warnings ...string) {
	for _, warning := range warnings {
		if warning != "" {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}
