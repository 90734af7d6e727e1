package survey

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/review/conflict"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// findings are what git and the disk said of one snapshot's builders and workspaces.
type findings struct {
	details map[builder.Ref]builder.Detail
	work    map[builder.Ref]conflict.Finding
	plots   map[string]builder.Plot
}

// addTo returns a snapshot with the findings, and with each builder's activity and ports.
func (f findings) addTo(
	snapshot builder.Snapshot, activity map[builder.Ref]builder.Activity, listening map[builder.Ref][]int,
) builder.Snapshot {
	snapshot.Builders = slices.Clone(snapshot.Builders)
	snapshot.Architects = slices.Clone(snapshot.Architects)
	snapshot.Plots = slices.Clone(snapshot.Plots)
	owned := map[string]bool{}
	for _, list := range [][]builder.Builder{snapshot.Builders, snapshot.Architects} {
		for i, b := range list {
			detail := f.details[b.Ref()]
			detail.Activity = activity[b.Ref()]
			detail.Listening = listening[b.Ref()]
			detail.Uncommitted = f.work[b.Ref()].Uncommitted
			detail.Conflicts = f.work[b.Ref()].Conflicts
			if b.Pull != nil {
				detail.PullRequest = &b.Pull.PullRequest
			}
			owned[b.WorktreePath] = true
			list[i].Detail = &detail
		}
	}
	for i, plot := range snapshot.Plots {
		found := f.plots[plot.Path]
		snapshot.Plots[i].Setup = found.Setup
		snapshot.Plots[i].Leftovers = slices.DeleteFunc(slices.Clone(found.Leftovers), func(l builder.Leftover) bool {
			return owned[l.Path]
		})
	}
	return snapshot
}

// finder asks git only about what has changed since it last did.
type finder struct {
	store        *store.Store
	repositories map[string]listing
	standings    map[git.Pair]builder.Standing
	origins      map[place]builder.Origin
	holdings     map[string]counted
	// work is each repository's builders, conflicts what looks after them, and found what that last said.
	work      map[string][]conflict.Work
	conflicts map[string]*conflict.Finder
	found     map[builder.Ref]conflict.Finding
	looks     map[builder.Ref]int
	// watch are the files whose change would outdate the latest findings.
	watch []string
}

// listing is a repository's branches, and the state of their files before they were listed.
type listing struct {
	branches *git.Branches
	stamp    string
}

// place is all that a builder's origin depends on.
type place struct {
	top, branch string
	recorded    builder.Origin
}

type counted struct {
	holdings git.Holdings
	stamp    string
}

