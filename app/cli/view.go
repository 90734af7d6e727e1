package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app"
	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/pulls"
	"github.com/muster-app/muster/app/feature/survey"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/locate"
)

// view is a snapshot, within what the command is scoped to.
type view struct {
	builder.Snapshot
	// machine is --machine, and empty for this one. only is --workspace, resolved there.
	machine, only string
	// folder is where the command is asked to act, as that machine spells it.
	folder string
}

// withView is run for a command that begins by looking at one machine: this one, or that of --machine.
func (inv *invocation) withView(body func(ctx context.Context, seen view, args []string) error) func(*cobra.Command, []string) error {
	return inv.viewing(false, body)
}

// withFleet is withView for a command that, with no --machine, looks at every machine.
func (inv *invocation) withFleet(body func(ctx context.Context, seen view, args []string) error) func(*cobra.Command, []string) error {
	return inv.viewing(true, body)
}

func (inv *invocation) viewing(
	everywhere bool, body func(ctx context.Context, seen view, args []string) error,
) func(*cobra.Command, []string) error {
	return inv.runAnywhere(func(ctx context.Context, args []string) error {
		seen, err := inv.look(ctx, everywhere)
		if err != nil {
			return err
		}
		return body(ctx, seen, args)
	})
}

// withBuilder is run for a command whose first argument is an id. One of this folder's workspace needs no other machine.
func (inv *invocation) withBuilder(
	body func(ctx context.Context, ref builder.Ref, rest []string) error,
) func(*cobra.Command, []string) error {
	return inv.runAnywhere(func(ctx context.Context, args []string) error {
		ref, _, err := inv.findBuilder(ctx, args[0])
		if err != nil {
			return err
		}
		return body(ctx, ref, args[1:])
	})
}

func (inv *invocation) findBuilder(ctx context.Context, id string) (builder.Ref, view, error) {
	seen, err := inv.look(ctx, false)
	ref, _ := seen.resolve(builder.Refs(seen.Everyone()), id)
	if here, _ := seen.here(); inv.machine == "" && (ref.ID == "" || ref.Workspace != here) && inv.app.Fleet.HasOthers() {
		seen, err = inv.look(ctx, true)
	}
	if err == nil {
		ref, err = seen.resolve(builder.Refs(seen.Everyone()), id)
	}
	return ref, seen, err
}

func (inv *invocation) look(ctx context.Context, everywhere bool) (view, error) {
	seen := view{machine: builder.Elsewhere(inv.machine), folder: cmp.Or(inv.workspace, ".")}
	others := make(chan builder.Snapshot, 1)
	if seen.machine != "" || everywhere && inv.machine == "" {
		go func() { others <- inv.app.Fleet.Ask(ctx, seen.machine, false) }()
	} else {
		others <- builder.Snapshot{}
	}
	local, err := inv.app.Snapshot(ctx)
	seen.Snapshot = local.With(<-others)
	if err != nil {
		return seen, err
	}
	switch {
	case seen.machine != "":
		seen.Snapshot = seen.On(seen.machine)
		err = inv.placeThere(ctx, &seen, local)
	case inv.workspace != "":
		var dir string
		dir, err = locate.Canonical(inv.workspace)
		if slices.ContainsFunc(seen.Plots, func(plot builder.Plot) bool { return plot.Path == dir }) {
			err = nil // its folder is gone, or on another machine
		}
		seen.only = locate.Workspace(dir, seen.Known())
	}
	for _, problem := range seen.Problems {
		inv.warn(problem.Message)
	}
	return seen.narrowed(), err
}

func (v view) narrowed() view {
	if v.only != "" {
		within := v.Within([]string{v.only})
		v.Builders = within.Builders
		v.Architects = within.Architects
	}
	return v
}

// placeThere finds the command's folder on another machine. A workspace there can be named by its
// last part alone, and the current folder's stands for the one there of the same path, or the same name.
func (inv *invocation) placeThere(ctx context.Context, seen *view, local builder.Snapshot) error {
	name := seen.folder
	if seen.folder == "." {
		seen.folder, _ = view{Snapshot: local}.here() // the current folder may be gone
		name = filepath.Base(seen.folder)
	}
	known := seen.Known()
	if alike := slices.DeleteFunc(slices.Clone(known), func(other string) bool {
		return path.Base(other) != name
	}); len(alike) == 1 && !slices.Contains(known, seen.folder) {
		seen.folder = alike[0]
	}
	if inv.workspace == "" {
		return nil
	}
	seen.only = path.Clean(seen.folder)
	if slices.Contains(known, seen.only) || seen.Machine(seen.machine).Dark {
		return nil
	}
	found, err := workspace.Find.Do(ctx, inv.target, workspace.Folder{Path: seen.folder})
	seen.only = found.Path
	return err
}

// detailed returns the view with what git knows.
func (inv *invocation) detailed(ctx context.Context, seen view) view {
	others := builder.Snapshot{}
	if len(seen.Machines) > 0 {
		others = inv.app.Fleet.Ask(ctx, seen.machine, true)
	}
	own := seen.On("")
	if seen.machine == "" {
		own = inv.withPullRequests(ctx, own)
	}
	seen.Snapshot = survey.Once(ctx, inv.app.Store, own).With(others)
	if seen.machine != "" {
		seen.Snapshot = seen.On(seen.machine)
	}
	return seen.narrowed()
}

// withPullRequests asks the forges that are due, and returns this machine's snapshot with their answers.
func (inv *invocation) withPullRequests(ctx context.Context, own builder.Snapshot) builder.Snapshot {
	const patience = 10 * time.Second
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, _ = pulls.Refresh.Do(asking, inv.app, action.None{}) // a pull request says how old it is
	if fresh, err := inv.app.Snapshot(ctx); err == nil {
		return fresh.On("")
	}
	return own
}

// here returns the workspace that the command is scoped to, or else the current folder's.
func (v view) here() (string, error) {
	switch {
	case v.only != "":
		return v.only, nil
	case v.machine != "":
		return v.folder, nil
	}
	dir, err := locate.Canonical(".")
	return locate.Workspace(dir, v.Known()), err
}

func (v view) resolve(known []builder.Ref, id string) (builder.Ref, error) {
	scope := builder.Scope{Only: v.only, Machine: v.machine}
	scope.Nearby, _ = v.here() // the current folder may be gone
	ref, err := builder.Resolve(known, id, scope)
	if _, absent := errors.AsType[*builder.NotFoundError](err); absent {
		for _, peer := range v.Machines {
			if peer.Dark {
				err = fmt.Errorf("%w\nIt may be out of sight: %s", err, peer.Darkness())
			}
		}
	}
	return ref, err
}

// scopeFlag is what a command that the user is told to run needs, to mean the same builder.
func scopeFlag(ref builder.Ref) string {
	if ref.Machine == "" {
		return ""
	}
	return " --machine " + ref.Machine
}

// completeIDs offers this machine's builders' ids to a shell's completion.
func completeIDs(command *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if machine, err := app.Open(); err == nil && len(args) == 0 {
		snapshot, _ := machine.Snapshot(command.Context())
		for _, b := range snapshot.Everyone() {
			ids = append(ids, cobra.CompletionWithDesc(b.ID, b.Title))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
