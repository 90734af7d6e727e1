package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/muster-app/muster/app/base/safefile"
)

// Branch returns the branch that the worktree at top is on, or "". It starts git only where
// HEAD is not kept in its file, as in a reftable repository, and then only after a change.
func Branch(top string) string {
	gitDir, err := OwnDir(top)
	if err != nil {
		return ""
	}
	content, err := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	head := strings.TrimSpace(string(content))
	switch branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/"); {
	case err != nil && !isSymlink(filepath.Join(gitDir, "HEAD")):
		return ""
	case onBranch && branch != ".invalid":
		return branch
	case IsCommitID(head) && !isSymlink(filepath.Join(gitDir, "HEAD")):
		return ""
	}
	return askBranch(gitDir)
}

// HeadFiles returns the files of which one changes when the worktree at top changes its branch.
func HeadFiles(top string) []string {
	gitDir, err := OwnDir(top)
	if err != nil {
		return nil
	}
	return []string{filepath.Join(gitDir, "HEAD"), tablesFile(gitDir)}
}

// tablesFile gets a new text with every change to a reftable.
func tablesFile(gitDir string) string { return filepath.Join(gitDir, "reftable", "tables.list") }

// askedBranches holds an askedBranch for each of git's folders.
var askedBranches sync.Map

type askedBranch struct{ tables, branch string }

func askBranch(gitDir string) string {
	tables, _ := os.ReadFile(tablesFile(gitDir))
	if known, found := askedBranches.Load(gitDir); found && known.(askedBranch).tables == string(tables) {
		return known.(askedBranch).branch
	}
	ref, err := inGitDir(gitDir).text(context.Background(), "symbolic-ref", "--quiet", "HEAD")
	branch := strings.TrimPrefix(ref, heads)
	if detached := exited(err, 1); len(tables) > 0 && (err == nil || detached) {
		askedBranches.Store(gitDir, askedBranch{tables: string(tables), branch: branch})
	}
	return branch
}

// inGitDir is a call that needs no worktree, and so works wherever that is.
func inGitDir(gitDir string) call {
	return call{dir: gitDir, options: []string{"--git-dir", gitDir, "--work-tree", gitDir}}
}

// Underway names the operation that a worktree is in the middle of, such as "rebase", or returns "".
func Underway(ctx context.Context, top string) (string, error) {
	gitDir, err := OwnDir(top)
	if err != nil {
		return "", err
	}
	return underway(ctx, gitDir)
}

func underway(ctx context.Context, gitDir string) (string, error) {
	for _, sign := range []struct{ file, operation string }{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"}, {"sequencer", "cherry-pick or revert"}, {"BISECT_LOG", "bisect"},
	} {
		if safefile.Exists(filepath.Join(gitDir, sign.file)) {
			return sign.operation, nil
		}
	}
	if !safefile.Exists(tablesFile(gitDir)) {
		return "", nil
	}
	// A reftable keeps these two as refs.
	for _, sign := range []struct{ ref, operation string }{{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
		err := inGitDir(gitDir).run(ctx, "rev-parse", "--verify", "--quiet", sign.ref)
		if err == nil {
			return sign.operation, nil
		}
		if !exited(err, 1) {
			return "", err
		}
	}
	return "", nil
}
