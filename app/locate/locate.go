// Package locate gives a folder its one name, and says which workspace it belongs to.
package locate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// Canonical gives a folder its one name: absolute, with symlinks resolved, and in the disk's own letter case.
// With an error it still returns the absolute path, as a deleted folder may be listed.
func Canonical(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return dir, fmt.Errorf("the current folder cannot be read (%w); change to another", err)
	}
	resolved, err := platform.RealPath(absolute)
	if errors.Is(err, fs.ErrNotExist) {
		return absolute, fmt.Errorf("the folder %s does not exist; check the path", absolute)
	}
	if err != nil {
		return absolute, err
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return resolved, fmt.Errorf("%s is not a folder; name the folder that holds it", absolute)
	}
	if !utf8.ValidString(resolved) {
		return resolved, fmt.Errorf("the path %q is not UTF-8; rename the folder", resolved)
	}
	return resolved, nil
}

// Workspace returns the workspace of a canonical folder: the nearest known one around
// it within its repository, else the repository, else the folder itself. A
// linked worktree belongs to its repository's workspace.
func Workspace(dir string, known []string) string {
	dir = AsKnown(dir, known)
	if slices.Contains(known, dir) {
		return dir
	}
	location, inRepository := git.Locate(dir)
	nearest := ""
	for _, candidate := range known {
		if safefile.Within(dir, candidate) && len(candidate) > len(nearest) && (!inRepository || safefile.Within(candidate, location.Top)) {
			nearest = candidate
		}
	}
	switch {
	case nearest != "":
		return nearest
	case !inRepository:
		return dir
	case !location.HasMainWorktree():
		return ofBare(location, known)
	case location.Top != location.Repository:
		if below, err := filepath.Rel(location.Top, dir); err == nil {
			return Workspace(filepath.Join(location.Repository, below), known)
		}
	}
	return location.Repository
}

// ofBare is Workspace where no worktree is the main one. Any known workspace of the repository
// serves, and otherwise the worktree itself, which has the project's settings and files.
func ofBare(location git.Location, known []string) string {
	for _, candidate := range known {
		if git.SameRepository(candidate, location.Top) {
			return candidate
		}
	}
	return location.Top
}

// AsKnown spells a folder as the known workspace around it is spelled. On a Mac, release 0.1.0 stored the letter case that was typed.
func AsKnown(dir string, known []string) string {
	nearest := ""
	for _, candidate := range known {
		around := len(candidate) <= len(dir) && strings.EqualFold(dir[:len(candidate)], candidate)
		if around && (len(candidate) > len(nearest) || len(candidate) == len(nearest) && strings.HasPrefix(dir, candidate)) {
			nearest = candidate
		}
	}
	if strings.HasPrefix(dir, nearest) {
		return dir
	}
	if resolved, err := platform.RealPath(nearest); err != nil || !safefile.Within(dir, resolved) {
		return dir
	}
	return nearest + dir[len(nearest):]
}
