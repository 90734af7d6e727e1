package config

import "path/filepath"

// ProjectFile is the name of a workspace's own settings.
const ProjectFile = ".muster.toml"

// Project is .muster.toml. It comes with a repository, so it is somebody else's word.
type Project struct {
	// Agent names the workspace's default agent.
	Agent string `toml:"agent"`
	// Copy are patterns of files that a new worktree gets from the workspace.
	Copy Texts `toml:"copy"`
	// Setup, Teardown and Dev are shell commands, run in the worktree.
	Setup    Texts `toml:"setup"`
	Teardown Texts `toml:"teardown"`
	Dev      Texts `toml:"dev"`
	// Check are shell commands that must pass on the merged result before a finish lands it.
	Check Texts `toml:"check"`
	// Team are the people whom builders are handed to.
	Team Texts `toml:"team"`
}

// LoadProject reads a workspace's settings. With no file they are empty.
func LoadProject(workspace string) (project Project, warnings []string, err error) {
	path := filepath.Join(workspace, ProjectFile)
	if warnings, err = decodeFile(path, &project); err != nil {
		return Project{}, nil, err
	}
	return project, warnings, nil
}
