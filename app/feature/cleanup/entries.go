package cleanup

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// Entry is a builder or a leftover in the trash.
type Entry struct {
	builder.Ref
	// Key tells apart entries that had the same id.
	Key       string    `json:"key"`
	Title     string    `json:"title"`
	Branch    string    `json:"branch,omitempty"`
	CleanedAt time.Time `json:"cleanedAt"`
	// Path is the worktree's place in the trash. Without it, only the builder's record is kept.
	Path  string `json:"path,omitempty"`
	Bytes int64  `json:"bytes"`
	// Holdings are as they were at the cleanup, except in the result of a purge.
	Holdings git.Holdings `json:"holdings"`
	// Purging marks an entry whose purge began and did not finish.
	Purging bool `json:"purging,omitempty"`
	// Missing marks an entry whose folder has gone from the trash.
	Missing bool `json:"missing,omitempty"`
	// Unlinked marks a worktree that its repository no longer knows, since that was moved or cloned again.
	Unlinked bool `json:"unlinked,omitempty"`
	// Digest names the holdings that a purge found.
	Digest string `json:"digest,omitempty"`
}

// Listing is the trash, newest first.
type Listing struct {
	Entries []Entry `json:"trash"`
	Bytes   int64   `json:"bytes"`
}

// List lists the trash.
var List = action.Action[action.None, Listing]{
	Name:        "list-trash",
	Description: "Lists the trash, newest first.",
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, _ action.None) (Listing, error) {
		state, err := host.Store.Read(ctx)
		listing := Listing{Entries: []Entry{}}
		for _, stored := range state.Trash() {
			entry := entryOf(stored)
			listing.Entries = append(listing.Entries, entry)
			listing.Bytes += entry.Bytes
		}
		return listing, err
	},
}

func entryOf(stored store.Entry) Entry {
	entry := Entry{Ref: stored.Ref(), Key: stored.Key, Title: stored.Title, CleanedAt: stored.Salvage.At, Path: stored.Salvage.Path}
	if stored.Worktree != nil {
		entry.Branch = stored.Worktree.Branch
	}
	if entry.Path != "" {
		entry.Holdings, entry.Bytes = stored.Salvage.Holdings, stored.Salvage.Holdings.Bytes
		kept := keptOf(stored)
		entry.Purging, entry.Missing, entry.Unlinked = git.Purging(entry.Path), kept.Missing(), kept.Unlinked()
	}
	return entry
}

func keptOf(stored store.Entry) git.Kept {
	kept := git.Kept{Path: stored.Salvage.Path, Home: stored.Top, Repository: stored.Workspace}
	if stored.Worktree != nil {
		kept.Repository = stored.Worktree.Repository
	}
	return kept
}

// State words what the entry held at its cleanup, or what has happened to it since.
func (e Entry) State() string {
	switch {
	case e.Path == "":
		return "only the builder's record"
	case e.Missing:
		return "its folder is missing from the trash"
	case e.Purging:
		return "what is left of a purge that was cut off"
	case e.Unlinked:
		return "its repository was moved or cloned again"
	}
	return e.Holdings.Summary()
}

// Choice names an entry: by key, or else the newest with the name.
type Choice struct {
	builder.Ref
	Key string `json:"key,omitempty"`
}

func (c Choice) find(state store.State) (store.Entry, error) {
	for _, entry := range state.Trash() {
		if entry.Ref() == c.Ref && (c.Key == "" || c.Key == entry.Key) {
			return entry, nil
		}
	}
	return store.Entry{}, fmt.Errorf("%q is not in the trash; `muster trash list` shows what is", c.ID)
}

// Losses names what purging the entry would destroy or leave unwatched, a line for each kind.
func (e Entry) Losses() []string {
	lines := Details(e.Holdings)
	if h := e.Holdings; h.Unpushed > 0 && !h.Detached {
		lines = append(lines, "(the unpushed commits would stay on their branch)")
	}
	if e.Unlinked {
		lines = append(lines, "(if its repository has moved, relink it first, and the files can be compared)")
	}
	return lines
}

// Details names what a worktree holds, a line for each kind.
func Details(h git.Holdings) []string {
	var lines []string
	for _, kind := range []struct {
		name  string
		paths git.Paths
	}{
		{"uncommitted", h.Uncommitted}, {"untracked", h.Untracked}, {"ignored", h.Ignored},
		{"nested repositories and worktrees", h.Nested}, {"stray commits, on no branch", h.Stray},
	} {
		if kind.paths.Count == 0 {
			continue
		}
		line := kind.name + ": " + builder.OneLine(strings.Join(kind.paths.First, ", "))
		if more := kind.paths.Count - len(kind.paths.First); more > 0 {
			line += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, line)
	}
	if h.SubmoduleCommits > 0 {
		lines = append(lines, "unpushed in submodules: "+builder.Count(h.SubmoduleCommits, "commit"))
	}
	for _, other := range h.Other {
		lines = append(lines, "also: "+builder.OneLine(other))
	}
	if h.Unreadable != "" {
		lines = append(lines, "unknown: "+builder.OneLine(h.Unreadable))
	}
	if h.Unpushed > 0 {
		lines = append(lines, "unpushed: "+builder.Count(h.Unpushed, "commit"))
	}
	return lines
}
