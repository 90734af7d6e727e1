// Package pi is all that is particular to the coding agent pi.
package pi

import (
	_ "embed" // for the extension
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// CLI reports through an extension given for the one launch.
type CLI struct{}

// The optional interfaces that it offers.
var _ interface {
	agent.Carrier
	agent.LineFormat
	agent.Meter
	headless.Runner
} = CLI{}

//go:embed extension.js
var extension []byte

// The variables that the extension reads: a folder to trust, and an architect's instructions.
const (
	trustVariable        = "MUSTER_PI_TRUSTED"
	instructionsVariable = "MUSTER_PI_INSTRUCTIONS"
)

var grammar = agent.Grammar{
	Switches: strings.Fields(`-c --continue -r --resume --no-session -nt --no-tools -nbt --no-builtin-tools -ne --no-extensions --no-mcp
		-ns --no-skills -np --no-prompt-templates --no-themes -nc --no-context-files --verbose -a --approve -na --no-approve --offline`),
	Values: strings.Fields(`--provider --model --api-key --system-prompt --append-system-prompt --session-dir --agent-dir -n --name
		--models -t --tools -xt --exclude-tools --thinking -e --extension --skill --prompt-template --theme --use-theme --tui-mode`),
	WithPrompt:   []string{"-n", "--name"},
	NewID:        []string{"--session-id"},
	Resume:       []string{"--session"},
	Unrepeatable: strings.Fields(`-c --continue -r --resume --fork`),
	Headless:     strings.Fields(`-p --print --mode --export --list-models -h --help -v --version`),
	Subcommands:  strings.Fields(`install remove uninstall update list config auth mcp`),
}

var variables = agent.Variables{
	Settings: []string{"PI_*"},
	ForChildren: []string{
		"PI_CODING_AGENT", "PI_SESSION_ID", "PI_SESSION_FILE", "PI_PROVIDER", "PI_MODEL", "PI_REASONING_LEVEL", "AI_AGENT",
		trustVariable, instructionsVariable,
	},
}

// readingTools are those of pi's own that change nothing.
const readingTools = "read,grep,find,ls"

// pi asks for no permission, so a mode can only take tools away.
var modes = []agent.Mode{{Name: "read-only", Label: "Read only", Flags: []string{"--no-mcp", "--tools", readingTools}}}

var loads = []string{".pi", "agents.override.md"}

// Traits implements agent.Agent.
func (CLI) Traits() agent.Traits {
	return agent.Traits{
		Converses: true, TakesID: true, Reports: true, HidesArguments: true, YieldsName: true, StateFiles: stateFiles, Home: home,
		OwnSettings: ownSettings, ReadPrompt: readPrompt, ReadMenu: readMenu, Tested: "1.11.0", Grammar: grammar,
		ModelFlag: "--model", Modes: modes, Variables: variables, Loads: loads,
	}
}

func ownSettings(place agent.Place) []string {
	return []string{filepath.Join(home(place), "settings.json"), filepath.Join(home(place), "mcp.json")}
}

// Command implements agent.Agent.
func (CLI) Command(launch agent.Launch) (agent.Command, error) {
	path := filepath.Join(launch.Support, "pi", "muster.js")
	if err := safefile.Ensure(path, extension); err != nil {
		return agent.Command{}, err
	}
	env := platform.Environment{}
	if launch.Instructions != "" {
		env[instructionsVariable] = launch.Instructions
	}
	if inheritsTrust(launch) {
		env[trustVariable] = launch.Dir
	}
	argv := slices.Concat(launch.Program, launch.Flags, []string{"--extension", path})
	if launch.Resume {
		return agent.Command{Argv: append(argv, "--session", resumed(launch)), Env: env}, nil
	}
	argv = append(argv, "--session-id", launch.Conversation)
	if launch.Prompt != "" {
		argv = append(argv, "--", asText(launch.Prompt))
	}
	return agent.Command{Argv: argv, Env: env}, nil
}

// resumed names a conversation by its file. Given the id of one that lies elsewhere than it would put it, pi offers only a fork.
func resumed(launch agent.Launch) string {
	files := agent.NewFiles()
	defer files.Close()
	if path := find(files, launch.Place, launch.Conversation); path != "" {
		return path
	}
	return launch.Conversation
}

// asText keeps a message from being taken for a file to attach, as one that begins with @ is even after "--".
func asText(message string) string {
	if strings.HasPrefix(message, "@") {
		return " " + message
	}
	return message
}

// Follow implements agent.Agent.
func (CLI) Follow(_ *agent.Files, _ agent.Place, _ agent.Run, reported agent.Progress) agent.Progress {
	return reported
}
