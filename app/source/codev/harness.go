package codev

import (
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/config"
)

// harnesses remembers each workspace's configured builder command, for one report.
type harnesses map[string][]string

// command returns the agent's command that a resume would run.
func (h harnesses) command(m *member) []string {
	if m.kind == architectKind {
		return append(strings.Fields(m.command), "claude")[:1]
	}
	configured, read := h[m.workspace]
	if !read {
		settings, _ := config.LoadCodev(m.workspace) // the launch script stands in for a damaged file
		configured = settings.Shell.Builder
		h[m.workspace] = configured
	}
	if len(configured) > 0 {
		return configured
	}
	// Codev has further layers of configuration; what they came to is in the launch script.
	script, _ := config.ReadText(filepath.Join(m.worktree, ".builder-start.sh"))
	for line := range strings.Lines(script) {
		if name, _, _ := agent.Recognize(strings.Fields(line)); name != "" {
			return []string{name}
		}
	}
	return []string{"claude"}
}
