package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// Tip returns the commit of a repository's branch, or "".
func Tip(ctx context.Context, repository, branch string) string {
	tip, _ := commitOf(ctx, repository, heads+branch)
	return tip
}

// Contains reports whether a commit is another, or descends from it.
func Contains(ctx context.Context, repository, commit, ancestor string) bool {
	_, apart := git(ctx, repository, "merge-base", "--is-ancestor", ancestor, commit)
	return apart == nil
}

// CheckBranchName refuses what git would not take for a branch, or would take for something else.
func CheckBranchName(name string) error {
	bad := name == "" || len(name) > 200 || name == "HEAD" || name == "@" || strings.HasPrefix(name, "-") ||
		strings.HasPrefix(name, "refs/") ||
		strings.HasSuffix(name, ".") || strings.Contains(name, "..") || strings.Contains(name, "@{") ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(" ~^:?*[\\", r) })
	for part := range strings.SplitSeq(name, "/") {
		bad = bad || part == "" || strings.HasPrefix(part, ".") || strings.HasSuffix(part, ".lock")
	}
	if bad {
		return fmt.Errorf("%q cannot be a branch's name", builder.Shorten(name, 80))
	}
	return nil
}

// MakeBranch makes a branch at a commit, unless it is there already.
func MakeBranch(ctx context.Context, repository, branch, commit string) error {
	if Tip(ctx, repository, branch) == commit {
		return nil
	}
	_, err := git(ctx, repository, "update-ref", heads+branch, commit, "")
	return err
}

// FastForward moves a worktree to a later commit, unless anything in it would be overwritten.
func FastForward(ctx context.Context, top, commit string) error {
	return call{dir: top}.hookless().run(ctx, "merge", "--quiet", "--ff-only", "--no-squash",
		"--no-autostash", "--no-overwrite-ignore", commit)
}

// SetAside moves a worktree whole to kept, on a branch of its own, so that its branch and its place are free. A restore takes it to place.
func SetAside(ctx context.Context, top, place, kept, spare string) error {
	if _, linked := linkedGitDir(top, top); linked {
		common, _ := CommonDir(top)
		if head, err := commitOf(ctx, top, "HEAD"); err == nil {
			if err := MakeBranch(ctx, top, spare, head); err != nil {
				return err
			}
			if _, err := git(ctx, top, "symbolic-ref", "HEAD", heads+spare); err != nil {
				return err
			}
		}
		if err := Salvage(top, kept); err != nil {
			return err
		}
		// Its submodules and nested worktrees must not go on naming the place that a new worktree takes.
		_, _, err := Link{Worktree: Worktree{Path: top}, At: kept, Home: place, To: common}.Join(ctx)
		return err
	}
	return move(top, kept)
}

// CheckOut makes a worktree at top, with a branch that is moved to a commit. Whatever the branch had must be kept elsewhere.
func CheckOut(ctx context.Context, repository, top, branch, commit string) error {
	if _, err := git(ctx, repository, "update-ref", "-m", "muster handoff", heads+branch, commit); err != nil {
		return err
	}
	// Forced twice, for git may still list a worktree there that was cut off in the making.
	add := addition{
		repository: repository, top: top, from: repository, options: []string{"--force", "--force"}, start: branch, foreign: true,
	}
	_, err := add.run(ctx)
	return err
}

// MoveIgnored takes the ignored files of one worktree, such as its installed packages, to another that lacks them.
func MoveIgnored(ctx context.Context, from, to string) {
	root, err := os.OpenRoot(to)
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }()
	status, _ := git(ctx, from, statusOf("--untracked-files=all", "--ignored=matching")...)
	for changed := range changesIn(status) {
		name := strings.TrimSuffix(changed.path, "/")
		wanted := changed.index == '!' || changed.index == '?' && scaffolding(to, changed.path)
		if wanted && !safefile.Exists(filepath.Join(to, name)) && throughFolders(root, name) &&
			root.MkdirAll(filepath.Dir(name), 0o777) == nil {
			_ = os.Rename(filepath.Join(from, name), filepath.Join(to, name)) // one that cannot be moved stays in the trash
		}
	}
}

// RestoreDeleted checks out of HEAD a path below a folder.
func RestoreDeleted(ctx context.Context, dir, name string) error {
	return call{dir: dir}.literal().hookless().run(ctx, "checkout", "HEAD", "--", name)
}
