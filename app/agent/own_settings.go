package agent

import (
	"path/filepath"

	"github.com/muster-app/muster/platform"
)

// OwnSettings returns the files, present or not, in which the user gives agents hooks and servers without committing them.
func OwnSettings(workspace string, env platform.Environment) []string {
	paths := []string{filepath.Join(workspace, ".mcp.json"), filepath.Join(workspace, ".envrc")}
	for _, name := range BuiltInNames() {
		paths = append(paths, builtIn[name].Traits().OwnSettings(Place{Dir: workspace, Workspace: workspace, Env: env})...)
	}
	return paths
}
