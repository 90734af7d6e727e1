package agent

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/config"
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
		"MINE_PASSWORD=hidden-7", "UNLISTED=hidden-8", "CLAUDECODE=hidden-9", "SSH_AUTH_SOCK=/run/hidden",
		"COPILOT_PROVIDER_HEADERS=X: hidden-10"))
	stored, _ := Spec{}.Remember(env, []string{"MINE*"})
	text, _ := json.Marshal(stored)
	if !slices.Equal(stored.Settings.List(), settings.List()) || strings.Contains(string(text), "hidden") || len(stored.Secrets) != 8 {
		t.Fatalf("stored %s", text)
	}
}

// Each command has its secret as hidden-1 or, where only letters would do, as hiddenword.
var commandsWithSecrets = [][]string{
	{"tool", "-u", "admin:hidden123"},
	{"env", "DB_PASSWORD=hidden-1 two", "tool"},
	{"tool", "--api-key=hidden-1"},
	{"tool", "--apiKey", "hiddenword"},
	{"tool", "--header", "Authorization: Bearer hiddenword"},
	{"tool", "--header=Authorization: Basic hidden-1=="},
	{"tool", "-H", "X-Api-Key: hiddenword"},
	{"tool", "-H", "X-Tenant: hidden-1-0123456789"},
	{"tool", "-H", "Cookie: a=b; session=hidden-1"},
	{"claude", "--mcp-config", `{"mcpServers":{"gh":{"env":{"GITHUB_TOKEN":"hiddenword"}}}}`},
	{"claude", "--mcp-config", `{"args": ["--access-token", "hiddenword"], "headers": {"Authorization": "Bearer hidden-1"}}`},
	{"claude", "--settings", `{"clientSecret": "a \"hidden-1\" b"}`},
	{"codex", "-c", `mcp_servers.gh.env.GITHUB_TOKEN="hiddenword"`},
	{"codex", "-c", `mcp_servers.gh.env={ API_KEY = 'hiddenword', MODE = "x" }`},
	{"codex", "--config", `model_providers.x.http_headers={"X-Auth-Token"="hiddenword"}`},
	{"codex", "-c", "model_providers.x.experimental_bearer_token=hiddenword"},
	{"tool", "postgres://me:hiddenword@127.0.0.1/db"},
	{"tool", "redis://:p@hidden-1@127.0.0.1"},
	{"tool", "https://hidden-1-0123456789@127.0.0.1/x.git"},
	{"tool", "me:hidden-1@tcp(127.0.0.1)/db"},
	{"tool", "Server=x;User Id=me;Password=hiddenword;Database=d"},
	{"tool", "Driver=x;Pwd=hiddenword"},
	{"tool", "AccountName=x;AccountKey=hidden-1+/=="},
	{"tool", "host=x password=hiddenword dbname=d"},
	{"tool", "http://127.0.0.1/?a=b&access_token=hiddenword&c=d"},
	{"tool", "http://127.0.0.1/?sig=hiddenword"},
	{"sh", "-c", "TOKEN=hiddenword tool --verbose"},
	{"bash", "-lc", `export STRIPE_KEY="hiddenword"; tool --password hidden-1`},
	{"sh", "-c", `curl -H "Authorization: token hiddenword" -d "{\"password\":\"hidden-1\"}"`},
	{"sh", "-c", "tool --token hidden-1 && echo hidden-1"},
	{"curl", "-u", "me:hiddenword"},
	{"mysql", "-u", "me", "-phiddenword"},
	{"sshpass", "-p", "hiddenword", "ssh"},
	{"tool", "the password is hidden-1."},
	{"tool", "glpat-hidden-1-0123456789"},
	{"tool", "-----BEGIN PRIVATE KEY-----\nhiddenword\n-----END PRIVATE KEY-----"},
}

