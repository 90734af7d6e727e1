// Package relink joins builders, and the trash, to a repository that was moved or cloned again.
package relink

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// Request names a repository as it is now.
type Request struct {
	Path string `json:"path"`
	// From is where it was. It is needed only where Muster cannot prove that, as for a new clone in another place.
	From string `json:"from,omitempty"`
}

// Result is what was joined to the repository.
type Result struct {
	Repository string `json:"repository"`
	// Builders and Trash are the ids of those that were relinked. Failed says why each of the others was not.
	Builders []string `json:"builders"`
	Trash    []string `json:"trash"`
	Failed   []string `json:"failed"`
	Warnings []string `json:"warnings,omitempty"`
}

// Summary words the result in one sentence.
func (r Result) Summary() string {
	return fmt.Sprintf("Relinked %s, and %d in the trash, to %s.", builder.Count(len(r.Builders), "builder"), len(r.Trash), r.Repository)
}

// Relink mends git's pointers and Muster's records. It changes no file of a builder's work.
var Relink = action.Action[Request, Result]{
	Name:        "relink",
	Description: "Points the builders of a repository that was moved or cloned again at its new folder.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request Request) (Result, error) {
		dir, err := locate.Canonical(request.Path)
		if err != nil {
			return Result{}, err
		}
		location, inRepository := git.Locate(dir)
		if !inRepository {
			return Result{}, fmt.Errorf("%s is not a git repository; name the folder where the repository is now", dir)
		}
		if git.Unlinked(location.Top) {
			return Result{}, fmt.Errorf("%s is a worktree that has lost its repository; name the folder where the repository is now", dir)
		}
		state, err := host.Store.Read(ctx)
		if err != nil {
			return Result{}, err
		}
		result := Result{Repository: location.Repository, Builders: []string{}, Trash: []string{}, Failed: []string{}}
		changed := false
		for _, from := range formerPlaces(state, location.Repository, request.From) {
			m := move{from: from, to: location.Repository, dir: location.Top}
			did, err := m.apply(ctx, host, state, &result)
			if err != nil {
				return result, err
			}
			changed = changed || did
		}
		if !changed {
			return result, nothingToDo(state, location.Repository, request.From)
		}
		return result, nil
	},
}

// formerPlaces returns where a repository was: as the user says, or as far as that can be proved.
func formerPlaces(state store.State, repository, named string) (places []string) {
	if named != "" {
		named, _ = locate.Canonical(named) // it may well be gone
	}
	for _, entry := range state.Entries() {
		if entry.Worktree == nil {
			continue
		}
		from := entry.Worktree.Repository
		matches := named == from || named == entry.Workspace
		if named == "" {
			link := move{from: from, to: repository}.linkOf(entry)
			matches = link.Known() || link.Broken() && git.SameRepository(from, repository)
		}
		if matches && !slices.Contains(places, from) {
			places = append(places, from)
		}
	}
	if len(places) == 0 && named != "" {
		return []string{named}
	}
	return places
}

func nothingToDo(state store.State, repository, named string) error {
	lost := slices.DeleteFunc(slices.Clone(state.Workspaces), safefile.Exists)
	for _, entry := range state.Entries() {
		if entry.Worktree != nil && (move{}).linkOf(entry).Broken() {
			lost = append(lost, entry.Workspace)
		}
	}
	lost = slices.Compact(slices.Sorted(slices.Values(lost)))
	switch {
	case len(lost) == 0:
		return fmt.Errorf("there is nothing to relink to %s: no workspace is gone, and every worktree has its repository", repository)
	case named != "":
		return fmt.Errorf("nothing that was at %s has lost its repository; these have: %s", filepath.Clean(named), strings.Join(lost, ", "))
	}
	return fmt.Errorf("%s does not know the worktrees that have lost their repository; if it takes the place of %s, say so with --from",
		repository, strings.Join(lost, " or "))
}
