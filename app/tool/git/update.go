package git

import (
	"context"
	"errors"
	"fmt"
)

// Target is a state of the base.
type Target struct {
	// Name is such as main or origin/main.
	Name, Commit string
}

// Newest returns the base as its remote last had it, if that has all of the local one, and else the local one.
// For work that is published, it is always the remote's: the user's own commits must not travel with that.
func (p Pair) Newest(ctx context.Context, published bool) Target {
	switch {
	case p.UpstreamTip == "", p.UpstreamTip == p.BaseTip && !p.Unmade:
	case published, p.Unmade, Contains(ctx, p.Repository, p.UpstreamTip, p.BaseTip):
		return Target{Name: ShortRef(p.Upstream), Commit: p.UpstreamTip}
	}
	return Target{Name: p.Base, Commit: p.BaseTip}
}

// CheckMergesWith returns a ConflictError if the builder's work, with what is uncommitted, conflicts with a state of the base.
func (p Pair) CheckMergesWith(ctx context.Context, target Target, uncommitted Uncommitted) error {
	trial, err := NewTrial(p.Repository)
	if err != nil {
		return err
	}
	defer trial.Close()
	work, err := trial.CommitOf(ctx, p.Top, p.Tip, uncommitted)
	if err != nil {
		return err
	}
	_, err = mergeTrees(ctx, trial.in, work, target.Commit)
	return err
}

// BringIn merges a state of the base into the builder's branch, whole or not at all, beside its uncommitted work.
func (p Pair) BringIn(ctx context.Context, target Target, noVerify bool) (commit string, warnings []string, err error) {
	m := merge{
		Pair:         Pair{Repository: p.Repository, Base: p.Branch, BaseTip: p.Tip, Tip: target.Commit},
		MergeOptions: MergeOptions{Message: fmt.Sprintf("Merge branch '%s' into %s", target.Name, p.Branch), NoVerify: noVerify},
		in:           withUsersHooks(ctx, p.Repository, p.Top),
		anyShape:     true,
	}
	if err := m.plan(ctx); err != nil {
		return "", nil, err
	}
	return m.inUsersCheckout(ctx)
}

// PushedCommits counts those of the branch's commits that a remote has and a state of the base lacks.
func (p Pair) PushedCommits(ctx context.Context, target Target) (int, error) {
	all, err := p.count(ctx, p.Tip, []string{target.Commit})
	if err != nil {
		return 0, err
	}
	unpushed, err := p.count(ctx, p.Tip, []string{target.Commit, "--remotes"})
	return all - unpushed, err
}

// Rebase moves the builder's commits onto a state of the base, whole or not at all. Its worktree must have no uncommitted change.
func (p Pair) Rebase(ctx context.Context, target Target, noVerify bool) (commit string, err error) {
	if err := p.checkClearFor(ctx, target); err != nil {
		return "", err
	}
	in := withUsersHooks(ctx, p.Repository, p.Top)
	lasting := context.WithoutCancel(ctx)
	args := []string{"rebase", "--quiet", "--no-autostash", "--no-autosquash", "--no-update-refs"}
	if noVerify {
		args = append(args, "--no-verify")
	}
	err = in.run(ctx, append(args, target.Commit)...)
	if err == nil {
		return commitOf(lasting, p.Top, "HEAD")
	}
	if CheckAtRest(p.Top) == nil {
		return "", err
	}
	// One of its commits may conflict though their sum does not.
	if unmerged, _ := in.text(lasting, "diff-files", "-z", "--name-only", "--diff-filter=U"); unmerged != "" {
		err = &ConflictError{Files: distinct(splitNUL(unmerged)...)}
	}
	return "", errors.Join(err, in.hookless().run(lasting, "rebase", "--abort"))
}

// checkClearFor fails if a rebase would overwrite an untracked file. git itself would overwrite one that is ignored.
func (p Pair) checkClearFor(ctx context.Context, target Target) error {
	changes, err := changesBetween(ctx, call{dir: p.Top}, p.Tip, target.Commit)
	if err != nil {
		return err
	}
	_, err = checkOutOfTheWay(ctx, p.Top, p.Branch, changes)
	return err
}
