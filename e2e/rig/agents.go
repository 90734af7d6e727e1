package rig

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/muster-app/muster/platform"
)

// RealAgents are the CLIs that `make test` installs from npm.
var RealAgents = []string{"claude", "codex", "copilot", "gemini", "opencode", "pi"}

// newerNode is the Node.js that pi needs, which not every machine can be given.
func newerNode() string { return filepath.Join(toolsDir(), "nodejs/bin/node") }

// RunnableAgents are the real agents that this machine can run.
func RunnableAgents() []string {
	return slices.DeleteFunc(slices.Clone(RealAgents), func(name string) bool { return name == "pi" && !Exists(newerNode()) })
}

// NeedAgent skips a test of an agent that this machine cannot run.
func NeedAgent(t testing.TB, name string) {
	t.Helper()
	if !slices.Contains(RunnableAgents(), name) {
		t.Skipf("%s needs Node.js 22.19 or later; install micromamba, and `make test` brings it", name)
	}
}

// installAgent puts a CLI on the machine's PATH. It goes by the full path only: one on the developer's own PATH may be signed in.
func (m *Machine) installAgent(name string) {
	m.T.Helper()
	program := Need(m.T, filepath.Join(toolsDir(), "*agents/node_modules/.bin", name))
	if name == "pi" {
		WriteFile(m.T, filepath.Join(m.Bin, name), "#!/bin/sh\nexec "+platform.QuoteCommand([]string{newerNode(), program})+` "$@"`+"\n")
	} else {
		Must(m.T, os.Symlink(program, filepath.Join(m.Bin, name)))
	}
}

// Model is the loopback mock behind the real agents.
type Model struct {
	m               *Machine
	address, folder string
}

// toolsDir is where `make test` installs what it needs.
func toolsDir() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "muster-dev")
}

// UseRealAgents puts the real CLIs on the machine's PATH, past their onboarding,
// trusting the present repository, with dummy keys and a mock for a model.
func (m *Machine) UseRealAgents() *Model {
	m.T.Helper()
	if !m.Isolated() {
		m.T.Skip("the real agents run only in a network namespace, where they reach nothing but the mock")
	}
	Must(m.T, os.Remove(m.Bin+"/claude"))
	for _, name := range RealAgents {
		m.installAgent(name)
	}
	// Copilot unpacks over 200 MB at its first start, which all machines share.
	unpacked := filepath.Join(toolsDir(), "copilot-cache")
	Must(m.T, os.MkdirAll(unpacked, 0o755))
	Must(m.T, os.MkdirAll(m.Home+"/.cache", 0o755))
	Must(m.T, os.Symlink(unpacked, m.Home+"/.cache/copilot"))
	Must(m.T, os.Symlink(Need(m.T, "node"), m.Bin+"/node"))
	model := &Model{m: m, address: FreeAddress(m), folder: m.Root + "/model"}
	Must(m.T, os.Mkdir(model.folder, 0o755))
	fill := strings.NewReplacer("@URL@", "http://"+model.address, "@REPOSITORY@", m.Dir)
	for path, content := range agentSettings {
		WriteFile(m.T, filepath.Join(m.Home, path), fill.Replace(content))
	}
	maps.Copy(m.Env, platform.ParseEnvironment(strings.Fields(fill.Replace(agentVariables))))
	// After a restart the keys come from the login shell, and the rest from Muster's record.
	WriteFile(m.T, m.Home+"/.bashrc", "export "+agentKeys+"\n")
	maps.Copy(m.Env, platform.ParseEnvironment(strings.Fields(agentKeys)))
	model.Start()
	return model
}

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress(m *Machine) string {
	m.T.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(m.T, err)
	defer listener.Close()
	return listener.Addr().String()
}

// AtLogin returns a view of the machine without the agents' variables, as a program has it at login.
func (m *Machine) AtLogin() *Machine {
	var none []string
	for name := range platform.ParseEnvironment(strings.Fields(agentVariables + " " + agentKeys)) {
		none = append(none, name+"=")
	}
	return m.With(none...)
}

const (
	agentKeys = "ANTHROPIC_AUTH_TOKEN=dummy MOCK_KEY=dummy GEMINI_API_KEY=dummy"
	// Only what would wait for a download is switched off. The checks for updates run, and find no network.
	agentVariables = `ANTHROPIC_BASE_URL=@URL@ GOOGLE_GEMINI_BASE_URL=@URL@ GEMINI_MODEL=mock npm_config_offline=true
		OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 PI_OFFLINE=1
		COPILOT_PROVIDER_BASE_URL=@URL@/v1 COPILOT_MODEL=mock COPILOT_OFFLINE=true`
)

