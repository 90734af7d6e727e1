// Package workspace keeps the ordered list of workspaces.
package workspace

import (
	"context"
	"fmt"
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/locate"
)

// Folder is a workspace's path.
type Folder struct {
	Path string `json:"path"`
}

// Find returns the workspace of a folder, which only the folder's own machine can tell.
var Find = action.Action[Folder, Folder]{
	Name:        "find-workspace",
	Description: "Returns the workspace that a folder belongs to.",
	Run: func(_ context.Context, _ *action.Host, snapshot builder.Snapshot, folder Folder) (Folder, error) {
		dir, err := locate.Canonical(folder.Path)
		if err != nil && !slices.Contains(snapshot.Known(), dir) {
			return Folder{}, err
		}
		return Folder{Path: locate.Workspace(dir, snapshot.Known())}, nil
	},
}

// Add puts a folder at the end of the list.
var Add = action.Action[Folder, Folder]{
	Name:        "add-workspace",
	Description: "Puts a folder at the end of the list of workspaces.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, folder Folder) (Folder, error) {
		path, err := locate.Canonical(folder.Path)
		if err != nil {
			return Folder{}, err
		}
		path = locate.AsKnown(path, snapshot.Workspaces)
		return Folder{Path: path}, host.Store.AddWorkspace(ctx, path)
	},
}

// Remove takes a folder off the list. The folder and its builders stay.
var Remove = action.Action[Folder, Folder]{
	Name:        "remove-workspace",
	Description: "Takes a folder off the list of workspaces. The folder and its builders stay.",
	Check: func(snapshot builder.Snapshot, folder Folder) error {
		if slices.Contains(snapshot.Known(), folder.Path) && !slices.Contains(snapshot.Workspaces, folder.Path) {
			return action.Refuse(action.CodeNothingToDo, "not on your list",
				"%s is not a listed workspace; `muster workspace list` shows those", folder.Path)
		}
		return nil
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, folder Folder) (Folder, error) {
		path, _ := locate.Canonical(folder.Path)
		path = locate.AsKnown(path, snapshot.Workspaces)
		if !slices.Contains(snapshot.Workspaces, path) {
			return Folder{}, fmt.Errorf("%s is not a listed workspace; `muster workspace list` shows those", path)
		}
		return Folder{Path: path}, host.Store.RemoveWorkspace(ctx, path)
	},
}
