package codev

import (
	"os"
	"path/filepath"
	"slices"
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
		settings, _ := LoadSettings(m.workspace) // the launch script stands in for a damaged file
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

// resumable returns the conversation that Codev would resume: the newest of Claude's in the worktree.
func resumable(worktree string) string {
	home, _ := os.UserHomeDir()
	// Codev's own spelling of the folder, which differs from Claude's for some characters.
	dir := filepath.Join(home, ".claude", "projects", strings.NewReplacer("/", "-", ".", "-").Replace(worktree))
	entries, _ := os.ReadDir(dir)
	var transcripts []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".jsonl") {
			transcripts = append(transcripts, info)
		}
	}
	if len(transcripts) == 0 {
		return ""
	}
	newest := slices.MaxFunc(transcripts, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return strings.TrimSuffix(newest.Name(), ".jsonl")
}
