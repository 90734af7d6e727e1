// Package finish declares how a builder's work lands: merged, squashed or as a pull request. Then it is cleaned up.
package finish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/forge"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/trash"
	"github.com/muster-app/muster/app/worktree"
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
	Warnings    []string        `json:"warnings,omitempty"`
}

// Summary words the result in one sentence.
func (r Result) Summary() string {
	landed := r.Branch + " was in " + r.Base + " already"
	switch {
	case r.PullRequest != "":
		landed = "Opened " + r.PullRequest
	case r.Commit != "":
		landed = map[Method]string{Merge: "Merged ", Squash: "Squashed "}[r.Method] + r.Branch + " into " + r.Base
	}
	if r.Cleanup == nil {
		return landed + "."
	}
	return landed + ", and cleaned up " + r.ID + "."
}

// Finish lands a builder's branch and cleans the builder up. A conflict or uncommitted work stops it with nothing changed.
var Finish = action.Action[Request, Result]{
	Name: "finish",
	Check: func(snapshot builder.Snapshot, request Request) error {
		if !slices.Contains([]Method{"", Merge, Squash, PullRequest}, request.Method) {
			return fmt.Errorf("%q is not a way to finish; choose merge, squash or pr", request.Method)
		}
		return action.Require(snapshot, request.Ref, action.Owned, action.OwnWorktree, action.Readable, func(b builder.Builder) error {
			if b.Detail != nil && b.Detail.Standing != nil && b.Detail.Standing.Ahead == 0 && !b.Detail.Standing.Merged {
				return errNoCommits
			}
			return nil
		})
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request Request) (result Result, err error) {
		request.Method = cmp.Or(request.Method, Merge)
		err = host.WithBuilder(ctx, request.Ref, func(b builder.Builder, from source.Source) error {
			cleanup := trash.CleanupRequest{Ref: request.Ref, DryRun: true}
			if plan, err := trash.CleanUp(ctx, host, snapshot, b, from, cleanup); !request.Keep && (err != nil || len(plan.InUseBy) > 0) {
				return fmt.Errorf("%s was not finished: %w", b.ID, cmp.Or(err, plan.Refusal()))
			}
			if result, err = land(ctx, host, b, request); err != nil {
				return fmt.Errorf("%s was not finished: %w", b.ID, err)
			}
			switch cleanup.DryRun = false; {
			case request.Keep:
			case result.PullRequest != "" && b.Protocol == "task":
				result.Warnings = []string{"it was not cleaned up, since Codev would delete the pull request's branch; clean it up once that is merged"}
			default:
				if done, err := trash.CleanUp(context.WithoutCancel(ctx), host, snapshot, b, from, cleanup); err != nil {
					result.Warnings = []string{"it was not cleaned up: " + err.Error()}
				} else {
					result.Cleanup, result.Warnings = &done, done.Warnings
				}
			}
			return nil
		})
		return result, err
	},
}

var errNoCommits = action.Refuse("it has no commits yet", "its branch has no commits of its own; to drop it, clean it up")

func land(ctx context.Context, host *action.Host, b builder.Builder, request Request) (Result, error) {
	if err := checkCommitted(ctx, b.WorktreePath); err != nil {
		return Result{}, err
	}
	location, _ := worktree.Locate(b.WorktreePath)
	unlock, err := safefile.Lock(ctx, source.RepositoryLock(host.Paths, location.Repository))
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	pair, err := worktree.PairOf(ctx, b)
	if err != nil {
		return Result{}, err
	}
	result := Result{Ref: b.Ref(), Method: request.Method, Branch: pair.Branch, Base: pair.Base}
	standing, err := pair.Standing(ctx)
	switch {
	case err != nil, standing.Merged:
		return result, err
	case standing.Ahead == 0:
		return result, errNoCommits
	}
	subjects, err := pair.Subjects(ctx)
	if err = cmp.Or(err, pair.CheckMerges(ctx)); err != nil {
		return result, err
	}
	message := cmp.Or(strings.TrimSpace(request.Message), describe(b, request.Method, subjects))
	if request.Method == PullRequest {
		result.PullRequest, err = openPullRequest(ctx, pair, message)
	} else {
		result.Commit, err = pair.Merge(ctx, request.Method == Squash, message)
	}
	return result, err
}

func checkCommitted(ctx context.Context, top string) error {
	if err := worktree.CheckAtRest(top); err != nil {
		return err
	}
	changed, err := worktree.Changes(ctx, top, true)
	if err == nil && len(changed) > 0 {
		return fmt.Errorf("it has uncommitted work (%s); have it commit or remove that first", worktree.FewOf(changed))
	}
	return err
}

// describe is the message where the user gives none.
func describe(b builder.Builder, method Method, subjects []string) string {
	if method == Merge {
		return strings.TrimSpace("Merge branch '" + b.Branch + "'\n\n" + b.Title)
	}
	if len(subjects) == 1 && b.Title == "" {
		return subjects[0]
	}
	message := cmp.Or(b.Title, b.ID) + "\n"
	for _, subject := range subjects {
		message += "\n- " + subject
	}
	if _, err := strconv.Atoi(b.IssueID); err == nil && method == PullRequest {
		message += "\n\nCloses #" + b.IssueID
	}
	return message
}

func openPullRequest(ctx context.Context, pair worktree.Pair, message string) (string, error) {
	gh, err := forge.Find(ctx, pair.Repository)
	if err == nil {
		err = gh.CheckSignedIn(ctx)
	}
	if err == nil {
		err = pair.Push(ctx)
	}
	if err != nil {
		return "", err
	}
	title, body, _ := strings.Cut(message, "\n")
	address, err := gh.OpenPullRequest(ctx, pair.Branch, pair.Base, title, strings.TrimSpace(body))
	if err != nil {
		return "", fmt.Errorf("%s is pushed, but has no pull request: %w", pair.Branch, err)
	}
	return cmp.Or(address, "a pull request"), nil
}
