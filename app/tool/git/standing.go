package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// baseTips returns the base's commits: the local one, and the remote's if that differs.
func (p Pair) baseTips() []string { return distinct(p.BaseTip, p.UpstreamTip) }

func distinct(commits ...string) (kept []string) {
	for _, commit := range commits {
		if commit != "" && !slices.Contains(kept, commit) {
			kept = append(kept, commit)
		}
	}
	return kept
}

// others returns the commits that have none of the builder's own work in their history.
func (p Pair) others(ctx context.Context, log trail) []string {
	others := p.baseTips()
	// With no base, all that is known of the work is what came after the spawn.
	if p.Origin.Holds == builder.HoldsBase || p.Base == "" {
		others = distinct(append(others, p.Origin.Commit)...)
	}
	arrival := log.arrivals[p.Branch]
	if p.Branch == p.Origin.Branch || arrival == "" || len(others) == 0 {
		return others
	}
	// It has switched to another branch, and what that had already is somebody else's.
	had, _ := p.revList(ctx, arrival, distinct(append(slices.Clone(others), p.GivenTip, p.Origin.Commit)...),
		"--first-parent", "--no-merges")
	for commit := range strings.FieldsSeq(had) {
		if !slices.Contains(log.made, commit) {
			return append(others, commit)
		}
	}
	return others
}

// revList lists the commits in the history of one, and in that of none of some others. An origin may have been pruned since.
func (p Pair) revList(ctx context.Context, commit string, without []string, options ...string) (string, error) {
	args := slices.Concat([]string{"rev-list", "--ignore-missing"}, options, []string{commit, "--not"}, without, []string{"--"})
	return git(ctx, p.Repository, args...)
}