func TestSecretsInArgumentsAreCutAndComeBackFromTheEnvironment(t *testing.T) {
	for _, words := range commandsWithSecrets {
		stored, secrets := Spec{Program: words}.Remember(nil, nil)
		if text, _ := json.Marshal(stored); strings.Contains(string(text), "hidden") {
			t.Errorf("%q is stored as %q", words, stored.Program)
		}
		if filled, err := FillSecrets(stored.Program, platform.Environment(secrets)); err != nil || !slices.Equal(filled, words) {
			t.Errorf("%q comes back as %q, %v", words, filled, err)
		}
		if again, _ := stored.Clean(nil); !reflect.DeepEqual(again, stored) {
			t.Errorf("%q is cleaned to %q", stored.Program, again.Program)
		}
		if _, err := FillSecrets(stored.Program, nil); err == nil || !strings.Contains(err.Error(), "export "+stored.Needs()[0]) {
			t.Errorf("%q without its variable: %v", words, err)
		}
	}
}

func TestAVariableStandsForTheSecretAlone(t *testing.T) {
	words := []string{"sh", "-c", `TOKEN=hidden-1 tool -H "Authorization: Bearer hidden-2" -H 'X: hidden-3'; next http://me:hidden-4@host`}
	stored, _ := Spec{Program: words}.Remember(platform.Environment{"MY_KEY": "hidden-3"}, nil)
	const want = `TOKEN=${TOKEN} tool -H "Authorization: Bearer ${AUTHORIZATION}" -H 'X: ${MY_KEY}'; next http://me:${MUSTER_SECRET_2}@host`
	if got := shown(stored.Program[2]); got != want {
		t.Fatalf("got %s", got)
	}
}

func TestOrdinaryArgumentsAndSentencesStay(t *testing.T) {
	for _, words := range [][]string{
		{"tool", "--max-tokens", "4096", "--auth-token-env", "NAME_OF_IT", "--token-file", "/etc/token"},
		{
			"codex", "-c", `model_providers.x.env_key="MOCK_KEY"`, "-c", `mcp_servers.x.bearer_token_env_var="NAME_2"`, "-c",
			"max_output_tokens=128000",
		},
		{"claude", "--mcp-config", `{"env":{"TOKEN":"${TOKEN}","apiKey":"{env:KEY}"},"key":"name","auth":true}`},
		{"sh", "-c", `TOKEN=$(cat ~/token) tool --password "$PW" --path src/v2 key=value; mkdir -p out; ssh -p 2222 me@host`},
		{"tool", "http://127.0.0.1:8080/a@b", "ssh://git@host/x.git", "-H", "Accept: application/json"},
		{"tool", "Fix the token: it expires early. The password is wrong, so pass tests first"},
		{"docker", "run", "-u", "1000:1000", "image", "The password is required, and the new password is incorrect"},
		{"tool", "token = getToken(user) and password: string, with a bearer token"},
	} {
		line := strings.Join(words, " ")
		if stored, _ := (Spec{Program: words}).Remember(nil, nil); !slices.Equal(stored.Program, words) ||
			(Secrets{}).Redact(line) != line {
			t.Errorf("%q is stored as %q, and reads %q", words, stored.Program, Secrets{}.Redact(line))
		}
	}
}

func TestSecretsAreTakenOutOfText(t *testing.T) {
	secrets := SecretsOf(platform.Environment{"MY_TOKEN": "hidden/1 x", "DATABASE_URL": "postgres://me:hiddenword@host"})
	for text, want := range map[string]string{
		"log in with password=swordfish, then go on":   "log in with password=[secret], then go on",
		"the password is swordfish, and is required":   "the password is [secret], and is required",
		"use password: swordfish to log in":            "use password: [secret] to log in",
		"password: swordfish\nuser: me":                "password: [secret]\nuser: me",
		"my API key is abc123def456. Use abc123def456": "my API key is [secret]. Use [secret]",
		"hidden/1 x, or hidden%2F1+x, or hiddenword":   "[secret], or [secret], or [secret]",
		`msg="failed {\"token\":\"swordfish\"}"`:       `msg="failed {\"token\":\"[secret]\"}"`,
		"AKIA0123456789ABCDEF and PIN password=1234":   "[secret] and PIN password=[secret]",
	} {
		if got := secrets.Redact(text); got != want || secrets.Redact(got) != got || len(secrets.Mask(text)) != len(text) {
			t.Errorf("%q reads %q, and is masked as %q", text, got, secrets.Mask(text))
		}
	}
}

