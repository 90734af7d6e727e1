package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// The most of a worktree's untracked files that a trial takes in.
const mostUntracked, largestUntracked = 2000, 4 << 20

// Trial tries merges in one repository. What it makes is in a temporary folder, so it takes no lock and leaves no trace.
type Trial struct {
	in     call
	remove func()
}

// NewTrial returns a trial, which must be closed.
func NewTrial(repository string) (*Trial, error) {
	in, remove, err := scratch(repository)
	return &Trial{in: in, remove: remove}, err
}

// Close deletes all that the trial has made.
func (t *Trial) Close() { t.remove() }

// CommitOf returns a commit on top of a worktree's own, with its uncommitted files.
func (t *Trial) CommitOf(ctx context.Context, top, head string, uncommitted Uncommitted) (string, error) {
	untracked := slices.DeleteFunc(slices.Clone(uncommitted.Untracked[:min(mostUntracked, len(uncommitted.Untracked))]),
		func(name string) bool {
			info, err := os.Lstat(filepath.Join(top, name))
			return err != nil || info.Size() > largestUntracked
		})
	names := slices.Concat(uncommitted.Tracked, untracked)
	if len(names) == 0 {
		return head, nil
	}
	// The index is thrown away, so its checksum is not worth computing.
	in := t.in.hookless().with("core.splitIndex=false", "index.skipHash=true", "core.safecrlf=false")
	in.dir = top
	if err := copyIndex(top, in.env["GIT_INDEX_FILE"]); err != nil {
		return "", err
	}
	if err := in.withPaths(names).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	tree, err := in.text(ctx, "write-tree", "--missing-ok")
	if err != nil {
		return "", err
	}
	return trialCommit(ctx, t.in, tree, head)
}

// trialCommit makes a commit that is nobody's, and that no branch will have.
func trialCommit(ctx context.Context, in call, tree string, parents ...string) (string, error) {
	env := platform.Environment{
		"GIT_AUTHOR_NAME": "Muster", "GIT_AUTHOR_EMAIL": "muster@localhost",
		"GIT_COMMITTER_NAME": "Muster", "GIT_COMMITTER_EMAIL": "muster@localhost",
	}
	maps.Copy(env, in.env)
	in.env = env
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "A trial of Muster's"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return in.text(ctx, append(args, tree)...)
}

// Conflicts merges pairs of commits in memory, all in one process, and returns the files in which each pair conflicts.
func (t *Trial) Conflicts(ctx context.Context, pairs [][2]string) ([][]string, error) {
	var lines []string
	for _, pair := range pairs {
		lines = append(lines, pair[0]+" "+pair[1])
	}
	output, err := t.in.fed(lines).text(ctx, "merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z")
	if exited(err, 129) {
		return nil, errors.New("finding conflicts needs git 2.39 or later; upgrade git")
	}
	if err != nil {
		return nil, err
	}
	// Each merge has its status, its tree and its files, and then an empty field.
	var conflicts [][]string
	for merged := range strings.SplitSeq(strings.TrimSuffix(output, "\x00\x00"), "\x00\x00") {
		fields := strings.Split(merged, "\x00")
		conflicts = append(conflicts, conflictedFiles(fields[min(2, len(fields)):], pairs[min(len(conflicts), len(pairs)-1)]))
	}
	if len(conflicts) != len(pairs) {
		return nil, fmt.Errorf("git merge-tree has answered for %d of %d merges", len(conflicts), len(pairs))
	}
	return conflicts, nil
}

// conflictedFiles gives its own name back to a file that git has moved out of a folder's way.
func conflictedFiles(names []string, sides [2]string) (files []string) {
	for _, name := range names {
		files = append(files, strings.TrimSuffix(strings.TrimSuffix(name, "~"+sides[0]), "~"+sides[1]))
	}
	return files
}

// Diverged returns the files that each of two commits has changed since they parted.
func Diverged(ctx context.Context, repository, one, other string) (ofOne, ofOther []string, err error) {
	if one == other {
		return nil, nil, nil
	}
	fork, err := git(ctx, repository, "merge-base", one, other)
	if err != nil {
		return nil, nil, err
	}
	if ofOne, err = filesBetween(ctx, repository, fork, one); err != nil {
		return nil, nil, err
	}
	ofOther, err = filesBetween(ctx, repository, fork, other)
	return ofOne, ofOther, err
}

func filesBetween(ctx context.Context, repository, from, to string) ([]string, error) {
	if from == to {
		return nil, nil
	}
	changes, err := changesBetween(ctx, call{dir: repository}, from, to)
	return pathsOf(changes), err
}

// Outcome is what a merge would come to.
type Outcome struct{ Commit, Tree string }

// Rehearse does in memory what Merge would, with the base and the branch at some commits.
// The outcome's objects are in the repository, where no branch has them.
func (p Pair) Rehearse(ctx context.Context, base, tip string, squash bool) (outcome Outcome, err error) {
	in := call{dir: p.Repository}
	if outcome.Tree, err = mergeTrees(ctx, in, base, tip); err != nil {
		return outcome, err
	}
	parents := []string{base}
	if !squash && tip != base {
		parents = append(parents, tip)
	}
	outcome.Commit, err = trialCommit(ctx, in, outcome.Tree, parents...)
	return outcome, err
}

// Detached makes a worktree at a commit, on no branch, in place of whatever an earlier call has left there.
func Detached(ctx context.Context, repository, top, commit string) (discard func(), err error) {
	discard = func() { _ = Worktree{Repository: repository, Path: top}.Discard(ctx) } // if it stays, git names it next time
	discard()
	if err := safefile.MakeDir(filepath.Dir(top)); err != nil {
		return nil, err
	}
	_, err = addition{repository: repository, top: top, from: repository, start: commit, options: []string{"--detach"}}.run(ctx)
	if err != nil {
		discard()
	}
	return discard, err
}