func (p Pair) count(ctx context.Context, commit string, without []string, options ...string) (int, error) {
	if slices.Contains(without, commit) {
		return 0, nil
	}
	count, err := p.revList(ctx, commit, without, append(options, "--count")...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// Standing counts the builder's own commits, and tells whether they are merged. With no base, it counts those since the spawn.
func (p Pair) Standing(ctx context.Context) (standing builder.Standing, err error) {
	if p.Tip == "" {
		return standing, errNoBranch
	}
	log := p.trail(ctx)
	others := p.others(ctx, log)
	if len(others) == 0 {
		return standing, &NoBaseError{Why: "nothing records where it began"}
	}
	standing.Base = p.Base
	if standing.Ahead, err = p.countOwn(ctx, others); err != nil {
		return standing, err
	}
	standing.Left = p.left(ctx, log, others)
	if p.Base == "" {
		return standing, nil
	}
	if standing.Behind, err = p.count(ctx, p.BaseTip, []string{p.Tip}); err != nil {
		return standing, err
	}
	if standing.BaseBehind, err = p.baseBehind(ctx); err != nil {
		return standing, err
	}
	if standing.Foreign, err = p.countForeign(ctx, p.baseTips(), others); err != nil {
		return standing, err
	}
	standing.Merged = len(standing.Left) == 0 && p.merged(ctx, log, others, standing.Ahead)
	return standing, nil
}

// countOwn passes over the merges by which a builder keeps up with its base, unless its only changes are in those.
func (p Pair) countOwn(ctx context.Context, others []string) (int, error) {
	own, err := p.count(ctx, p.Tip, others, "--no-merges")
	if err != nil || own > 0 {
		return own, err
	}
	merges, err := p.count(ctx, p.Tip, others)
	if err != nil || merges == 0 || !p.changesAnything(ctx, others) {
		return 0, err
	}
	return merges, nil
}

// countForeign counts the branch's commits that a target lacks, though they are not the builder's work.
func (p Pair) countForeign(ctx context.Context, target, others []string) (int, error) {
	if slices.Equal(target, others) {
		return 0, nil
	}
	lacked, err := p.count(ctx, p.Tip, target, "--no-merges")
	if err != nil || lacked == 0 {
		return 0, err
	}
	own, err := p.count(ctx, p.Tip, others, "--no-merges")
	if err != nil || lacked == own {
		return 0, err
	}
	// Where the base was rebased, or is a builder's that was squashed, it has their changes under other names.
	for _, commit := range others {
		fork, apart := git(ctx, p.Repository, "merge-base", commit, p.Tip)
		if apart == nil && !slices.ContainsFunc(target, func(tip string) bool {
			return Pair{Repository: p.Repository, Tip: fork}.within(ctx, tip)
		}) {
			return lacked - own, nil
		}
	}
	return 0, nil
}

func (p Pair) baseBehind(ctx context.Context) (int, error) {
	if p.UpstreamTip == "" {
		return 0, nil
	}
	return p.count(ctx, p.UpstreamTip, []string{p.BaseTip})
}

// BehindWarning says that the base lacks commits which its remote had at the last fetch, or is "".
func (p Pair) BehindWarning(ctx context.Context) string {
	behind, _ := p.baseBehind(ctx)
	if behind == 0 {
		return ""
	}
	return fmt.Sprintf("%s is %s behind %s; pull it to catch up", p.Base, builder.Count(behind, "commit"), ShortRef(p.Upstream))
}

// merged tells a branch whose work has landed from one that has only followed its base, or has been reset to it.
func (p Pair) merged(ctx context.Context, log trail, others []string, ahead int) bool {
	if ahead > 0 {
		if p.landed(ctx, p.Tip) {
			return true
		}
		// After a squash and a merge of the base, its commits are still there, and change nothing.
		return len(log.made) > 0 && !p.changesAnything(ctx, others) && p.landed(ctx, log.made[0])
	}
	switch {
	case slices.Contains(log.made, p.Tip):
		return p.landed(ctx, p.Tip)
	case len(log.made) > 0:
		return p.landed(ctx, log.made[0])
	}
	return p.Origin.Holds == builder.HoldsWork && p.landed(ctx, p.Origin.Commit)
}

func (p Pair) changesAnything(ctx context.Context, others []string) bool {
	trial, remove, err := scratch(p.Repository)
	if err != nil {
		return true
	}
	defer remove()
	fork, err := forkOf(ctx, trial, p.Tip, others)
	return err != nil || trial.run(ctx, "diff-tree", "--quiet", "-r", fork, p.Tip) != nil
}

// forkOf returns the files that a commit has from others: a commit, or a tree where it has merged two lines of theirs.
func forkOf(ctx context.Context, trial call, commit string, others []string) (string, error) {
	listing, err := trial.text(ctx, slices.Concat([]string{"merge-base", "--all", commit}, others)...)
	if err != nil {
		return "", err
	}
	forks := strings.Fields(listing)
	if len(forks) > 1 {
		if tree, err := mergeTrees(ctx, trial, forks[0], forks[1]); err == nil {
			return tree, nil
		}
	}
	return forks[0], nil
}

// left names the builder's other branches that have work which neither this one nor the base has.
func (p Pair) left(ctx context.Context, log trail, others []string) (names []string) {
	visited := distinct(append([]string{p.Origin.Branch}, log.visited...)...)
	for _, name := range visited {
		if name == p.Branch || name == p.Base {
			continue
		}
		tip := Tip(ctx, p.Repository, name)
		if tip == "" || name != p.Origin.Branch && !slices.Contains(log.made, tip) {
			continue
		}
		only, _ := p.count(ctx, tip, append([]string{p.Tip}, others...), "--no-merges")
		if only > 0 && !p.landed(ctx, tip) && !(Pair{Repository: p.Repository, Tip: tip}).within(ctx, p.Tip) {
			names = append(names, name)
		}
	}
	return names
}

// Subjects returns the first lines of the builder's own commits, oldest first.
func (p Pair) Subjects(ctx context.Context) ([]string, error) {
	options := []string{"--reverse", "--no-merges", "--max-count=200", "--no-commit-header", "--format=%s"}
	log, err := p.revList(ctx, p.Tip, p.others(ctx, p.trail(ctx)), options...)
	return strings.FieldsFunc(log, func(r rune) bool { return r == '\n' }), err
}

// BaseHasTip reports whether the base has the branch's very commit, here or on its remote.
func (p Pair) BaseHasTip(ctx context.Context) bool {
	lacked, err := p.count(ctx, p.Tip, p.baseTips())
	return err == nil && lacked == 0
}
