package finish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/branch"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
)

var errNoCommits = action.Refuse(action.CodeNothingToDo, "it has no commits yet",
	"its branch has no commits of its own; to drop it, clean it up")

func land(ctx context.Context, host *action.Host, b builder.Builder, request Request, rehearsed *step) (Result, error) {
	location, _ := git.Locate(b.WorktreePath)
	unlock, err := safefile.Lock(ctx, source.RepositoryLock(host.Paths, location.Repository))
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	now, err := stepOf(ctx, b, request)
	if err != nil {
		return Result{}, err
	}
	pair := now.pair
	standing := now.standing
	result := Result{Ref: b.Ref(), Method: request.Method, Branch: pair.Branch, Base: pair.Base}
	if len(standing.Left) > 0 {
		result.warn("its work on " + builder.FewOf(standing.Left) + " has not landed, and stays there")
	}
	switch {
	case standing.Merged:
		result.warn(pair.BehindWarning(ctx))
		return result, nil
	case standing.Foreign > 0:
		result.warn(builder.Count(standing.Foreign, "commit") + " that it did not make came along")
	}
	subjects, err := pair.Subjects(ctx)
	if err != nil {
		return result, err
	}
	message := cmp.Or(strings.TrimSpace(request.Message), describe(b, pair.Branch, request.Method, subjects))
	if request.Method == PullRequest {
		result.Base = pair.RemoteBase()
		result.warn(pair.BehindWarning(ctx))
		err = result.openPullRequest(ctx, host, now, request, message)
	} else {
		options := git.MergeOptions{Squash: request.Method == Squash, Message: message, NoVerify: request.NoVerify}
		if rehearsed != nil && rehearsed.checked {
			options.Checked = cmp.Or(rehearsed.outcome.Tree, "none")
		}
		err = result.merge(ctx, host, b, pair, options)
	}
	if err == nil && request.Into != "" {
		result.warn(recordBase(context.WithoutCancel(ctx), host, b, pair))
	}
	return result, err
}

// checkAsked refuses a finish that has to be a choice of the user's, until that is made.
func checkAsked(pair git.Pair, standing builder.Standing, request Request) error {
	if len(standing.Left) > 0 && request.Branch == "" {
		return fmt.Errorf("it is on %s, but has other work on %s; have it bring them together, or choose one with --branch",
			pair.Branch, builder.FewOf(standing.Left))
	}
	if standing.Foreign > 0 && standing.Ahead > 0 && !standing.Merged && request.Into == "" {
		return fmt.Errorf("%s has %s that it did not make and that %s lacks; have it move its own onto %[3]s with `git rebase --onto`, "+
			"or land them all with --into %[3]s", pair.Branch, builder.Count(standing.Foreign, "commit"), pair.Base)
	}
	return nil
}

func (r *Result) merge(ctx context.Context, host *action.Host, b builder.Builder, pair git.Pair, options git.MergeOptions) error {
	landing, warnings, err := pair.Merge(ctx, options)
	if err != nil {
		return err
	}
	r.Commit = landing.After
	pair.BaseTip = landing.After
	r.warn(warnings...)
	r.warn(pair.BehindWarning(ctx))
	if err := landings(host).Put(landingKey(b.Ref()), landed{Handle: b.Handle, Landing: landing}); err != nil {
		r.warn(fmt.Sprintf("it cannot be undone (%v); %s was at %.12s", err, landing.Base, landing.Before))
	}
	return nil
}

// recordBase keeps the user's answer for a builder that had no base, so that it is asked once. It returns a warning, or "".
func recordBase(ctx context.Context, host *action.Host, b builder.Builder, pair git.Pair) string {
	if _, err := git.PairOf(ctx, b); err == nil || !host.HasRecord(b) {
		return ""
	}
	record, err := host.Store.Get(ctx, b.Handle)
	if err == nil {
		record.Worktree.Origin = new(pair.AsOrigin())
		err = host.Store.Put(ctx, record)
	}
	if err != nil {
		return "its base could not be recorded: " + err.Error()
	}
	return ""
}

func checkCommitted(ctx context.Context, b builder.Builder) error {
	if err := git.CheckAtRest(b.WorktreePath); err != nil {
		return err
	}
	work, _, err := branch.Uncommitted(ctx, b)
	if changed := slices.Concat(work.Files(), work.Nested, work.Submodules); err == nil && len(changed) > 0 {
		return fmt.Errorf("it has uncommitted work (%s); commit that with --commit MESSAGE, or have it removed", builder.FewOf(changed))
	}
	return err
}

// describe is the message where the user gives none.
func describe(b builder.Builder, branch string, method Method, subjects []string) string {
	if method == Merge {
		return strings.TrimSpace("Merge branch '" + branch + "'\n\n" + b.Title)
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
