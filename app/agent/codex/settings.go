package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/muster-app/muster/app/agent"
)

// settings are the few of the user's that Muster must know.
type settings struct {
	Provider      string `toml:"model_provider"`
	LocalProvider string `toml:"oss_provider"`
	Instructions  string `toml:"developer_instructions"`
}

// settingsOf reads a launch's, each layer over those before it. Of one that is broken, Codex itself will tell.
func settingsOf(launch agent.Launch) (found settings) {
	words := slices.Concat(launch.Program, launch.Flags)
	home := codexHome(launch.Place)
	files := []string{"/etc/codex/config.toml", filepath.Join(home, "config.toml")}
	for _, profile := range agent.FlagValues(words, "--profile", "-p") {
		files = append(files, filepath.Join(home, profile+".config.toml"))
	}
	for _, file := range files {
		_, _ = toml.DecodeFile(file, &found)
	}
	for _, setting := range agent.FlagValues(words, "--config", "-c") {
		// A value that is not TOML is taken as it stands.
		if _, err := toml.Decode(setting, &found); err != nil {
			key, value, _ := strings.Cut(setting, "=")
			quoted, _ := toml.Marshal(map[string]string{key: value})
			_ = toml.Unmarshal(quoted, &found)
		}
	}
	return found
}

// providerOf returns the model provider that Codex would give a new conversation. It refuses to resume one that names none,
// unless that was there before its own first start.
func providerOf(launch agent.Launch) string {
	own := settingsOf(launch)
	if words := slices.Concat(launch.Program, launch.Flags); agent.HasFlag(words, "--oss") {
		return cmp.Or(append(agent.FlagValues(words, "--local-provider"), own.LocalProvider, "ollama")...)
	}
	return cmp.Or(own.Provider, "openai")
}
