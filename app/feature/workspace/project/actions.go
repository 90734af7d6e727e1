package project

import (
	"context"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
)

// Result is what a setup printed.
type Result struct {
	builder.Ref
	Output   string   `json:"output"`
	Warnings []string `json:"warnings,omitempty"`
}

// Setup brings a builder's worktree the files that it lacks, and runs the setup commands again.
var Setup = action.Action[builder.Ref, Result]{
	Name:        "setup",
	Description: "Brings a builder's worktree the files that it lacks, and runs the workspace's setup commands again.",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Trusted, action.OwnWorktree, func(b builder.Builder) error {
			if b.Detail != nil && !snapshot.Plot(b.Workspace).Setup.Prepares {
				return noCommand("setup", b)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, ref builder.Ref) (Result, error) {
		// No lock: a long setup must not keep the builder from being stopped. It works in the folder, so that cannot be moved.
		result := Result{Ref: ref}
		settings, err := trusted(host, s.Builder)
		if err != nil {
			return result, err
		}
		if own, has := s.Source.(source.Preparer); has {
			return result, own.Setup(ctx, s.Builder)
		}
		if !settings.prepares() {
			return result, noCommand("setup", s.Builder)
		}
		result.Warnings, err = settings.bringFiles(ctx, s.Builder.WorktreePath)
		if err != nil {
			return result, err
		}
		result.Output, err = siteOf(s.Builder).runAsAtLogin(ctx, host.Store, settings.Setup, setupLimit)
		return result, err
	}),
}

// StartDev runs the workspace's dev command in a builder's folder. It goes on until it is stopped, or the builder cleaned up.
var StartDev = action.Action[builder.Ref, action.None]{
	Name:        "start-dev",
	Description: "Runs the workspace's dev command in a builder's folder.",
	Lock:        action.LockBuilder,
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Trusted, action.HasFolder, func(b builder.Builder) error {
			switch {
			case b.Role == builder.RoleArchitect:
				return action.Refuse(action.CodeUnsupported, "it is an architect", "%s is an architect; a dev server belongs to a builder",
					b.ID)
			case b.Detail != nil && !snapshot.Plot(b.Workspace).Setup.Dev:
				return noCommand("dev command", b)
			}
			return nil
		})
	},
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, _ builder.Ref) (action.None, error) {
		return action.None{}, startDev(ctx, host, s.Builder)
	}),
}

func startDev(ctx context.Context, host *action.Host, b builder.Builder) error {
	s, err := trusted(host, b)
	switch {
	case err != nil, b.DevServer:
		return err
	case len(s.Dev) == 0:
		return noCommand("dev command", b)
	}
	servers, err := action.Offering[source.DevServers](host)
	if err != nil {
		return err
	}
	return servers.StartDev(ctx, b, "set -e\n"+strings.Join(s.Dev, "\n"))
}

// ReviveDev brings back the dev server of a builder that has just come back, if a restart or the like has ended that too.
func ReviveDev(ctx context.Context, host *action.Host, b builder.Builder) (warnings []string) {
	servers, err := action.Offering[source.DevServers](host)
	if err != nil || !servers.DevWasCut(b) {
		return nil
	}
	if err := startDev(ctx, host, b); err != nil {
		return []string{"its dev server did not come back: " + err.Error()}
	}
	return nil
}

// StopDev ends a builder's dev server, and all that it started.
var StopDev = action.Action[builder.Ref, action.None]{
	Name:        "stop-dev",
	Description: "Ends a builder's dev server and all that it started.",
	Lock:        action.LockBuilder,
	Check:       func(snapshot builder.Snapshot, ref builder.Ref) error { return action.Require(snapshot, ref) },
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, _ builder.Ref) (action.None, error) {
		return action.None{}, host.StopDev(ctx, s.Builder)
	}),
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
	return action.Refuse(action.CodeNothingToDo, "none in "+config.ProjectFile, "%s has no %s; add one to %s there",
		b.Workspace, kind, config.ProjectFile)
}
