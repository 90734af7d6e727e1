package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// literal returns the call with every path taken as it is written.
func (c call) literal() call {
	c.options = slices.Concat(c.options, []string{"--literal-pathspecs"})
	return c
}

// withPaths returns the call with paths as its input, each ended by a NUL.
func (c call) withPaths(paths []string) call {
	c.input = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	return c.literal()
}

// treeChange is what becomes of one path between two trees.
type treeChange struct {
	path string
	// mode and object are the new ones, and status is git's letter.
	mode, object, status string
	was                  Version
}

func (c treeChange) isSubmodule() bool { return c.mode == submoduleMode }

func changesBetween(ctx context.Context, c call, from, to string) (changes []treeChange, err error) {
	listing, err := c.text(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none", from, to)
	for entry := range slices.Chunk(splitNUL(listing), 2) {
		if fields := strings.Fields(entry[0]); len(entry) == 2 && len(fields) == 5 {
			was := versionOf(strings.TrimPrefix(fields[0], ":"), fields[2])
			changes = append(changes, treeChange{path: entry[1], mode: fields[1], object: fields[3], status: fields[4], was: was})
		}
	}
	return changes, err
}

func pathsOf(changes []treeChange) (paths []string) {
	for _, changed := range changes {
		paths = append(paths, changed.path)
	}
	return paths
}

// checkoutOf returns the worktree in which a branch is checked out, or "". It fails where the branch cannot be moved now.
func checkoutOf(ctx context.Context, repository, branch string) (string, error) {
	removeSpareCheckout(ctx, repository) // that of a finish which was cut off
	listing, err := git(ctx, repository, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return "", err
	}
	for i, entry := range strings.Split(listing, "\x00\x00") {
		lines := splitNUL(entry)
		if !slices.Contains(lines, "branch "+heads+branch) {
			continue
		}
		top := strings.TrimPrefix(lines[0], "worktree ")
		// For a main worktree with a separate git folder, git names that folder.
		if i == 0 && !safefile.Exists(filepath.Join(top, ".git")) && Branch(repository) == branch {
			top = repository
		}
		if !safefile.Exists(filepath.Join(top, ".git")) {
			return "", fmt.Errorf("%s is checked out in %s, which is in the trash or gone; "+
				"bring that back, or name another branch with --into",
				branch, top)
		}
		return top, CheckAtRest(top)
	}
	// A rebase or a bisect hides where the branch is checked out, but git will not fetch into it.
	_, err = git(ctx, repository, "fetch", "--dry-run", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance",
		".", heads+branch+":"+heads+branch)
	if complained(err, "checked out at") {
		return "", fmt.Errorf("a rebase or a bisect of %s is under way; finish or abort it first (%w)", branch, err)
	}
	return "", ctx.Err()
}

// checkOutOfTheWay fails if changes to a checkout would meet uncommitted work there. It returns the paths that are staged.
func checkOutOfTheWay(ctx context.Context, top, branch string, changes []treeChange) (staged []string, err error) {
	if staged, err = stagedPaths(ctx, call{dir: top}); err != nil {
		return nil, err
	}
	status, err := git(ctx, top, statusOf("--untracked-files=no", "--ignore-submodules=all")...)
	if err != nil {
		return nil, err
	}
	edited := map[string]bool{}
	deleted := map[string]bool{}
	for _, path := range staged {
		edited[path] = true
	}
	for changed := range changesIn(status) {
		edited[changed.path] = true
	}
	for _, changed := range changes {
		// On a disk that ignores case, a file that is renamed from A to a seems to be there already.
		if changed.status == "D" {
			deleted[strings.ToLower(changed.path)] = true
		}
	}
	var met []string
	for _, changed := range changes {
		if edited[changed.path] || changed.status == "A" && occupied(ctx, top, changed, deleted) {
			met = append(met, changed.path)
		}
	}
	if len(met) > 0 {
		return nil, fmt.Errorf("%s, where %s is checked out, has uncommitted work (%s) that this would overwrite; commit, stash or move it",
			top, branch, builder.FewOf(met))
	}
	_ = call{dir: top}.run(ctx, "update-index", "-q", "--refresh") // a file that was only touched is no edit
	return staged, nil
}

func stagedPaths(ctx context.Context, in call) ([]string, error) {
	listing, err := in.text(ctx, "diff-index", "--cached", "-z", "--name-only", "--ignore-submodules=none", "HEAD", "--")
	return splitNUL(listing), err
}

// occupied reports whether something untracked is where a new file must go. git itself would overwrite what is ignored.
func occupied(ctx context.Context, top string, added treeChange, deleted map[string]bool) bool {
	for path := added.path; path != "."; path = filepath.Dir(path) {
		info, err := os.Lstat(filepath.Join(top, path))
		switch {
		case err != nil:
		case !info.IsDir():
			return !deleted[strings.ToLower(path)]
		case path == added.path && !added.isSubmodule():
			untracked, err := call{dir: top}.literal().text(ctx, "ls-files", "--others", "--", path)
			return err != nil || untracked != ""
		}
	}
	return false
}

// indexWithout returns a call with a copy of a worktree's index, kept in dir, in which some paths are not staged.
func indexWithout(ctx context.Context, top, dir string, staged []string) (call, error) {
	index := filepath.Join(dir, "index")
	in := call{dir: top, env: platform.Environment{"GIT_INDEX_FILE": index}}
	if err := copyIndex(top, index); err != nil {
		return in, err
	}
	return in, resetPaths(ctx, in, staged)
}

// catchUpIndex brings a worktree's own index up to a commit that was made through another.
func catchUpIndex(ctx context.Context, top, before, after string) error {
	changes, err := changesBetween(ctx, call{dir: top}, before, after)
	if err != nil || len(changes) == 0 {
		return err
	}
	return resetPaths(ctx, call{dir: top}, pathsOf(changes))
}

func resetPaths(ctx context.Context, in call, paths []string) error {
	return in.withPaths(paths).run(ctx, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD")
}

// sparePlace is where a branch is checked out for the length of one merge.
func sparePlace(repository string) (string, error) {
	common, err := CommonDir(repository)
	return filepath.Join(common, "muster-finish"), err
}

// spareCheckout checks a branch out for a merge, and returns how git is run there.
func spareCheckout(ctx context.Context, repository, branch string) (in call, remove func(), err error) {
	top, err := sparePlace(repository)
	if err != nil {
		return in, nil, err
	}
	remove = func() { removeSpareCheckout(ctx, repository) }
	if err := (call{dir: repository}).hookless().run(ctx, "worktree", "add", "--quiet", "--", top, branch); err != nil {
		remove()
		return in, nil, err
	}
	return withUsersHooks(ctx, repository, top), remove, nil
}

// withUsersHooks returns a call in a linked worktree. Hooks that a tool installs in an ignored folder,
// as husky does, are only in the user's own checkout, and git would pass over them without a word.
func withUsersHooks(ctx context.Context, repository, top string) call {
	in := call{dir: top}
	hooks, _ := in.text(ctx, "config", "--type=path", "core.hooksPath")
	if hooks != "" && !filepath.IsAbs(hooks) && !safefile.Exists(filepath.Join(top, hooks)) {
		return in.with("core.hooksPath=" + filepath.Join(repository, hooks))
	}
	return in
}

func removeSpareCheckout(ctx context.Context, repository string) {
	if top, err := sparePlace(repository); err == nil && safefile.Exists(top) {
		// If it stays, git names it at the next finish.
		_, _ = git(ctx, repository, "worktree", "remove", "--force", "--force", "--", top)
	}
}

// deleteBranch deletes a branch with its settings, unless it has moved.
func deleteBranch(ctx context.Context, repository, branch, tip string) error {
	if _, err := git(ctx, repository, "update-ref", "-d", heads+branch, tip); err != nil {
		return err
	}
	_, _ = git(ctx, repository, "config", "--remove-section", "branch."+branch) // it may have none
	return nil
}

// CheckAtRest fails if a merge, a rebase or the like is under way in a worktree.
func CheckAtRest(top string) error {
	operation, err := Underway(context.Background(), top)
	if err != nil {
		return fmt.Errorf("%s is not a git worktree: %w", top, err)
	}
	if operation != "" {
		return fmt.Errorf("a %s is under way in %s; finish or abort it first", operation, top)
	}
	return nil
}

// scaffolding reports whether an untracked path is Codev's, and no work of its builder's.
func scaffolding(top, path string) bool {
	return filepath.Base(filepath.Dir(top)) == ".builders" && (strings.HasPrefix(path, ".builder-") || strings.HasPrefix(path, ".claude/"))
}
