//go:build unix

package agent

import (
	"strings"
	"testing"
)

func TestAgentsAreRecognizedAsAMacRunsThem(t *testing.T) {
	for line, want := range map[string]string{
		"Claude --resume abc":                                                            "claude",
		"/bin/zsh /Users/ann/.local/bin/claude":                                          "claude",
		"/opt/homebrew/Caskroom/codex/0.177.3/codex-aarch64-apple-darwin":                "codex",
		"/opt/homebrew/opt/node/bin/node --no-warnings=DEP0040 /opt/homebrew/bin/gemini": "gemini",
		"/Applications/Claude.app/Contents/MacOS/Claude":                                 "",
		"zsh -l -ic claude":                                                              "",
		"-zsh":                                                                           "",
		"zsh -l":                                                                         "",
	} {
		if got, _, _ := Recognize(strings.Fields(line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
