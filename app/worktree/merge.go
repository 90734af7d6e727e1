package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
)

// mergeTrees merges two commits in memory, and returns the tree. No worktree is touched.
func mergeTrees(ctx context.Context, c call, base, tip string) (string, error) {
	output, err := c.text(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, tip)
	tree, conflicts, _ := strings.Cut(strings.TrimRight(output, "\x00"), "\x00")
	switch {
	case exited(err, 1) && tree != "":
		return "", &ConflictError{Files: strings.Split(conflicts, "\x00")}
	case exited(err, 129), exited(err, 128) && strings.Contains(err.Error(), "--write-tree"):
		return "", errors.New("merging needs git 2.38 or later; upgrade git, or merge by hand")
	}
	return tree, err
}

// ConflictError names the files in which a branch and its base conflict.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string {
	return "it conflicts with its base in " + FewOf(e.Files) + "; have it merge or rebase onto the base first"
}

// FewOf names the first few of some paths.
func FewOf(paths []string) string {
	const few = 5
	names := builder.OneLine(strings.Join(paths[:min(few, len(paths))], ", "))
	if len(paths) > few {
		names += fmt.Sprintf(" and %d more", len(paths)-few)
	}
	return names
}

// CheckMerges fails if the branch would conflict with its base. It changes nothing.
func (p Pair) CheckMerges(ctx context.Context) error {
	trial, remove, err := scratch(p.Repository)
	if err != nil {
		return err
	}
	defer remove()
	_, err = mergeTrees(ctx, trial, p.BaseTip, p.Tip)
	return err
}

// Merge brings the branch into its base, whole or not at all, and returns the base's new commit.
func (p Pair) Merge(ctx context.Context, squash bool, message string) (string, error) {
	checkout := p.baseCheckout()
	if checkout != "" {
		changed, err := Changes(ctx, checkout, false)
		if err = cmp.Or(CheckAtRest(checkout), err); err != nil {
			return "", err
		}
		if len(changed) > 0 {
			return "", fmt.Errorf("%s, where %s is checked out, has uncommitted work (%s); commit or stash it", checkout, p.Base, FewOf(changed))
		}
	} else if err := CheckAtRest(p.Repository); err != nil {
		return "", err // a rebase of the base hides where it is checked out
	}
	commit, err := p.mergeCommit(ctx, squash, message)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return "", err
	}
	// Both refuse if the base has moved meanwhile, and the first if a file of the user's is in the way.
	ctx = context.WithoutCancel(ctx)
	if checkout != "" {
		_, err = git(ctx, checkout, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", commit)
	} else {
		_, err = git(ctx, p.Repository, "update-ref", "-m", "muster finish", heads+p.Base, commit, p.BaseTip)
	}
	return commit, err
}

func (p Pair) mergeCommit(ctx context.Context, squash bool, message string) (string, error) {
	if !squash && Contains(ctx, p.Repository, p.Tip, p.BaseTip) {
		return p.Tip, nil
	}
	tree, err := mergeTrees(ctx, call{dir: p.Repository}, p.BaseTip, p.Tip)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", tree, "-p", p.BaseTip}
	if !squash {
		args = append(args, "-p", p.Tip)
	}
	if sign, _ := git(ctx, p.Repository, "config", "--type=bool", "commit.gpgSign"); sign == "true" {
		args = append(args, "-S")
	}
	return call{dir: p.Repository, input: strings.NewReader(message + "\n")}.text(ctx, args...)
}

// baseCheckout returns the worktree in which the base is checked out, or "".
func (p Pair) baseCheckout() string {
	for _, top := range append([]string{p.Repository}, Linked(p.Repository)...) {
		if Branch(top) == p.Base {
			return top
		}
	}
	return ""
}

// Subjects returns the first lines of the branch's own commits, oldest first.
func (p Pair) Subjects(ctx context.Context) ([]string, error) {
	log, err := git(ctx, p.Repository, "rev-list", "--reverse", "--no-merges", "--max-count=200", "--no-commit-header", "--format=%s", p.BaseTip+".."+p.Tip)
	return strings.FieldsFunc(log, func(r rune) bool { return r == '\n' }), err
}

// Push pushes the branch to the workspace's remote, never by force.
func (p Pair) Push(ctx context.Context) error {
	remote, err := Remote(ctx, p.Repository)
	if err == nil {
		_, err = git(ctx, p.Repository, "push", "--quiet", "--set-upstream", "--", remote, heads+p.Branch+":"+heads+p.Branch)
	}
	return err
}

// ErrNoRemote says that a repository has nowhere to push to.
var ErrNoRemote = errors.New("it has no remote")

func noRemote(repository string) error {
	return fmt.Errorf("%s: %w; add one with `git remote add origin URL`", repository, ErrNoRemote)
}

// Remote returns a repository's remote: origin, or else its first.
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
	}
	return names[0], nil
}

// CheckAtRest fails if a merge, a rebase or the like is under way in a worktree.
func CheckAtRest(top string) error {
	gitDir, err := GitDir(top)
	if err != nil {
		return fmt.Errorf("%s is not a git worktree", top)
	}
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if safefile.Exists(filepath.Join(gitDir, sign[0])) {
			return fmt.Errorf("a %s is under way in %s; finish or abort it first", sign[1], top)
		}
	}
	return nil
}

// Changes names a worktree's uncommitted files, with or without the untracked ones.
func Changes(ctx context.Context, top string, untracked bool) (paths []string, err error) {
	status, err := git(ctx, top, statusOf("--ignore-submodules=none", "--untracked-files="+map[bool]string{true: "normal", false: "no"}[untracked])...)
	for changed := range changesIn(status) {
		if changed.index != '?' || !scaffolding(top, changed.path) {
			paths = append(paths, changed.path)
		}
	}
	return paths, err
}

// scaffolding reports whether an untracked path is Codev's, and no work of its builder's.
func scaffolding(top, path string) bool {
	return filepath.Base(filepath.Dir(top)) == ".builders" && (strings.HasPrefix(path, ".builder-") || strings.HasPrefix(path, ".claude/"))
}
