package inspect

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/locate"
	"github.com/muster-app/muster/platform"
)

// Target is what of a builder's can be opened in another program.
type Target string

// The targets. Editor and Folder are the worktree, in the editor and in the file manager.
const (
	Spec   Target = "spec"
	Plan   Target = "plan"
	Folder Target = "folder"
	Editor Target = "editor"
)

// OpenRequest asks for something of a builder's to be opened.
type OpenRequest struct {
	builder.Ref
	Target Target `json:"target"`
}

// Open opens a builder's spec, plan or worktree.
var Open = action.Action[OpenRequest, action.None]{
	Name:        "open",
	Description: "Opens a builder's `spec`, `plan` or `folder`, or its worktree in the `editor`, as `target` says.",
	Desktop:     true,
	Check: func(snapshot builder.Snapshot, request OpenRequest) error {
		if !slices.Contains([]Target{Spec, Plan, Folder, Editor}, request.Target) {
			return fmt.Errorf("%q cannot be opened; choose spec, plan, folder or editor", request.Target)
		}
		return action.Require(snapshot, request.Ref, action.Local, action.HasFolder, func(b builder.Builder) (err error) {
			if request.Target == Editor {
				return action.Owned(b)
			}
			if b.Detail != nil {
				_, err = request.Target.path(b, b.Detail.Spec, b.Detail.Plan)
			}
			return err
		})
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request OpenRequest) (action.None, error) {
		b, _ := snapshot.Find(request.Ref)
		spec, plan, _ := SpecAndPlan(b)
		path, err := request.Target.path(b, spec, plan)
		if err != nil {
			return action.None{}, err
		}
		if request.Target == Folder {
			return action.None{}, platform.OpenPath(ctx, path)
		}
		conf, _ := host.Config() // with a broken file, the programs are detected
		return action.None{}, platform.OpenEditor(ctx, conf.Editor, conf.Terminal, path)
	},
}

func (t Target) path(b builder.Builder, spec, plan string) (string, error) {
	path, isDocument := map[Target]string{Spec: spec, Plan: plan}[t]
	if !isDocument {
		return b.WorktreePath, nil
	}
	if path == "" {
		return "", action.Refuse(action.CodeNothingToDo, "it has none yet",
			"%s has no %s yet: Muster looks for %[2]s.md, and in codev/%[2]ss", b.ID, t)
	}
	return path, nil
}

// SpecAndPlan finds a builder's spec and plan, and names the files whose coming or going would change the answer.
func SpecAndPlan(b builder.Builder) (spec, plan string, watch []string) {
	find := func(kind Target) string {
		// A worktree inherits the documents of every project that was merged before it.
		if dir := filepath.Join(b.WorktreePath, "codev", string(kind)+"s"); b.IssueID != "" {
			watch = append(watch, filepath.Join(dir, "*"))
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if name := strings.TrimLeft(entry.Name(), "0"); strings.HasPrefix(name, strings.TrimLeft(b.IssueID, "0")+"-") &&
					strings.HasSuffix(name, ".md") {
					return filepath.Join(dir, entry.Name())
				}
			}
		}
		for _, name := range []string{string(kind), strings.ToUpper(string(kind))} {
			path := filepath.Join(b.WorktreePath, name+".md")
			watch = append(watch, path)
			if safefile.Exists(path) {
				return path
			}
		}
		return ""
	}
	spec, plan = find(Spec), find(Plan)
	return spec, plan, watch
}

// routeShell asks another machine only whether it has the folder.
func routeShell(ctx context.Context, router action.Router[workspace.Folder, action.None], folder workspace.Folder) (action.None, error) {
	if router.Machine == "" {
		return router.Send(ctx, "", folder)
	}
	if _, err := workspace.Find.Do(ctx, router.Direct(router.Machine), folder); err != nil {
		return action.None{}, err
	}
	argv, err := router.TerminalCommand(ctx, router.Machine, action.Showing{Shell: folder.Path})
	if err != nil {
		return action.None{}, err
	}
	return action.None{}, platform.OpenTerminal(ctx, router.Config().Terminal, argv)
}

// OpenShell opens the user's terminal in a workspace.
var OpenShell = action.Action[workspace.Folder, action.None]{
	Name:        "open-shell",
	Description: "Opens the user's terminal in a workspace.",
	Route:       routeShell,
	Check: func(snapshot builder.Snapshot, folder workspace.Folder) error {
		return action.Lit(snapshot, folder.Path)
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, folder workspace.Folder) (action.None, error) {
		dir, err := locate.Canonical(folder.Path)
		if err != nil {
			return action.None{}, err
		}
		conf, _ := host.Config() // with a broken file, the terminal is detected
		return action.None{}, platform.OpenTerminal(ctx, conf.Terminal, platform.InFolder(dir, platform.UserShell()))
	},
}
