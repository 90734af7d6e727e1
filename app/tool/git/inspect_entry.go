package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// accountedFor matches what git's folder for a worktree may hold unremarked: it is no work, or is looked into by other means.
var accountedFor = []string{
	"HEAD", "ORIG_HEAD", "FETCH_HEAD", "REBASE_HEAD", "AUTO_MERGE", "MERGE_RR", "COMMIT_EDITMSG", "commondir", "gitdir", "locked",
	"index", "sharedindex.*", "logs", "refs", "reftable", "modules", "info", "config.worktree", "fsmonitor--daemon*", "gc.log",
	"*.lock", "muster.json", ".muster.json.*", untrustedFile, "." + untrustedFile + ".*", ".locked.*",
}

// readEntry looks through git's folder for the worktree.
func (in *inspection) readEntry(ctx context.Context, gitDir string) {
	in.fail(in.countCommits(ctx, gitDir))
	in.fail(in.readModules(ctx, gitDir))
	operation, err := underway(ctx, gitDir)
	in.fail(err)
	if operation != "" {
		in.note("an unfinished " + operation)
		return
	}
	entries, err := os.ReadDir(gitDir)
	in.fail(err)
	var unknown []string
	for _, entry := range entries {
		known := pattern.MatchesAny(accountedFor, entry.Name())
		if !known && entry.Type() != fs.ModeSymlink && holdsAFile(filepath.Join(gitDir, entry.Name())) {
			unknown = append(unknown, entry.Name())
		}
	}
	if len(unknown) > 0 {
		in.note(builder.FewOf(unknown) + " in git's folder for it")
	}
}

// readModules looks through the submodules' repositories, which stay in git's folder also after a submodule is removed.
func (in *inspection) readModules(ctx context.Context, gitDir string) error {
	var visit func(modules string) error
	visit = func(modules string) error {
		if !safefile.Exists(modules) {
			return nil
		}
		return filepath.WalkDir(modules, func(dir string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case !entry.IsDir():
				return fmt.Errorf("%s belongs to no repository", dir)
			case !isGitDir(dir):
				return nil // a submodule's name may have slashes
			}
			if err := errors.Join(in.readModule(ctx, gitDir, dir), visit(filepath.Join(dir, "modules"))); err != nil {
				return err
			}
			return fs.SkipDir
		})
	}
	return visit(filepath.Join(gitDir, "modules"))
}

func (in *inspection) readModule(ctx context.Context, gitDir, module string) error {
	git := inGitDir(module).exact()
	name := Moved(module, filepath.Join(gitDir, "modules"), "")
	operation, err := underway(ctx, module)
	if err != nil {
		return err
	}
	if operation != "" {
		in.note("an unfinished " + operation + " in the submodule " + name)
	}
	if holdsWorktrees(module) {
		in.note("worktrees of the submodule " + name)
	}
	compared := slices.ContainsFunc(in.checkouts, func(c checkout) bool { return c.gitDir == module })
	if !compared && hasStaged(ctx, module) {
		in.note("staged changes in the submodule " + name)
	}
	listing, err := git.text(ctx, "rev-list", "--all", "--reflog", "--not", "--remotes", "--")
	commits := strings.Fields(listing)
	for _, twin := range twinsOf(gitDir, module) {
		if len(commits) > 0 {
			commits = notIn(ctx, git, commits, twin)
		}
	}
	in.found.SubmoduleCommits += len(commits)
	return err
}

func holdsWorktrees(gitDir string) bool {
	entries, _ := os.ReadDir(filepath.Join(gitDir, "worktrees"))
	return len(entries) > 0
}

// hasStaged is false only where the index is known to have nothing that HEAD lacks.
func hasStaged(ctx context.Context, gitDir string) bool {
	git := inGitDir(gitDir).exact()
	git.selfContained = true
	return hasIndex(gitDir) && git.run(ctx, "diff-index", "--cached", "--quiet", "--diff-filter=d", "HEAD", "--") != nil
}

// twinsOf returns the repositories that the other worktrees have for the same submodule.
func twinsOf(gitDir, module string) (twins []string) {
	common, err := readPointer(filepath.Join(gitDir, "commondir"), "")
	if err != nil {
		return nil
	}
	for _, other := range append([]string{common}, entriesOf(common)...) {
		if twin := Moved(module, gitDir, other); !sameFile(twin, module) && isGitDir(twin) {
			twins = append(twins, twin)
		}
	}
	return twins
}

// notIn returns those of some commits that no ref of another repository leads to.
func notIn(ctx context.Context, git call, commits []string, other string) []string {
	tips, err := inGitDir(other).exact().text(ctx, "rev-list", "--no-walk", "--all", "--")
	if err != nil {
		return commits
	}
	revisions := slices.Clone(commits)
	for tip := range strings.FieldsSeq(tips) {
		revisions = append(revisions, "^"+tip)
	}
	git = git.exact().fed(revisions)
	git.env["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = quotePath(filepath.Join(other, "objects"))
	listing, err := git.text(ctx, "rev-list", "--stdin", "--")
	if err != nil {
		return commits
	}
	lacking := setOf(strings.Fields(listing))
	return slices.DeleteFunc(commits, func(commit string) bool { return !lacking[commit] })
}
