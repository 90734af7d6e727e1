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
	"github.com/muster-app/muster/platform"
)

// Branches are a repository's branches, local and remote, as they were at one moment.
type Branches struct {
	repository string
	// tips and upstreams are by full name, such as refs/heads/main.
	tips, upstreams map[string]string
}

// ListBranches asks git once for all that the standings of a repository's branches depend on.
func ListBranches(ctx context.Context, repository string) (Branches, error) {
	listing, err := git(ctx, repository, "for-each-ref", "--format=%(refname) %(objectname) %(upstream)", "refs/heads", "refs/remotes")
	return branchesIn(repository, listing), err
}

func branchesIn(repository, listing string) Branches {
	b := Branches{repository: repository, tips: map[string]string{}, upstreams: map[string]string{}}
	for line := range strings.Lines(listing) {
		// Not strings.Fields: a branch's name may hold a space that is not ASCII's.
		if fields := strings.Split(strings.TrimSuffix(line, "\n"), " "); len(fields) == 3 {
			b.tips[fields[0]], b.upstreams[fields[0]] = fields[1], fields[2]
		}
	}
	return b
}

const heads, remotes = "refs/heads/", "refs/remotes/"

// Pair is a branch and its base, by name and by commit. Two equal pairs have the same standing.
type Pair struct {
	Repository, Branch, Base string
	Tip, BaseTip             string
	// Upstream is the branch that Base follows, where a pull request lands first.
	Upstream, UpstreamTip string
}

// Pair finds a branch's base: the one that it began from if that still is a
// branch, here or as the local twin of a remote one, else the repository's main line.
func (b Branches) Pair(branch, began string) (Pair, error) {
	pair := Pair{Repository: b.repository, Branch: branch, Tip: b.tips[heads+branch]}
	if pair.Tip == "" {
		return pair, errors.New("it is on no branch; check one out in its worktree")
	}
	_, twin, _ := strings.Cut(began, "/")
	if b.tips[remotes+began] == "" {
		twin = ""
	}
	for _, base := range []string{began, twin, "main", "master", Branch(b.repository)} {
		if tip := b.tips[heads+base]; tip != "" && base != branch {
			pair.Base, pair.BaseTip, pair.Upstream = base, tip, b.upstreams[heads+base]
			pair.UpstreamTip = b.tips[pair.Upstream]
			return pair, nil
		}
	}
	return pair, fmt.Errorf("its branch %s has no base to compare it with", branch)
}

// Files returns those that change when a branch of the pair moves.
func (p Pair) Files() []string {
	common, err := CommonDir(p.Repository)
	if err != nil {
		return nil
	}
	var files []string
	for _, name := range []string{heads + p.Branch, heads + p.Base, cmp.Or(p.Upstream, "HEAD"), "packed-refs", "reftable/tables.list"} {
		files = append(files, filepath.Join(common, name))
	}
	return files
}

// Standing counts the pair's commits, and tells whether the branch is merged.
func (p Pair) Standing(ctx context.Context) (builder.Standing, error) {
	standing := builder.Standing{Base: p.Base}
	if p.Tip != p.BaseTip {
		counts, err := git(ctx, p.Repository, "rev-list", "--left-right", "--count", p.BaseTip+"..."+p.Tip)
		if err == nil {
			_, err = fmt.Sscan(counts, &standing.Behind, &standing.Ahead)
		}
		if err != nil {
			return standing, err
		}
	}
	switch {
	case standing.Ahead == 0:
		standing.Merged = p.hasOwnCommits(ctx)
	case standing.Behind > 0 && p.within(ctx, p.BaseTip):
		standing.Merged = true
	case p.UpstreamTip != "" && p.UpstreamTip != p.BaseTip:
		standing.Merged = p.hasOwnCommits(ctx) && p.within(ctx, p.UpstreamTip)
	}
	return standing, nil
}

// hasOwnCommits tells a branch that was merged from one that has only followed its base. Only its log can.
func (p Pair) hasOwnCommits(ctx context.Context) bool {
	log, _ := git(ctx, p.Repository, "reflog", "show", "--format=%gs", heads+p.Branch, "--")
	for line := range strings.Lines(log) {
		if verb, _, _ := strings.Cut(line, ":"); slices.Contains([]string{"commit", "commit (amend)", "cherry-pick", "am", "revert"}, verb) {
			return true
		}
	}
	return false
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
	touching, _ := call{dir: p.Repository, env: platform.Environment{"GIT_LITERAL_PATHSPECS": "1"}}.text(ctx, "rev-list", recent, "--no-merges", fork+".."+base, "--", first)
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
	patches, stop := call{dir: repository, input: strings.NewReader(input)}.piped(ctx, append([]string{"diff-tree", "-p", "-U0", "--full-index"}, which...)...)
	defer stop()
	listing, _ := call{dir: repository, input: patches}.text(ctx, "patch-id", "--stable")
	for line := range strings.Lines(listing) {
		ids = append(ids, strings.Fields(line)[0])
	}
	return ids
}

// PairOf returns a builder's branch and its base, as they are now.
func PairOf(ctx context.Context, b builder.Builder) (Pair, error) {
	location, inRepository := Locate(b.WorktreePath)
	if !inRepository || location.Top != b.WorktreePath {
		return Pair{}, fmt.Errorf("%s is not a git worktree", b.WorktreePath)
	}
	// A submodule's worktree, or one with a separate git folder, does not lead to the main one, where the base may be checked out.
	if main, found := Locate(b.Workspace); found && sameRepository(main.Top, location.Top) {
		location = main
	}
	branches, err := ListBranches(ctx, location.Repository)
	if err != nil {
		return Pair{}, err
	}
	return branches.Pair(Branch(b.WorktreePath), b.Base)
}

// NearestBase returns the base's commit, or its upstream's where the branch has
// commits of that which the local base lacks: those are not the builder's work.
func (p Pair) NearestBase(ctx context.Context) string {
	if p.UpstreamTip == "" {
		return p.BaseTip
	}
	if fork, err := git(ctx, p.Repository, "merge-base", p.Tip, p.BaseTip, p.UpstreamTip); err == nil && fork != p.Tip {
		return fork
	}
	return p.BaseTip
}
