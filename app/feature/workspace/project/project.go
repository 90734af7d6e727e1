// Package project is a workspace's own settings: what a new worktree gets, and
// the commands that run in it once the user has trusted their text.
package project

import (
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/store"
)

// Settings are a workspace's .muster.toml and, in a Codev workspace, Codev's own settings.
type Settings struct {
	config.Project
	Workspace string
	// Link are patterns of files that a new worktree gets a symlink to, as in Codev.
	Link []string
	// Included are the lines of .worktreeinclude.
	Included []string
	Warnings []string
}

// Files returns those that a workspace's settings come from.
func Files(workspace string) []string {
	return append(config.CodevFiles(workspace), filepath.Join(workspace, config.ProjectFile), filepath.Join(workspace, includeFile))
}

// Load reads a workspace's settings. It never reads a worktree's copy, which its agent can change.
func Load(workspace string) (Settings, error) {
	s := Settings{Workspace: workspace}
	var err error
	if s.Project, s.Warnings, err = config.LoadProject(workspace); err != nil {
		return s, err
	}
	if s.Included, err = loadIncluded(workspace); err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	codevs, err := config.LoadCodev(workspace)
	s.Link = codevs.Worktree.Symlinks
	if len(codevs.Worktree.PostSpawn) > 0 {
		s.Setup = codevs.Worktree.PostSpawn
	}
	if codevs.Worktree.DevCommand != "" {
		s.Dev = config.Texts{codevs.Worktree.DevCommand}
	}
	return s, err
}

// Summary is the settings as a snapshot shows them.
func Summary(state *store.Store, workspace string) builder.Setup {
	s, err := Load(workspace)
	if err != nil {
		return builder.Setup{Problem: err.Error()}
	}
	return builder.Setup{
		Agent: s.Agent, Prepares: s.prepares(), Dev: len(s.Dev) > 0, Check: len(s.Check) > 0, Untrusted: !s.Commands(state).Trusted,
		Problem: strings.Join(s.Warnings, "; "), Environment: safefile.Exists(filepath.Join(workspace, environment.EnvironmentFile)),
	}
}

func (s Settings) prepares() bool { return len(s.Copy)+len(s.Link)+len(s.Included)+len(s.Setup) > 0 }
