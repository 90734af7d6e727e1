package project

import (
	"context"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/codev"
)

// Result is what a setup printed.
type Result struct {
	builder.Ref
	Output   string   `json:"output"`
	Warnings []string `json:"warnings,omitempty"`
}

// Setup brings a builder's worktree the files that it lacks, and runs the setup commands again.
var Setup = action.Action[builder.Ref, Result]{
	Name: "setup",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Trusted, action.OwnWorktree, func(b builder.Builder) error {
			if b.Detail != nil && !snapshot.Plot(b.Workspace).Setup.Prepares {
				return noCommand("setup", b)
			}
			return nil
		})
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (result Result, err error) {
		// No lock: a long setup must not keep the builder from being stopped. It works in the folder, so that cannot be moved.
		b, _ := snapshot.Find(ref)
		s, err := trusted(host, b)
		if result.Ref = ref; err != nil {
			return result, err
		}
		if b.Source == codev.Name {
			return result, host.Codev.Setup(ctx, b)
		}
		if !s.prepares() {
			return result, noCommand("setup", b)
		}
		if result.Warnings, err = s.bringFiles(ctx, b.WorktreePath); err == nil {
			result.Output, err = runAsAtLogin(ctx, s.Setup, b, setupLimit)
		}
		return result, err
	},
}

// StartDev runs the workspace's dev command in a builder's folder. It goes on until it is stopped, or the builder cleaned up.
var StartDev = action.Action[builder.Ref, action.None]{
	Name: "start-dev",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Trusted, action.HasFolder, func(b builder.Builder) error {
			switch {
			case b.Role == builder.RoleArchitect:
				return action.Refuse("it is an architect", "%s is an architect; a dev server belongs to a builder", b.ID)
			case b.Detail != nil && !snapshot.Plot(b.Workspace).Setup.Dev:
				return noCommand("dev command", b)
			}
			return nil
		})
	},
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, ref builder.Ref) (action.None, error) {
		return action.None{}, host.WithBuilder(ctx, ref, func(b builder.Builder, _ source.Source) error {
			return startDev(ctx, host, b)
		})
	},
}

func startDev(ctx context.Context, host *action.Host, b builder.Builder) error {
	s, err := trusted(host, b)
	switch {
	case err != nil, b.DevServer:
		return err
	case len(s.Dev) == 0:
		return noCommand("dev command", b)
	}
	return host.Hosted.StartDev(ctx, b, "set -e\n"+strings.Join(s.Dev, "\n"))
}

// ReviveDev brings back the dev server of a builder that has just come back, if a restart or the like has ended that too.
func ReviveDev(ctx context.Context, host *action.Host, b builder.Builder) (warnings []string) {
	if !host.Hosted.DevWasCut(b) {
		return nil
	}
	if err := startDev(ctx, host, b); err != nil {
		return []string{"its dev server did not come back: " + err.Error()}
	}
	return nil
}

// StopDev ends a builder's dev server, and all that it started.
var StopDev = action.Action[builder.Ref, action.None]{
	Name:  "stop-dev",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error { return action.Require(snapshot, ref) },
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, ref builder.Ref) (action.None, error) {
		return action.None{}, host.WithBuilder(ctx, ref, func(b builder.Builder, _ source.Source) error { return host.Hosted.StopDev(ctx, b) })
	},
}

func trusted(host *action.Host, b builder.Builder) (Settings, error) {
	if err := action.Trusted(b); err != nil {
		return Settings{}, err
	}
	s, err := Load(b.Workspace)
	if err == nil {
		err = s.checkTrusted(host.Store)
	}
	return s, err
}

func noCommand(kind string, b builder.Builder) error {
	return action.Refuse("none in "+config.ProjectFile, "%s has no %s; add one to %s there", b.Workspace, kind, config.ProjectFile)
}
