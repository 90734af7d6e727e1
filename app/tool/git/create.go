package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// Worktree is a worktree that Muster made, or is about to make.
type Worktree struct {
	Repository string `json:"repository"`
	Path       string `json:"path"`
	Branch     string `json:"branch"`
	// NewBranch is true where Muster made the branch too.
	NewBranch bool `json:"newBranch,omitempty"`
	// Base is the commit that the work began at, and BaseRef the name that it had.
	Base    string `json:"base"`
	BaseRef string `json:"baseRef,omitempty"`
	// Origin is absent from older records: read it through Began.
	Origin  *builder.Origin `json:"origin,omitempty"`
	foreign bool
	// from is the worktree that it was asked for in.
	from string
}

// Wish is what the user asked of a new worktree.
type Wish struct {
	From     Location
	Path, ID string
	// Base is where a new branch begins (HEAD if empty). Branch is an existing one to use instead.
	Base, Branch string
	// NewBranch and BaseName, if set, name the new branch and what Base stands for.
	NewBranch, BaseName string
	// Origin, if set, is that of another builder, whose work the new one goes on with.
	Origin *builder.Origin
	// Landed is true where the branch BaseName has the commit Base already.
	Landed bool
	// Foreign is true for somebody else's commit, whose checkout must run no hook.
	Foreign bool
}

// Plan checks a wish and names the branch. It changes nothing.
func Plan(ctx context.Context, wish Wish) (Worktree, error) {
	top := wish.From.Top
	plan := Worktree{Repository: wish.From.Repository, Path: wish.Path, foreign: wish.Foreign, from: top}
	plan.BaseRef = cmp.Or(wish.BaseName, wish.Base, Branch(top))
	listing, err := git(ctx, top, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	if err != nil {
		return plan, err
	}
	branches := strings.Split(listing, "\n")
	if plan.Base, err = commitOf(ctx, top, cmp.Or(wish.Base, "HEAD")); err != nil {
		if wish.Base != "" {
			return plan, fmt.Errorf("%q is not a branch, tag or commit of %s; check --base", wish.Base, plan.Repository)
		}
		return plan, fmt.Errorf("%s has no commit yet, so there is nothing to branch from; make a first commit, or use --no-worktree", top)
	}
	plan.Origin = wish.origin(ctx, plan.Base)
	if wish.Branch != "" {
		plan.Branch = wish.Branch
		return plan, checkBranchExists(ctx, top, wish.Branch, branches)
	}
	if wish.NewBranch != "" {
		plan.Branch = wish.NewBranch
		plan.NewBranch = !slices.Contains(branches, wish.NewBranch)
		return plan, nil
	}
	prefix := "muster/"
	if slices.Contains(branches, "muster") { // git cannot have both a branch and a folder of that name
		prefix = "muster-"
	}
	plan.NewBranch = true
	plan.Branch = builder.FreeName(prefix+wish.ID, func(name string) bool {
		return slices.ContainsFunc(branches, func(branch string) bool { return branch == name || strings.HasPrefix(branch, name+"/") })
	})
	return plan, nil
}

func checkBranchExists(ctx context.Context, top, branch string, local []string) error {
	if slices.Contains(local, branch) {
		return nil
	}
	// git makes a tracking branch for a name that a remote has.
	remote, err := git(ctx, top, "for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes")
	if err == nil && (strings.HasPrefix(branch, "-") || !slices.Contains(strings.Split(remote, "\n"), branch)) {
		return fmt.Errorf("there is no branch %q; fetch it first, or leave out --branch to make a new one", branch)
	}
	return err
}

func commitOf(ctx context.Context, dir, ref string) (string, error) {
	return git(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// Create makes the planned worktree, with its submodules. After an error, call Discard.
func (w Worktree) Create(ctx context.Context) (warnings []string, err error) {
	if err := safefile.MakeDir(filepath.Dir(w.Path)); err != nil {
		return nil, err
	}
	add := addition{repository: w.Repository, top: w.Path, from: cmp.Or(w.from, w.Repository), start: w.Branch, foreign: w.foreign}
	if w.NewBranch {
		add.options = []string{"--no-track", "-b", w.Branch}
		add.start = w.Base
	}
	warnings, err = add.run(ctx)
	if complained(err, "is already") {
		return nil, fmt.Errorf("%w; a branch can be in only one worktree, so switch that one away or purge it from the trash", err)
	}
	return warnings, err
}

// Discard undoes Create. It is only for a worktree in which no agent has run.
func (w Worktree) Discard(ctx context.Context) error {
	err := errors.Join(ForgetHalfMade(w.Repository, w.Path), remove(w.Path, w.Path))
	if w.NewBranch {
		// Given the base, git deletes the branch only if it has not moved.
		if tip, missing := commitOf(ctx, w.Repository, "refs/heads/"+w.Branch); missing == nil && tip == w.Base {
			_, deleteErr := git(ctx, w.Repository, "update-ref", "-d", "refs/heads/"+w.Branch, w.Base)
			err = errors.Join(err, deleteErr)
		}
	}
	_ = os.Remove(filepath.Dir(w.Path)) // only if that was the repository's last worktree
	return err
}

// Begin makes a folder a repository, with all that it holds as the first commit.
func Begin(ctx context.Context, dir, message string) error {
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all"}, {"commit", "--quiet", "--message", message}} {
		if _, err := git(ctx, dir, args...); err != nil {
			return err
		}
	}
	return nil
}
