package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/platform"
)

func TestSettingsAreStoredAndSecretsAreNot(t *testing.T) {
	settings := platform.Environment{
		"ANTHROPIC_MODEL": "opus", "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "128000", "CLAUDE_CODE_SKIP_BEDROCK_AUTH": "1",
		"GOOGLE_APPLICATION_CREDENTIALS": "/etc/account.json", "HTTPS_PROXY": "http://127.0.0.1:3128", "MINE": "kept",
		"OPENCODE_CONFIG_CONTENT": `{"apiKey":"{env:MY_KEY}"}`,
	}
	env := platform.ParseEnvironment(append(settings.List(),
		"CLAUDE_CODE_OAUTH_TOKEN=hidden-1", "ANTHROPIC_CUSTOM_HEADERS=X: hidden-2", "OPENAI_BASE_URL=http://me:hidden-3@127.0.0.1",
		"GEMINI_URL=http://127.0.0.1/?key=hidden-4", `OPENCODE_EXTRA={"apiKey": "hidden-5"}`, "CODEX_THING=sk-hidden-6-0123456789abcdef",
		"MINE_PASSWORD=hidden-7", "UNLISTED=hidden-8", "CLAUDECODE=hidden-9", "SSH_AUTH_SOCK=/run/hidden"))
	stored, _ := Spec{}.Remember(env, []string{"MINE*"})
	text, _ := json.Marshal(stored)
	if !slices.Equal(stored.Settings.List(), settings.List()) || strings.Contains(string(text), "hidden") || len(stored.Secrets) != 7 {
		t.Fatalf("stored %s", text)
	}
}

func TestSecretsInArgumentsComeBackFromTheEnvironment(t *testing.T) {
	words := []string{"env", "DB_PASSWORD=hidden-1", "tool", "--header", "Bearer hidden-2", "--api-key=hidden-3", "http://me:hidden-4@127.0.0.1", "--max-tokens", "4096", "--auth-token-env", "NAME_OF_IT"}
	stored, needed := Spec{Program: words}.Remember(platform.Environment{"MY_TOKEN": "hidden-2"}, nil)
	if strings.Contains(strings.Join(stored.Program, " "), "hidden") || !slices.Equal(needed, []string{"DB_PASSWORD", "API_KEY", "MUSTER_SECRET_6"}) {
		t.Fatalf("stored %q, and needs %q", stored.Program, needed)
	}
	env := platform.Environment{"DB_PASSWORD": "hidden-1", "MY_TOKEN": "hidden-2", "API_KEY": "hidden-3", "MUSTER_SECRET_6": words[6]}
	if filled, err := FillSecrets(stored.Program, env); err != nil || !slices.Equal(filled, words) {
		t.Fatalf("filled %q, %v", filled, err)
	}
}