// stampOf sums files up, so that a change to any of them shows.
func stampOf(files []string) string {
	var stamp strings.Builder
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(&stamp, file, info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamp.String()
}

// find surveys a snapshot. It tells of its progress before the slow parts, which read the builders' and the leftovers' files.
func (f *finder) find(ctx context.Context, snapshot builder.Snapshot, tell func(findings)) {
	ctx = git.Background(ctx)
	f.watch = nil
	f.work = map[string][]conflict.Work{}
	found := findings{details: f.findDetails(ctx, snapshot), work: f.found, plots: map[string]builder.Plot{}}
	state, _ := f.store.Read(ctx) // a fault is among the snapshot's problems
	leftovers := cleanup.Leftovers(snapshot, state)
	describe := func(count bool) (whole bool) {
		found.plots = map[string]builder.Plot{}
		whole = true
		for _, plot := range snapshot.Plots {
			plot.Setup = project.Summary(f.store, plot.Path)
			for _, top := range leftovers[plot.Path] {
				leftover := f.describeLeftover(ctx, top, count)
				plot.Leftovers = append(plot.Leftovers, leftover)
				whole = whole && leftover.Holds != ""
			}
			found.plots[plot.Path] = plot
		}
		tell(found)
		return whole
	}
	whole := describe(false)
	f.found = f.findWork(ctx)
	found.work = f.found
	tell(found)
	if !whole {
		describe(true)
	}
	for _, plot := range snapshot.Plots {
		f.watch = append(f.watch, project.Files(plot.Path)...)
		if common, err := git.CommonDir(plot.Path); err == nil {
			f.watch = append(f.watch, filepath.Join(common, "worktrees", "*"))
		}
	}
}

func (f *finder) findDetails(ctx context.Context, snapshot builder.Snapshot) map[builder.Ref]builder.Detail {
	details := map[builder.Ref]builder.Detail{}
	byRepository := map[string][]builder.Builder{}
	origins := map[place]builder.Origin{}
	for _, b := range snapshot.Everyone() {
		if b.WorktreeMissing {
			continue
		}
		spec, plan, watch := inspect.SpecAndPlan(b)
		details[b.Ref()] = builder.Detail{Spec: spec, Plan: plan}
		f.watch = append(f.watch, watch...)
		if b.SharedFolder {
			continue
		}
		if repository, err := git.RepositoryOf(b); err == nil {
			at := place{top: b.WorktreePath, branch: b.Branch, recorded: b.Origin}
			origin, known := f.origins[at]
			if !known {
				origin = git.OriginOf(ctx, repository, b)
			}
			origins[at] = origin
			b.Origin = origin
			byRepository[repository] = append(byRepository[repository], b)
		}
	}
	standings := map[git.Pair]builder.Standing{}
	repositories := map[string]listing{}
	for repository, builders := range byRepository {
		repositories[repository] = f.list(ctx, repository, builders)
		for _, b := range builders {
			// One with no base has a standing too.
			pair, _ := repositories[repository].branches.Pair(ctx, b.WorktreePath, git.Branch(b.WorktreePath), b.Origin)
			standing, known := f.standing(ctx, pair)
			if known {
				detail := details[b.Ref()]
				standings[pair] = standing
				// The forge knows of a merge before the next fetch does.
				standing.Merged = standing.Merged || b.Pull.Landed(pair.Tip) && len(standing.Left) == 0
				detail.Standing = &standing
				details[b.Ref()] = detail
			}
			f.noteWork(b, pair, standing.Merged)
		}
	}
	f.standings = standings
	f.repositories = repositories
	f.origins = origins
	return details
}

func (f *finder) standing(ctx context.Context, pair git.Pair) (builder.Standing, bool) {
	if standing, known := f.standings[pair]; known || pair.Tip == "" {
		return standing, known
	}
	standing, err := pair.Standing(ctx)
	return standing, err == nil
}

// list returns a repository's branches, and asks git only if a file of theirs has changed.
func (f *finder) list(ctx context.Context, repository string, builders []builder.Builder) listing {
	filesOf := func(branches *git.Branches) (files []string) {
		if branches == nil {
			return nil
		}
		for _, b := range builders {
			pair, _ := branches.Pair(ctx, b.WorktreePath, git.Branch(b.WorktreePath), b.Origin)
			files = slices.Concat(files, pair.Files(), git.HeadFiles(b.WorktreePath))
		}
		return files
	}
	known, listed := f.repositories[repository]
	// The first listing names the files, so it cannot have been stamped beforehand: the next look lists again.
	if stamp := stampOf(filesOf(known.branches)); !listed || stamp != known.stamp {
		known.stamp = stamp
		known.branches, _ = git.ListBranches(ctx, repository) // with none, its builders have no standing
	}
	f.watch = append(f.watch, filesOf(known.branches)...)
	return known
}

func (f *finder) describeLeftover(ctx context.Context, top string, count bool) builder.Leftover {
	leftover := builder.Leftover{Path: top, Branch: git.Branch(top)}
	gitDir, _ := git.OwnDir(top)
	f.watch = append(f.watch, filepath.Join(top, "*"), filepath.Join(gitDir, "index"))
	stamp := stampOf([]string{top, filepath.Join(gitDir, "index")})
	if count && f.holdings[top].stamp != stamp {
		f.holdings[top] = counted{holdings: git.Glance(ctx, top), stamp: stamp}
	}
	if known := f.holdings[top]; known.stamp == stamp {
		leftover.Bytes, leftover.Holds = known.holdings.Bytes, known.holdings.Summary()
	}
	return leftover
}
