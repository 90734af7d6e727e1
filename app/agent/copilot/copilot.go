// Package copilot is all that is particular to GitHub's Copilot CLI.
package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/platform"
)

// CLI reports through hooks given for the one launch. Its transcript says what those do not.
type CLI struct{}

// The optional interfaces that it offers.
var _ interface {
	agent.Carrier
	agent.LineFormat
	agent.Meter
	agent.Truncater
	headless.Runner
} = CLI{}

const instructionsVariable = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"

var grammar = agent.Grammar{
	Switches: strings.Fields(`--allow-all --allow-all-mcp-server-instructions --allow-all-paths --allow-all-tools --allow-all-urls
		--assisted-approval --autopilot --banner --continue --disable-builtin-mcps --disable-client-telemetry --disallow-temp-dir
		--enable-all-github-mcp-tools --experimental --fleet --no-ask-user --no-auto-update --no-bash-env --no-color
		--no-custom-instructions --no-experimental --no-mouse --no-remote --no-remote-export --plain-diff --plan --remote --remote-export
		--screen-reader --yolo`),
	Values: strings.Fields(`--add-dir --add-github-mcp-tool --add-github-mcp-toolset --additional-mcp-config --agent --auto-tier --context
		--disable-mcp-server --enable-mcp-server --log-dir --log-level --max-ai-credits --max-autopilot-continues --mode --model
		-n --name --plugin-dir --reasoning-effort --stream`),
	Lists:        strings.Fields(`--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url`),
	Prompt:       []string{"-i", "--interactive"},
	WithPrompt:   []string{"-n", "--name", "--fleet"},
	NewID:        []string{"--session-id"},
	Resume:       []string{"-r", "--resume"},
	Unrepeatable: strings.Fields(`--continue --connect -w --worktree`),
	Headless:     strings.Fields(`-p --prompt --acp --environment-host -h --help -v --version`),
	Folder:       []string{"-C"},
	// This also passes over the program of the same name that AWS has.
	OnlyCommands: true,
}

var variables = agent.Variables{
	Settings: []string{"COPILOT_*"},
	ForChildren: []string{
		"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "COPILOT_LOADER_PID", "COPILOT_CLI_BINARY_VERSION", "COPILOT_CLI_RESOLVED_DIST_DIR",
	},
	Mark: "COPILOT_CLI",
}

var modes = []agent.Mode{
	{Name: "plan", Label: "Plan", Flags: []string{"--mode", "plan"}},
	{Name: "write", Label: "Accept edits", Flags: []string{"--allow-tool=write"}},
	{Name: "allow-all", Label: "Allow all", Flags: []string{"--allow-all"}},
}

// Of .github it loads only these, so that a workflow or a template there needs no trust.
var loads = strings.Fields(`.copilot .github/agents .github/copilot .github/copilot-instructions.md .github/extensions .github/hooks
	.github/instructions .github/lsp.json .github/mcp.json .github/plugin .github/skills`)

// Traits implements agent.Agent.
func (CLI) Traits() agent.Traits {
	// No hook runs before the first message, but the title is set once the conversation is on screen.
	readTitle := func(title string) (agent.Event, bool) {
		return agent.Event{}, strings.HasSuffix(title, "GitHubCopilot")
	}
	return agent.Traits{
		Converses: true, TakesID: true, Reports: true, ReportsPartly: true, YieldsName: true, CompletesMentions: true,
		ReadTitle: readTitle, StateFiles: stateFiles, Home: home, LockOf: lockOf, OwnSettings: ownSettings,
		ReadPrompt: readPrompt, ReadMenu: readMenu, Tested: "1.0.102", Grammar: grammar,
		ModelFlag: "--model", Modes: modes, Variables: variables, Loads: loads,
	}
}

func ownSettings(place agent.Place) []string {
	return []string{
		filepath.Join(place.Workspace, ".github", "copilot", "settings.local.json"),
		filepath.Join(home(place), "settings.json"), filepath.Join(home(place), "mcp-config.json"),
	}
}

// Command implements agent.Agent.
func (CLI) Command(launch agent.Launch) (agent.Command, error) {
	plugin, err := writePlugin(launch.Support)
	if err != nil {
		return agent.Command{}, err
	}
	env, err := instructionsOf(launch)
	if err != nil {
		return agent.Command{}, err
	}
	argv := slices.Concat(launch.Program, launch.Flags, []string{"--plugin-dir", plugin})
	if launch.Resume {
		dropStaleLocks(launch.Place, launch.Conversation)
		// Not --session-id, which would begin an empty conversation in place of a missing one.
		return agent.Command{Argv: append(argv, "--resume", launch.Conversation), Env: env}, nil
	}
	argv = append(argv, "--session-id", launch.Conversation)
	if launch.Prompt != "" {
		argv = append(argv, "--interactive="+asText(launch.Prompt))
	}
	return agent.Command{Argv: argv, Env: env}, nil
}

// asText keeps a message that begins with ! from being run as a shell command, which Copilot would do with no question.
func asText(message string) string {
	if strings.HasPrefix(strings.TrimSpace(message), "!") {
		return `\` + strings.TrimSpace(message)
	}
	return message
}

// instructionsOf names the folder with a launch's instructions, after the user's own.
// An architect's commands inherit the variable, so it is taken out again for a builder.
func instructionsOf(launch agent.Launch) (platform.Environment, error) {
	const below = ".github/instructions/muster.instructions.md"
	ours := launch.InstructionsFolder("copilot")
	folders := strings.FieldsFunc(launch.Env[instructionsVariable], func(r rune) bool { return r == ',' })
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == ours })
	if launch.Instructions != "" {
		if _, err := launch.InstructionsFile("copilot", below); err != nil {
			return nil, err
		}
		folders = append(folders, ours)
	}
	if len(folders) == 0 && launch.Env[instructionsVariable] == "" {
		return platform.Environment{}, nil
	}
	return platform.Environment{instructionsVariable: strings.Join(folders, ",")}, nil
}
