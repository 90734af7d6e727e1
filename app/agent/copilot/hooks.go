package copilot

import (
	_ "embed" // for the hook
	"encoding/json"
	"path/filepath"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

//go:embed hook.sh
var hookScript []byte

// writePlugin writes the plugin that has Muster's hooks, and returns its folder.
func writePlugin(support string) (string, error) {
	type hook struct {
		Type string `json:"type"`
		Bash string `json:"bash"`
	}
	plugin := filepath.Join(support, "copilot")
	script := filepath.Join(plugin, "hook.sh")
	hooks := map[string][]hook{}
	for _, event := range []string{"userPromptSubmitted", "notification", "agentStop", "errorOccurred"} {
		hooks[event] = []hook{{Type: "command", Bash: platform.QuoteCommand([]string{"/bin/sh", script, event})}}
	}
	listed, _ := json.Marshal(map[string]any{"version": 1, "hooks": hooks})
	for name, content := range map[string][]byte{"hook.sh": hookScript, "hooks.json": listed, "plugin.json": []byte(`{"name":"muster"}`)} {
		if err := safefile.Ensure(filepath.Join(plugin, name), content); err != nil {
			return "", err
		}
	}
	return plugin, nil
}