var agentSettings = map[string]string{
	".claude.json": `{"projects": {"@REPOSITORY@": {"hasTrustDialogAccepted": true}}, "hasCompletedOnboarding": true}`,
	".codex/config.toml": `model_provider = "loopback"
model = "mock"
analytics = { enabled = false }
model_providers.loopback = { name = "loopback", base_url = "@URL@/v1", wire_api = "responses", env_key = "MOCK_KEY" }
projects."@REPOSITORY@".trust_level = "trusted"
`,
	".copilot/config.json":        `{"trustedFolders": ["@REPOSITORY@"]}`,
	".gemini/trustedFolders.json": `{"@REPOSITORY@": "TRUST_FOLDER"}`,
	".gemini/settings.json": `{"privacy": {"usageStatisticsEnabled": false}, ` +
		`"security": {"auth": {"selectedType": "gemini-api-key"}}}`,
	".config/opencode/opencode.json": `{"share": "disabled", "permission": {"bash": "ask"}, "model": "loopback/mock", ` +
		`"provider": {"loopback":
		{"models": {"mock": {}}, "npm": "@ai-sdk/openai-compatible", "options": {"apiKey": "dummy", "baseURL": "@URL@/v1"}}}}`,
	".pi/agent/trust.json":    `{"@REPOSITORY@": true}`,
	".pi/agent/settings.json": `{"defaultProvider": "loopback", "defaultModel": "mock"}`,
	".pi/agent/models.json": `{"providers": {"loopback":
		{"baseUrl": "@URL@/v1", "api": "openai-completions", "apiKey": "$MOCK_KEY", "models": [{"id": "mock"}]}}}`,
	// pi asks for no permission. A user who wants that adds an extension such as this one.
	"ask-first.js": `export default (pi) => pi.on("tool_call", async ({ input }, { ui }) =>
		(await ui.select("Run this?\n\n" + input.command, ["Yes", "No"])) === "Yes" ? undefined : { block: true })`,
}

// Start starts the mock with an empty log. A restart ends it, like everything else.
func (model *Model) Start() {
	m := model.m
	m.T.Helper()
	model.Hold(false)
	WriteFile(m.T, model.folder+"/requests", "")
	m.In("/").Start(Mock(m.T, "modelmock"), model.address, model.folder)
	probe := "exec 3<>/dev/tcp/" + strings.Replace(model.address, ":", "/", 1)
	Await(m.T, "the mock listens", func() bool { return m.Try("bash", "-c", probe).Status == 0 })
}

// Hold makes the model keep every turn waiting, or answer again.
func (model *Model) Hold(on bool) {
	if on {
		WriteFile(model.m.T, model.folder+"/hold", "")
	} else if err := os.Remove(model.folder + "/hold"); !errors.Is(err, os.ErrNotExist) {
		Must(model.m.T, err)
	}
}

// UseTool makes the model's next answer a shell command.
func (model *Model) UseTool() { WriteFile(model.m.T, model.folder+"/use-tool", "") }

// Run makes the model's next answer this shell command.
func (model *Model) Run(command string) { WriteFile(model.m.T, model.folder+"/use-tool", command) }

// Call makes the model's next answer a call of a tool, with its input in JSON.
func (model *Model) Call(tool, input string) {
	WriteFile(model.m.T, model.folder+"/call", tool+" "+input)
}

// Say makes the model's next answer this text.
func (model *Model) Say(text string) { WriteFile(model.m.T, model.folder+"/say", text) }

// FailWith makes the model refuse every turn with an HTTP status or, with 0, answer again.
func (model *Model) FailWith(status int) {
	if status == 0 {
		Must(model.m.T, os.Remove(model.folder+"/fail"))
	} else {
		WriteFile(model.m.T, model.folder+"/fail", strconv.Itoa(status))
	}
}

// Edit makes the model's next answer write a file.
func (model *Model) Edit() { WriteFile(model.m.T, model.folder+"/edit", "") }

// Fail makes the model refuse every turn from now on.
func (model *Model) Fail() { WriteFile(model.m.T, model.folder+"/fail", "") }

// Requests returns the turns since the mock started.
func (model *Model) Requests() []string {
	log := ReadFile(model.folder + "/requests")
	lines := strings.Split(log, "\n")
	return lines[:len(lines)-1]
}

// AwaitRequest waits for the first turn that holds some words.
func (model *Model) AwaitRequest(words string) (request string) {
	model.m.T.Helper()
	defer func() {
		if !strings.Contains(request, words) {
			for _, b := range model.m.List().Builders {
				model.m.T.Logf("%s shows:\n%s", b.ID, model.m.Screen(b.ID))
			}
		}
	}()
	Await(model.m.T, fmt.Sprintf("the model is told %q", words), func() bool {
		for _, request = range model.Requests() {
			if strings.Contains(request, words) {
				return true
			}
		}
		return false
	})
	return request
}
