package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/tool/git"
)

// A record has a copy in the builder's folder and, if it has a worktree of its
// own, in git's folder for that worktree, where it dirties nothing.
const (
	ownCopy      = "record.json"
	worktreeCopy = "muster.json"
)

func (s *Store) workspacesCopy() string { return filepath.Join(s.paths.Data, "workspaces.json") }

// gitCopy returns the place of the copy in git's folder, or "" if there is no such folder.
func gitCopy(entry Entry) string {
	if entry.Worktree == nil {
		return ""
	}
	top := entry.Top
	if entry.Salvage != nil && safefile.Exists(entry.Salvage.Path) {
		top = entry.Salvage.Path
	}
	gitDir, err := git.OwnDir(top)
	if err != nil || !safefile.Exists(gitDir) {
		return ""
	}
	return filepath.Join(gitDir, worktreeCopy)
}

func (s *Store) writeCopies(record row) error {
	dir := s.paths.Builder(record.Key)
	if err := safefile.MakeDir(dir); err != nil {
		return err
	}
	if err := safefile.WriteJSON(filepath.Join(dir, ownCopy), record); err != nil {
		return err
	}
	if path := gitCopy(record.Entry); path != "" {
		_ = safefile.WriteJSON(path, record) // a third copy: a read-only repository must not stop a builder
	}
	return nil
}

func (s *Store) removeCopies(entry Entry) error {
	if path := gitCopy(entry); path != "" {
		_ = os.Remove(path)
	}
	return errors.Join(os.RemoveAll(s.paths.Builder(entry.Key)), os.RemoveAll(s.paths.Conversation(entry.Key)))
}

// CopyOf reads a record from the builder's own folder, which is quicker than the database and waits for nobody.
func (s *Store) CopyOf(key string) (Record, error) {
	return safefile.ReadJSON[Record](filepath.Join(s.paths.Builder(key), ownCopy))
}

// readCopies gathers the state from the small files. One that is damaged is named, and hides no other.
func (s *Store) readCopies() (State, error) {
	var paths []string
	for _, dir := range pathsIn(s.paths.Builders()) {
		paths = append(paths, filepath.Join(dir, ownCopy))
	}
	tops := pathsIn(s.paths.Trash())
	for _, worktrees := range s.paths.AllWorktrees() {
		for _, repository := range pathsIn(worktrees) {
			tops = append(tops, pathsIn(repository)...)
		}
	}
	for _, top := range tops {
		if gitDir, err := git.OwnDir(top); err == nil {
			paths = append(paths, filepath.Join(gitDir, worktreeCopy))
		}
	}

	found := map[string]row{}
	for _, path := range paths {
		record, err := safefile.ReadJSON[row](path)
		switch _, known := found[record.Key]; {
		case record.Version > Version:
			return State{}, &NewerError{Path: path, Version: record.Version}
		case errors.Is(err, fs.ErrNotExist), known:
		case err != nil || !record.valid():
			s.notice(fmt.Sprintf("the record %s cannot be read, and is left as it is", path))
		default:
			found[record.Key] = record
		}
	}
	var state State
	state.add(slices.SortedFunc(maps.Values(found), func(a, b row) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Key, b.Key))
	}))
	var err error
	if state.Workspaces, err = safefile.ReadJSON[[]string](s.workspacesCopy()); err != nil {
		for _, entry := range state.Entries() {
			if !slices.Contains(state.Workspaces, entry.Workspace) {
				state.Workspaces = append(state.Workspaces, entry.Workspace)
			}
		}
	}
	return state, nil
}

func pathsIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}
