// Package workspace keeps the ordered list of workspaces, and says which one a folder belongs to.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/worktree"
	"github.com/muster-app/muster/platform"
)

// Folder is a workspace's path.
type Folder struct {
	Path string `json:"path"`
}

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

// Known returns the listed workspaces, then any other that a source knows or that has a builder.
func Known(snapshot builder.Snapshot) []string { return snapshot.Known() }

// Of returns the workspace of a canonical folder: the nearest known one around
// it within its repository, else the repository, else the folder itself. A
// linked worktree belongs to its repository's workspace.
func Of(dir string, known []string) string {
	dir = asKnown(dir, known)
	if slices.Contains(known, dir) {
		return dir
	}
	location, inRepository := worktree.Locate(dir)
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
			return Of(filepath.Join(location.Repository, below), known)
		}
	}
	return location.Repository
}

// ofBare is Of where no worktree is the main one. Any known workspace of the repository
// serves, and otherwise the worktree itself, which has the project's settings and files.
func ofBare(location worktree.Location, known []string) string {
	for _, candidate := range known {
		if worktree.SameRepository(candidate, location.Top) {
			return candidate
		}
	}
	return location.Top
}

// asKnown spells a folder as the known workspace around it is spelled. On a Mac, release 0.1.0 stored the letter case that was typed.
func asKnown(dir string, known []string) string {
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

// Find returns the workspace of a folder, which only the folder's own machine can tell.
var Find = action.Action[Folder, Folder]{
	Name:        "find-workspace",
	Description: "Returns the workspace that a folder belongs to.",
	Run: func(_ context.Context, _ *action.Host, snapshot builder.Snapshot, folder Folder) (Folder, error) {
		dir, err := Canonical(folder.Path)
		if err != nil && !slices.Contains(snapshot.Known(), dir) {
			return Folder{}, err
		}
		return Folder{Path: Of(dir, snapshot.Known())}, nil
	},
}

// Add puts a folder at the end of the list.
var Add = action.Action[Folder, Folder]{
	Name:        "add-workspace",
	Description: "Puts a folder at the end of the list of workspaces.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, folder Folder) (Folder, error) {
		path, err := Canonical(folder.Path)
		if err != nil {
			return Folder{}, err
		}
		path = asKnown(path, snapshot.Workspaces)
		return Folder{Path: path}, host.Store.AddWorkspace(ctx, path)
	},
}

// Remove takes a folder off the list. The folder and its builders stay.
var Remove = action.Action[Folder, Folder]{
	Name:        "remove-workspace",
	Description: "Takes a folder off the list of workspaces. The folder and its builders stay.",
	Check: func(snapshot builder.Snapshot, folder Folder) error {
		if slices.Contains(snapshot.Known(), folder.Path) && !slices.Contains(snapshot.Workspaces, folder.Path) {
			return action.Refuse(action.CodeNothingToDo, "not on your list", "%s is not a listed workspace; `muster workspace list` shows those", folder.Path)
		}
		return nil
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, folder Folder) (Folder, error) {
		path, _ := Canonical(folder.Path)
		path = asKnown(path, snapshot.Workspaces)
		if !slices.Contains(snapshot.Workspaces, path) {
			return Folder{}, fmt.Errorf("%s is not a listed workspace; `muster workspace list` shows those", path)
		}
		return Folder{Path: path}, host.Store.RemoveWorkspace(ctx, path)
	},
}
