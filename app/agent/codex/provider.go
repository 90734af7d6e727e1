package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/muster-app/muster/app/agent"
)

// providerOf returns the model provider that Codex would give a new conversation. It refuses to resume one that names none,
// unless that was there before its own first start.
func providerOf(launch agent.Launch) string {
	var settings struct {
		Provider string `toml:"model_provider"`
		Local    string `toml:"oss_provider"`
	}
	words := slices.Concat(launch.Program, launch.Flags)
	home := codexHome(launch.Place)
	files := []string{"/etc/codex/config.toml", filepath.Join(home, "config.toml")}
	for _, profile := range flagValues(words, "--profile", "-p") {
		files = append(files, filepath.Join(home, profile+".config.toml"))
	}
	// Each lies over those before it. Of one that is broken, Codex itself will tell.
	for _, file := range files {
		_, _ = toml.DecodeFile(file, &settings)
	}
	for _, setting := range flagValues(words, "--config", "-c") {
		if key, value, _ := strings.Cut(setting, "="); strings.TrimSpace(key) == "model_provider" {
			settings.Provider = strings.Trim(value, `"' `)
		}
	}
	if agent.HasFlag(words, "--oss") {
		return cmp.Or(append(flagValues(words, "--local-provider"), settings.Local, "ollama")...)
	}
	return cmp.Or(settings.Provider, "openai")
}

func flagValues(words []string, flags ...string) (values []string) {
	for i, word := range words {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(flags, name):
		case joined:
			values = append(values, value)
		case i+1 < len(words):
			values = append(values, words[i+1])
		}
	}
	return values
}
