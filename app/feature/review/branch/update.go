package branch

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
)

// UpdateRequest asks for a builder's base to be brought into its branch.
type UpdateRequest struct {
	builder.Ref
	// Rebase moves its commits onto the base, in place of a merge. Only with RewritePushed does it move those that a remote has.
	Rebase        bool `json:"rebase,omitempty"`
	RewritePushed bool `json:"rewritePushed,omitempty"`
	// Ask has its agent do it, if there is a conflict.
	Ask bool `json:"ask,omitempty"`
	// NoVerify passes the repository's hooks.
	NoVerify bool `json:"noVerify,omitempty"`
}

// Updated is how an update has gone.
type Updated struct {
	builder.Ref
	// Base is what was to be brought in, such as main or origin/main.
	Base string `json:"base"`
	// Commit is the branch's new one. It is empty where nothing has changed.
	Commit string `json:"commit,omitempty"`
	// Conflicts are the files that have stopped it, and Asked what became of the message to its agent about those.
	Conflicts []string            `json:"conflicts,omitempty"`
	Asked     *lifecycle.Delivery `json:"asked,omitempty"`
	Warnings  []string            `json:"warnings,omitempty"`
}

// Summary words the result.
func (u Updated) Summary() string {
	switch {
	case u.Asked != nil && u.Asked.Held != "":
		return u.Asked.Summary()
	case u.Asked != nil:
		return fmt.Sprintf("Asked %s to bring %s in, and to resolve %s.", u.ID, u.Base, builder.FewOf(u.Conflicts))
	case len(u.Conflicts) > 0:
		return fmt.Sprintf("%s conflicts with %s in %s. Nothing was changed.", u.ID, u.Base, builder.FewOf(u.Conflicts))
	case u.Commit == "":
		return fmt.Sprintf("%s has all of %s already.", u.ID, u.Base)
	}
	return fmt.Sprintf("Brought %s into %s.", u.Base, u.ID)
}

// Update brings a builder's base in where that is clean, and otherwise changes nothing.
var Update = action.Action[UpdateRequest, Updated]{
	Name: "update",
	Description: "Merges a builder's base into its branch, or with `rebase` moves its commits there. " +
		"A conflict changes nothing: the result names the files, and with `ask` the agent is told to resolve them.",
	Lock: action.LockBuilder,
	Check: func(snapshot builder.Snapshot, request UpdateRequest) error {
		return action.Require(snapshot, request.Ref, action.Owned, action.Trusted, action.OwnWorktree, action.Readable, action.BetweenTurns)
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, request UpdateRequest) (Updated, error) {
		result, err := update(ctx, s.Builder, request)
		if conflict, conflicts := errors.AsType[*git.ConflictError](err); conflicts {
			result.Conflicts = conflict.Files
			return result, result.ask(ctx, host, s, request)
		}
		if err != nil {
			return result, fmt.Errorf("%s was not updated: %w", request.ID, err)
		}
		return result, nil
	}),
}

func update(ctx context.Context, b builder.Builder, request UpdateRequest) (Updated, error) {
	result := Updated{Ref: b.Ref()}
	if err := git.CheckAtRest(b.WorktreePath); err != nil {
		return result, err
	}
	pair, err := git.PairOf(ctx, b)
	if noBase, unknown := errors.AsType[*git.NoBaseError](err); unknown {
		return result, errors.New("it has no base, since " + noBase.Why)
	}
	if err != nil {
		return result, err
	}
	target := pair.Newest(ctx, b.Pull.IsOpen())
	result.Base = target.Name
	if git.Contains(ctx, pair.Repository, pair.Tip, target.Commit) {
		return result, nil
	}
	work, err := git.ListUncommitted(ctx, b.WorktreePath)
	if err == nil {
		err = pair.CheckMergesWith(ctx, target, work)
	}
	switch {
	case err != nil:
	case request.Rebase:
		result.Commit, err = rebase(ctx, pair, target, work, request)
	default:
		result.Commit, result.Warnings, err = pair.BringIn(ctx, target, request.NoVerify)
	}
	return result, err
}

func rebase(ctx context.Context, pair git.Pair, target git.Target, work git.Uncommitted, request UpdateRequest) (string, error) {
	if len(work.Tracked) > 0 {
		return "", fmt.Errorf("it has uncommitted work (%s), beside which git does not rebase; commit that, or leave out --rebase",
			builder.FewOf(work.Tracked))
	}
	pushed, err := pair.PushedCommits(ctx, target)
	if err != nil {
		return "", err
	}
	if pushed > 0 && !request.RewritePushed {
		return "", fmt.Errorf("a rebase would rewrite %s that a remote has; leave out --rebase to merge, or agree with --rewrite-pushed",
			builder.Count(pushed, "commit"))
	}
	return pair.Rebase(ctx, target, request.NoVerify)
}

// ask tells the agent to resolve the conflicts, if the request says so.
func (u *Updated) ask(ctx context.Context, host *action.Host, s action.Subject, request UpdateRequest) error {
	if !request.Ask {
		return nil
	}
	if err := action.Require(s.Snapshot, request.Ref, action.RunningOrAsleep, action.Hosted); err != nil {
		return err
	}
	const most = 100
	how := "merge `" + u.Base + "` into your branch, and do not rebase"
	if request.Rebase {
		how = "rebase your branch onto `" + u.Base + "`"
	}
	text := fmt.Sprintf("Your work conflicts with %s in these files:\n%s\nCommit what you have, %s. "+
		"Resolve each conflict so that both sides' intent is kept, run the tests, and commit the result. Do not push.",
		u.Base, lifecycle.Quoted(strings.Join(u.Conflicts[:min(most, len(u.Conflicts))], "\n")), how)
	delivery, err := lifecycle.Deliver(ctx, host, s, source.Message{Text: text})
	u.Asked = &delivery
	return err
}