func TestAMadeUpVariableIsNotOneThatHoldsAnotherSecret(t *testing.T) {
	needs := func(key string, env platform.Environment, others ...Spec) (Spec, string) {
		stored, _ := Spec{Program: []string{"tool", "--api-key", key}}.Remember(env, nil, others...)
		return stored, strings.Join(stored.Needs(), " ")
	}
	first, name := needs("hidden-1", nil)
	_, same := needs("hidden-1", nil, first)
	_, other := needs("hidden-2", nil, first)
	_, exported := needs("hidden-1", platform.Environment{"API_KEY": "hidden-3"})
	if got := []string{name, same, other, exported}; !slices.Equal(got, []string{"API_KEY", "API_KEY", "API_KEY_2", "API_KEY_2"}) {
		t.Fatalf("got %q", got)
	}
}

func TestADeclarationsSecretsAreNotStored(t *testing.T) {
	declared := &config.Agent{Command: []string{"tool", "--token", "hidden-1"}, Resume: []string{"--password", "hidden-2"}}
	stored, secrets := Spec{Program: declared.Command, Declared: declared}.Remember(nil, nil)
	command, err := stored.Agent().Command(Launch{Place: Place{Env: platform.Environment(secrets)}, Resume: true})
	text, _ := json.Marshal(stored)
	if strings.Contains(string(text), "hidden") || err != nil || !slices.Equal(command.Argv, []string{"--password", "hidden-2"}) {
		t.Fatalf("stored %s, and runs %q, %v", text, command.Argv, err)
	}
}

func TestASecretIsRecognisedAfterItsValueIsGone(t *testing.T) {
	stored, _ := Spec{}.Remember(platform.Environment{"MY_TOKEN": "swordfish"}, nil)
	now, text := Secrets{"MY_TOKEN": "rotated-1"}, "It was `swordfish`, not something."
	now.Recognize(stored.Checks, text)
	if got := now.Redact(text); got != "It was `[secret]`, not something." {
		t.Fatalf("got %q", got)
	}
}

func TestAnOutlineHasNoValue(t *testing.T) {
	words := []string{"tool", "serve", "--model=LEAK", "-pLEAK", "-v", "--dir", "/LEAK", "--api-key", "LEAK-1", "--", "--leak"}
	stored, _ := Spec{Program: words}.Remember(nil, nil)
	if got := strings.Join(stored.Outline(), " "); got != "tool … --model=… … -v --dir … --api-key ${API_KEY} -- …" {
		t.Fatalf("got %s", got)
	}
}

func TestEveryValueOfASmallFileIsFound(t *testing.T) {
	for _, content := range []string{
		"\ufeffNODE_ENV=development\r\nexport WORD=\"hiddenword\" # a note\r\n", "hiddenword\n", "host:5432:db:me:hiddenword\nother\n",
		"machine host login me password hiddenword\n\n#", "db:\n  word: hiddenword\n", `{"a":{"word":"hiddenword"}}`,
		"<a>\n<word>hiddenword</word>\n</a>", "//host/:_authToken=hiddenword\nx=1", "URL=mysql://me:hiddenword@host\nA=1",
	} {
		secrets := Secrets{}
		secrets.Add(ValuesIn(content)...)
		if got := secrets.Redact("in development, NODE_ENV has hiddenword"); got != "in development, NODE_ENV has [secret]" {
			t.Errorf("with %q: %s", content, got)
		}
	}
}

func FuzzSecrets(f *testing.F) {
	for _, words := range commandsWithSecrets {
		f.Add(strings.Join(words, "\x00"))
	}
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, "\x00")
		stored, secrets := Spec{Program: words}.Remember(nil, nil)
		if filled, err := FillSecrets(stored.Program, platform.Environment(secrets)); err != nil || !slices.Equal(filled, words) {
			t.Fatalf("%q comes back as %q, %v", words, filled, err)
		}
		if masked := (Secrets{}).Mask(line); len(masked) != len(line) {
			t.Fatalf("%q is masked as %q", line, masked)
		}
	})
}
