package store

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
)

// Entry is a folder that Muster answers for, with the names that it goes by. Every builder's record has one.
// A leftover, which is a worktree in the trash that belongs to no builder, has nothing else.
type Entry struct {
	// Key names the builder's folder and tmux session. An id would not do: it can
	// be used again after a cleanup, and tmux rewrites some.
	Key       string    `json:"key"`
	ID        string    `json:"id"`
	Workspace string    `json:"workspace"`
	Title     string    `json:"title"`
	Created   time.Time `json:"created"`
	// Top is the worktree or folder that the work is in, and where a restore takes it.
	Top string `json:"top"`
	// Worktree is set where Top is the entry's own.
	Worktree *git.Worktree `json:"worktree,omitempty"`
	// Salvage is set while it is in the trash.
	Salvage *Salvage `json:"salvage,omitempty"`
}

// Salvage is what a cleanup kept.
type Salvage struct {
	At time.Time `json:"at"`
	// Path is the worktree's place in the trash, or empty if the folder was left where it is.
	Path     string       `json:"path,omitempty"`
	Holdings git.Holdings `json:"holdings"`
	// Unfinished is true if the user had not ended the builder before the cleanup.
	Unfinished bool `json:"unfinished,omitempty"`
	// Fate is how the builder ended. A worktree that was nobody's has none.
	Fate builder.Fate `json:"fate,omitempty"`
	// With is the key of the leftover for a worktree that the builder's agent had made for itself. A restore brings both back.
	With string `json:"with,omitempty"`
}

// Ref returns the entry's name.
func (e Entry) Ref() builder.Ref { return builder.Ref{Workspace: e.Workspace, ID: e.ID} }

// NewLeftover returns an entry for the worktree at top.
func NewLeftover(workspace, top, title string) Entry {
	return Entry{
		Key:       NewKey(),
		ID:        cmp.Or(builder.Slug(filepath.Base(top)), "leftover"),
		Workspace: workspace,
		Title:     title,
		Created:   time.Now(),
		Top:       top,
		Worktree:  &git.Worktree{Repository: workspace, Path: top, Branch: git.Branch(top)},
	}
}

// Entries returns those of the builders, and then the leftovers.
func (s State) Entries() (entries []Entry) {
	for _, record := range s.Records {
		entries = append(entries, record.Entry)
	}
	return append(entries, s.Leftovers...)
}

// Trash returns the entries that have been cleaned up, newest first.
func (s State) Trash() []Entry {
	trash := slices.Clone(s.Leftovers)
	for _, record := range s.Records {
		if record.Intent == Removed {
			trash = append(trash, record.Entry)
		}
	}
	trash = slices.DeleteFunc(trash, func(entry Entry) bool { return entry.Salvage == nil })
	slices.SortStableFunc(trash, func(a, b Entry) int { return b.Salvage.At.Compare(a.Salvage.At) })
	return trash
}

// RecordOf returns the builder that an entry belongs to, if it is not a leftover.
func (s State) RecordOf(entry Entry) (Record, bool) {
	i := slices.IndexFunc(s.Records, func(record Record) bool { return record.Key == entry.Key })
	if i < 0 {
		return Record{}, false
	}
	return s.Records[i], true
}

// PutLeftover stores a leftover durably.
func (s *Store) PutLeftover(ctx context.Context, entry Entry) error {
	return s.put(ctx, leftoverRow(entry))
}

// GetEntry returns the entry of a builder or of a leftover.
func (s *Store) GetEntry(ctx context.Context, key string) (Entry, error) {
	found, err := s.get(ctx, key)
	return found.Entry, err
}

// UpdateEntry replaces a stored entry. A builder's agent keeps its place within Top.
func (s *Store) UpdateEntry(ctx context.Context, entry Entry) error {
	found, err := s.get(ctx, entry.Key)
	if err != nil {
		return err
	}
	found.Dir = git.Moved(found.Dir, found.Top, entry.Top)
	found.Entry = entry
	return s.put(ctx, found)
}
