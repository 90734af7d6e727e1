// Package conflict finds out, before anything is merged, whose work would conflict with its base or with another builder's.
package conflict

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
)

const (
	// atOnce is how many worktrees are read side by side.
	atOnce = 4
	// mostCommits bounds what a trial's folder gathers before it is begun again.
	mostCommits = 500
)

// Work is one builder's, as far as it is known without looking at its files.
type Work struct {
	Ref  builder.Ref
	Pair git.Pair
	// Published is true where it has a pull request, and Merged where its base has all its commits.
	Published, Merged bool
	// Stamp changes whenever its files may have.
	Stamp string
}

// Finding is what has been found of one builder.
type Finding struct {
	Uncommitted int
	Conflicts   []builder.Conflict
}

// Finder watches over one repository. It asks git only about what has changed since it last did.
type Finder struct {
	Repository string

	trial   *git.Trial
	commits int
	sides   map[builder.Ref]*side
	// merged has the conflicting files of the merges that have been tried, by their two commits.
	merged map[[2]string][]string
}

// side is one builder's work, as it was last read.
type side struct {
	Work
	uncommitted git.Uncommitted
	// contents sums the uncommitted files up.
	contents string
	target   git.Target
	// committed are the files that its commits change, and moved those that its base has changed meanwhile.
	committed []string
	moved     files
	touched   files
	// commit has all of the work. It is made only once some merge needs it.
	commit string
}

// Close deletes what the finder has made.
func (f *Finder) Close() {
	if f.trial != nil {
		f.trial.Close()
	}
	f.trial = nil
	f.commits = 0
	for _, s := range f.sides {
		s.commit = ""
	}
}

// Find returns what it finds of each builder. With an error, it has no conflicts.
func (f *Finder) Find(ctx context.Context, all []Work) (map[builder.Ref]Finding, error) {
	sides := f.read(ctx, all)
	found := map[builder.Ref]Finding{}
	for _, s := range sides {
		found[s.Ref] = Finding{Uncommitted: len(s.uncommitted.Files())}
	}
	meetings := meetingsOf(sides)
	if err := f.try(ctx, meetings); err != nil {
		f.Close()
		return found, err
	}
	for ref, conflicts := range conflictsOf(meetings) {
		found[ref] = Finding{Uncommitted: found[ref].Uncommitted, Conflicts: conflicts}
	}
	return found, nil
}

// read brings the sides up to date.
func (f *Finder) read(ctx context.Context, all []Work) []*side {
	sides := make([]*side, len(all))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, work := range all {
		s := f.sides[work.Ref]
		if s == nil {
			s = &side{}
		}
		sides[i] = s
		if s.Work != work {
			group.Go(func() error {
				s.read(ctx, work)
				return nil
			})
		}
	}
	_ = group.Wait() // a worktree that cannot be read has no marks, and hides no other's
	f.sides = map[builder.Ref]*side{}
	for _, s := range sides {
		f.sides[s.Ref] = s
	}
	return sides
}

func (s *side) read(ctx context.Context, work Work) {
	was := *s
	s.Work = work
	pair := work.Pair
	if was.Stamp != work.Stamp || was.Pair.Tip != pair.Tip || was.Pair.Top != pair.Top {
		s.uncommitted, _ = git.ListUncommitted(ctx, pair.Top)
		s.contents = contentsOf(pair.Top, s.uncommitted.Files())
	}
	if was.contents != s.contents || was.Pair.Tip != pair.Tip {
		s.commit = ""
	}
	if was.Pair != pair || was.Published != work.Published {
		s.target = pair.Newest(ctx, work.Published)
		committed, moved, _ := git.Diverged(ctx, pair.Repository, pair.Tip, s.target.Commit)
		s.committed = committed
		s.moved = filesOf(moved)
	}
	s.touched = filesOf(slices.Concat(s.committed, s.uncommitted.Files()))
	// After a squash, its commits still differ from where it began.
	if work.Merged && len(s.uncommitted.Files()) == 0 || pair.Base == "" {
		s.touched = files{}
	}
}

func contentsOf(top string, names []string) string {
	var sum strings.Builder
	for _, name := range names {
		sum.WriteString(name)
		if info, err := os.Lstat(filepath.Join(top, name)); err == nil {
			fmt.Fprintln(&sum, info.ModTime().UnixNano(), info.Size(), info.Mode())
		}
	}
	return sum.String()
}

// try gives each meeting its conflicting files. Only those whose commits have changed are merged again.
func (f *Finder) try(ctx context.Context, meetings []meeting) error {
	if f.commits > mostCommits {
		f.Close()
	}
	merged := map[[2]string][]string{}
	untried := map[[2]string]bool{}
	for _, m := range meetings {
		for _, s := range []*side{m.one, m.other} {
			if err := f.commit(ctx, s); err != nil {
				return err
			}
		}
		if conflicts, known := f.merged[m.commits()]; known {
			merged[m.commits()] = conflicts
		} else {
			untried[m.commits()] = true
		}
	}
	if pairs := slices.Collect(maps.Keys(untried)); len(pairs) > 0 {
		conflicts, err := f.trial.Conflicts(ctx, pairs)
		if err != nil {
			return err
		}
		for i, pair := range pairs {
			merged[pair] = conflicts[i]
		}
	}
	f.merged = merged
	for i := range meetings {
		meetings[i].conflicts = merged[meetings[i].commits()]
	}
	return nil
}

// commit sees to it that a side, if there is one, has its commit.
func (f *Finder) commit(ctx context.Context, s *side) error {
	if s == nil || s.commit != "" {
		return nil
	}
	if f.trial == nil {
		trial, err := git.NewTrial(f.Repository)
		if err != nil {
			return err
		}
		f.trial = trial
	}
	f.commits++
	commit, err := f.trial.CommitOf(ctx, s.Pair.Top, s.Pair.Tip, s.uncommitted)
	if err != nil {
		commit = s.Pair.Tip // its agent may have been in the middle of a file, and the end of its turn brings another look
	}
	s.commit = commit
	return ctx.Err()
}
