package agent

import (
	"cmp"
	"os"
	"path/filepath"
)

// OwnSettings returns the files, present or not, in which the user gives agents hooks and servers without committing them.
func OwnSettings(workspace string) []string {
	home, _ := os.UserHomeDir()
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	opencode := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	return []string{
		filepath.Join(workspace, ".claude", "settings.local.json"),
		filepath.Join(workspace, ".mcp.json"),
		filepath.Join(workspace, ".envrc"),
		filepath.Join(claude, "settings.json"),
		filepath.Join(codex, "config.toml"),
		filepath.Join(codex, "hooks.json"),
		filepath.Join(home, ".gemini", "settings.json"),
		filepath.Join(opencode, "opencode.json"),
		filepath.Join(opencode, "opencode.jsonc"),
	}
}
