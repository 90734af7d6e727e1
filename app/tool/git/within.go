package git

import (
	"context"
	"slices"
	"strings"
)

// BaseHasWork reports whether the base has all the work of the branch, squashed or not.
func (p Pair) BaseHasWork(ctx context.Context) bool { return p.landed(ctx, p.Tip) }

// landed reports whether the base has all the work of a commit, here or on its remote.
func (p Pair) landed(ctx context.Context, commit string) bool {
	p.Tip = commit
	return slices.ContainsFunc(p.baseTips(), func(base string) bool { return p.within(ctx, base) })
}

// within reports whether a commit has all of the branch's work: as its ancestor, squashed or rebased.
func (p Pair) within(ctx context.Context, base string) bool {
	fork, err := git(ctx, p.Repository, "merge-base", base, p.Tip)
	if err != nil || fork == p.Tip {
		return err == nil
	}
	changed, _ := git(ctx, p.Repository, "diff-tree", "-r", "-z", "--name-only", fork, p.Tip)
	first, _, _ := strings.Cut(changed, "\x00")
	if first == "" {
		return false
	}
	// Whatever brought the work in has touched each of its files.
	const recent = "--max-count=200"
	touching, _ := call{dir: p.Repository}.literal().text(ctx, "rev-list", recent, "--no-merges", fork+".."+base, "--", first)
	if touching == "" {
		return false
	}
	if trial, remove, err := scratch(p.Repository); err == nil {
		defer remove()
		baseTree, _ := git(ctx, p.Repository, "rev-parse", base+"^{tree}")
		if tree, err := mergeTrees(ctx, trial, base, p.Tip); err == nil && tree == baseTree {
			return true
		}
	}
	// Later commits may have changed the same lines again, so look for the squash itself.
	own := patchIDs(ctx, p.Repository, "", fork, p.Tip)
	return len(own) == 1 && slices.Contains(patchIDs(ctx, p.Repository, touching+"\n", "--stdin"), own[0])
}

func patchIDs(ctx context.Context, repository, input string, which ...string) (ids []string) {
	args := append([]string{"diff-tree", "-p", "-U0", "--full-index"}, which...)
	patches, stop := call{dir: repository, input: strings.NewReader(input)}.piped(ctx, args...)
	defer stop()
	listing, _ := call{dir: repository, input: patches}.text(ctx, "patch-id", "--stable")
	for line := range strings.Lines(listing) {
		ids = append(ids, strings.Fields(line)[0])
	}
	return ids
}
