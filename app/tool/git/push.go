package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// RemoteBase returns the base's name on its remote, which a pull request is opened against.
// It differs from the local name only where the local branch has been renamed.
func (p Pair) RemoteBase() string {
	if name := branchName(p.Upstream); name != "" && name == branchName(p.Origin.Ref) {
		return name
	}
	return p.Base
}

// CheckPullRequest fails if the branch would conflict with the remote's base, or point to a submodule's commit that no remote has.
func (p Pair) CheckPullRequest(ctx context.Context) error {
	target := cmp.Or(p.UpstreamTip, p.BaseTip)
	trial, remove, err := scratch(p.Repository)
	if err != nil {
		return err
	}
	defer remove()
	if _, err := mergeTrees(ctx, trial, target, p.Tip); err != nil {
		return err
	}
	return p.checkSubmodules(ctx, target, "")
}

// CheckPublishesOnlyItsOwn fails if a pull request would have commits that are not the builder's, such as the user's unpushed ones.
func (p Pair) CheckPublishesOnlyItsOwn(ctx context.Context) error {
	if p.Upstream == "" {
		return nil
	}
	if name := p.RemoteBase(); name != branchName(p.Upstream) {
		return fmt.Errorf("its base %s follows %s, and is on no remote under its own name; push it, or name the target with --into",
			name, ShortRef(p.Upstream))
	}
	foreign, err := p.countForeign(ctx, []string{p.UpstreamTip}, p.others(ctx, p.trail(ctx)))
	if err != nil || foreign == 0 {
		return err
	}
	return fmt.Errorf("it would also publish %s that %s lacks and that it did not make; push %s first, or accept that with --into %[3]s",
		builder.Count(foreign, "commit"), ShortRef(p.Upstream), p.Base)
}

// PushRemote returns the remote that git would push the branch to, or else the workspace's.
func (p Pair) PushRemote(ctx context.Context) (string, error) {
	own, _ := git(ctx, p.Repository, "config", "branch."+p.Branch+".pushRemote")
	usual, _ := git(ctx, p.Repository, "config", "remote.pushDefault")
	if remote := cmp.Or(own, usual); remote != "" {
		return remote, nil
	}
	return Remote(ctx, p.Repository)
}

// Push pushes the branch. It never forces.
func (p Pair) Push(ctx context.Context, to Head, noVerify bool) error {
	remote := to.Remote
	args := []string{"push", "--quiet", "--set-upstream", "--no-follow-tags"}
	if noVerify {
		args = append(args, "--no-verify")
	}
	// A pre-push hook should find the files that are pushed, but a relative address begins at the main worktree.
	in := withUsersHooks(ctx, p.Repository, p.Top)
	if address, _ := in.text(ctx, "remote", "get-url", "--push", "--", remote); !filepath.IsAbs(address) &&
		!strings.Contains(address, ":") {
		in = call{dir: p.Repository}
	}
	return in.run(ctx, append(args, "--", remote, heads+p.Branch+":"+heads+to.Branch)...)
}

// ErrNoRemote says that a repository has nowhere to push to.
var ErrNoRemote = errors.New("it has no remote")

func noRemote(repository string) error {
	return fmt.Errorf("%s: %w; add one with `git remote add origin URL`", repository, ErrNoRemote)
}

// Remote returns a repository's remote: origin, or else its only one, or else the one that git pushes to.
func Remote(ctx context.Context, repository string) (string, error) {
	listing, err := git(ctx, repository, "remote")
	names := strings.Fields(listing)
	switch {
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", noRemote(repository)
	case slices.Contains(names, "origin"):
		return "origin", nil
	case len(names) == 1:
		return names[0], nil
	}
	if usual, _ := git(ctx, repository, "config", "remote.pushDefault"); slices.Contains(names, usual) {
		return usual, nil
	}
	return "", fmt.Errorf("%s has the remotes %s, and none is origin; choose one with `git config remote.pushDefault NAME`",
		repository, builder.FewOf(names))
}
