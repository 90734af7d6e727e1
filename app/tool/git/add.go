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
)

// addition is one `git worktree add`, with all that makes the new worktree usable.
type addition struct {
	repository, top string
	// from is the worktree whose key and submodules serve the new one.
	from string
	// options and start are git's, before and after the path.
	options []string
	start   string
	// foreign is true for somebody else's commit.
	foreign bool
}

func (a addition) gitIn(dir string) call {
	if a.foreign {
		return call{dir: dir}.hookless()
	}
	return call{dir: dir}
}

// run makes the worktree. What fails once its files are there is only a warning.
func (a addition) run(ctx context.Context) (warnings []string, err error) {
	// The wait for the login shell can be cancelled, so it comes first.
	_, _ = environment(ctx, fresh) // git's own error tells of the shell's, if that matters
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// A git that is killed midway leaves lock files in the user's repository.
	hookErr, err := a.checkOut(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	if hookErr != nil {
		_, said, _ := strings.Cut(hookErr.Error(), ": ")
		warnings = append(warnings,
			fmt.Sprintf("the repository's post-checkout hook failed in the new worktree (%s); its files are all there",
				builder.Shorten(builder.OneLine(said), 300)))
	}
	warnings = append(warnings, a.checkOutSubmodules(ctx, a.top, a.from)...)
	return warnings, ctx.Err()
}

func (a addition) checkOut(ctx context.Context) (hookErr, err error) {
	add := func(more ...string) error {
		args := slices.Concat([]string{"worktree", "add", "--quiet"}, more, a.options, []string{"--", a.top, a.start})
		return a.gitIn(a.repository).run(ctx, args...)
	}
	keys := a.findKeys()
	if keys == "" {
		err := add()
		// git removes a worktree whose checkout failed, and leaves one whose hook did.
		if gitDir, linked := linkedGitDir(a.top, a.top); err != nil && !a.foreign && linked && hasIndex(gitDir) && !Locked(a.top) {
			return err, nil
		}
		return nil, err
	}
	if err := add("--no-checkout"); err != nil {
		return nil, err
	}
	if err := linkKeys(a.top, keys); err != nil {
		return nil, err
	}
	git := a.gitIn(a.top)
	if err := git.run(ctx, "reset", "--quiet", "--hard", "--no-recurse-submodules"); err != nil || a.foreign {
		return nil, err
	}
	head, err := commitOf(ctx, a.top, "HEAD")
	if err != nil {
		return nil, err
	}
	return git.run(ctx, "hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(head)), head, "1"), nil
}

// keysFolder is where git-crypt keeps the keys of an unlocked repository. It looks in each worktree's own folder of git's.
const keysFolder = "git-crypt"

// findKeys returns git-crypt's folder, or "". In a bare layout it is that of the worktree which was unlocked.
func (a addition) findKeys() string {
	common, err := CommonDir(a.repository)
	if err != nil {
		return ""
	}
	own, _ := OwnDir(a.from)
	for _, gitDir := range append([]string{common, own}, entriesOf(common)...) {
		keys, err := filepath.EvalSymlinks(filepath.Join(gitDir, keysFolder))
		if err == nil && gitDir != "" {
			return keys
		}
	}
	return ""
}

// linkKeys makes no copy, so that `git-crypt lock` leaves no key behind. The link is relative, to move with the repository.
func linkKeys(top, keys string) error {
	gitDir, err := OwnDir(top)
	if err == nil {
		gitDir, err = filepath.EvalSymlinks(gitDir)
	}
	if err != nil {
		return err
	}
	target, err := filepath.Rel(gitDir, keys)
	if err != nil {
		return err
	}
	return safefile.Explain(os.Symlink(target, filepath.Join(gitDir, keysFolder)))
}
