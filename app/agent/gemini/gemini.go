// Package gemini is all that is particular to Gemini CLI.
package gemini

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// CLI is Gemini CLI. Its title gives its state, and never its conversation.
type CLI struct{}

// The optional interfaces that it offers.
var _ interface {
	agent.Carrier
	agent.LineFormat
	headless.Runner
} = CLI{}

var geminiGrammar = agent.Grammar{
	Switches: strings.Fields(`-d --debug --skip-trust -s --sandbox -y --yolo --screen-reader --raw-output
		--accept-raw-output-risk`),
	Values: strings.Fields(`-m --model --approval-mode`),
	Lists: strings.Fields(`--policy --admin-policy --allowed-mcp-server-names --allowed-tools -e --extensions
		--include-directories`),
	Prompt:       []string{"-i", "--prompt-interactive"},
	NewID:        []string{"--session-id"},
	Resume:       []string{"-r", "--resume"},
	Unrepeatable: strings.Fields(`-w --worktree --session-file`),
	Headless: strings.Fields(`-p --prompt -h --help -v --version --acp --experimental-acp -l --list-extensions
		--list-models --list-sessions --delete-session -o --output-format`),
	Subcommands: strings.Fields(`mcp extensions extension skills skill hooks hook gemma models`),
}

var variables = agent.Variables{
	Settings:    []string{"GEMINI_*"},
	ForChildren: []string{"GEMINI_CLI", "GEMINI_CLI_NO_RELAUNCH", "GEMINI_CLI_IDE_*"},
}

var modes = []agent.Mode{
	{Name: "plan", Label: "Plan", Flags: []string{"--approval-mode", "plan"}},
	{Name: "default", Label: "Ask", Flags: []string{"--approval-mode", "default"}},
	{Name: "auto_edit", Label: "Accept edits", Flags: []string{"--approval-mode", "auto_edit"}},
	{Name: "yolo", Label: "Allow all", Flags: []string{"--approval-mode", "yolo"}},
}

var loads = []string{".gemini", ".geminiignore", "gemini.md"}

// Traits implements agent.Agent.
func (CLI) Traits() agent.Traits {
	return agent.Traits{
		Converses: true, TakesID: true, Reports: true, ReadTitle: readGeminiTitle, StateFiles: geminiStateFiles, Home: geminiHome,
		OwnSettings: geminiOwnSettings, TrustVariable: geminiTrustVariable, AttachesMentions: true,
		ReadPrompt: readGeminiPrompt, Tested: "0.72.0", Grammar: geminiGrammar,
		ReadMenu: readGeminiMenu, ModelFlag: "--model", Modes: modes, Variables: variables, Loads: loads,
	}
}

func geminiOwnSettings(place agent.Place) []string {
	return []string{filepath.Join(geminiHome(place), "settings.json")}
}

// Command implements agent.Agent.
func (CLI) Command(launch agent.Launch) (agent.Command, error) {
	argv := slices.Concat(launch.Program, launch.Flags)
	if launch.Instructions != "" {
		// It reads the GEMINI.md of each folder that it is given.
		file, err := launch.InstructionsFile("gemini", "GEMINI.md")
		if err != nil {
			return agent.Command{}, err
		}
		argv = append(argv, "--include-directories", filepath.Dir(file))
	}
	sandboxed := platform.OnMac && asksForSandbox(launch)
	env := geminiTrust(launch.Place, sandboxed)
	if launch.Resume {
		return agent.Command{Argv: append(argv, "--resume", launch.Conversation), Env: env}, readyGeminiResume(launch, sandboxed)
	}
	argv = append(argv, "--session-id", launch.Conversation)
	if launch.Prompt != "" {
		argv = append(argv, agent.SpellOption("-i", "--prompt-interactive", launch.Prompt)...)
	}
	return agent.Command{Argv: argv, Env: env}, nil
}

// readyGeminiResume puts a conversation wherever Gemini will look for it.
func readyGeminiResume(launch agent.Launch, sandboxed bool) error {
	err := linkGeminiChat(launch.Place, launch.Conversation, geminiHome(launch.Place))
	if err != nil || !sandboxed {
		return err
	}
	return linkGeminiChat(launch.Place, launch.Conversation, geminiSandboxHome(launch.Place))
}

func readGeminiTitle(title string) (agent.Event, bool) {
	for word, state := range map[string]builder.Status{
		"Ready":          builder.Idle,
		"Working":        builder.Working,
		"ActionRequired": builder.Waiting,
	} {
		if strings.HasPrefix(title, word) {
			return agent.Event{State: state}, true
		}
	}
	return agent.Event{}, false
}

// Transcript implements agent.Agent.
func (CLI) Transcript(files *agent.Files, place agent.Place, id string) (last time.Time, err error) {
	for _, path := range geminiChatFiles(files, place, id) {
		// Gemini writes a file at start, but will not resume one with no message.
		if chat := readGeminiChat(path, anyMessage); chat.ID != id || chat.found == nil {
			continue
		}
		at, err := agent.WrittenAt(path)
		if err != nil {
			return at, err
		}
		if at.After(last) {
			last = at
		}
	}
	if last.IsZero() {
		return last, agent.ErrNoConversation
	}
	return last, nil
}

// Follow finds the conversation that /clear or /resume led to. Nothing ties a
// new chat file to its process but the log of typed lines, which keeps the id
// that the process began with. Matching the two holds when agents share a folder.
func (CLI) Follow(files *agent.Files, place agent.Place, run agent.Run, reported agent.Progress) agent.Progress {
	for _, project := range geminiProjects(files, place) {
		last, switched := lastTypedAfterSwitch(project, run)
		if !switched {
			continue
		}
		if id := chatThatFollows(files, project, last); id != "" {
			reported.Conversation, reported.Used = id, !last.clears()
		}
	}
	// The title says "Ready" before the history is loaded, and a message typed then
	// is sent without it. Gemini writes to the chat file once it has the conversation.
	reported.Up = reported.Up && slices.ContainsFunc(geminiChatFiles(files, place, reported.Conversation), func(path string) bool {
		at, err := agent.WrittenAt(path)
		return err == nil && at.After(run.Started)
	})
	return reported
}

// Recent implements agent.Agent.
func (CLI) Recent(files *agent.Files, place agent.Place, since time.Time) []builder.Conversation {
	// One that was resumed in the sandbox is in two projects.
	recent := map[string]builder.Conversation{}
	for _, project := range geminiProjects(files, place) {
		log := typedLines(project)
		for _, path := range files.Below(filepath.Join(project, "chats"), 0) {
			at, err := agent.WrittenAt(path)
			if err != nil || !at.After(since) || !agent.IsTranscript(path) {
				continue
			}
			chat := readGeminiChat(path, anyMessage)
			if chat.found != nil && chat.Kind != "subagent" && at.After(recent[chat.ID].Updated) && wasTypedIn(log, chat, path) {
				recent[chat.ID] = builder.Conversation{ID: chat.ID, Updated: at, Opening: chat.found.text()}
			}
		}
	}
	return slices.SortedFunc(maps.Values(recent), func(a, b builder.Conversation) int { return strings.Compare(a.ID, b.ID) })
}
