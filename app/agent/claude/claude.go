// Package claude is all that is particular to Claude Code.
package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// CLI is Claude Code. It reports through hooks given for the one launch.
type CLI struct{}

// The optional interfaces that it offers.
var _ interface {
	agent.Carrier
	agent.LineFormat
	headless.Runner
} = CLI{}

var claudeGrammar = agent.Grammar{
	Switches: strings.Fields(`--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare
		--brief --chrome --dangerously-skip-permissions --disable-slash-commands --exclude-dynamic-system-prompt-sections
		--ide --no-chrome --restricted --safe-mode --strict-mcp-config --verbose -c --continue --fork-session --tmux`),
	Values: strings.Fields(`--agent --agents --append-system-prompt --autocompact --debug-file --effort --fallback-model --model -n --name
		--permission-mode --plugin-dir --plugin-url --setting-sources --settings --system-prompt`),
	Lists: strings.Fields(`--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file
		--mcp-config --tools`),
	NewID:        []string{"--session-id"},
	Resume:       []string{"-r", "--resume"},
	Unrepeatable: strings.Fields(`-c --continue --fork-session --from-pr --teleport -w --worktree --tmux`),
	Headless: strings.Fields(`-p --print -h --help -v --version --bg --background --cloud --desktop --output-format
		--input-format --parent-session-id`),
	Subcommands: strings.Fields(`accept-program agents attach auth auto-mode config doctor gateway import install kill logs mcp plugin
		plugins purge respawn rm setup-token stop ultrareview update upgrade`),
}

var variables = agent.Variables{
	Settings: []string{
		"CLAUDE_*", "DISABLE_*", "MAX_THINKING_TOKENS", "MAX_MCP_OUTPUT_TOKENS", "MCP_*TIMEOUT", "BASH_*_TIMEOUT_MS", "API_TIMEOUT_MS",
		"CLOUD_ML_REGION", "VERTEX_REGION_*",
	},
	ForChildren: []string{
		"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CLAUDE_CODE_SESSION_*", "CLAUDE_CODE_CHILD_SESSION",
		"CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_MESSAGING_*", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_PID",
	},
	Mark: "CLAUDECODE",
}

var modes = []agent.Mode{
	{Name: "plan", Label: "Plan", Flags: []string{"--permission-mode", "plan"}},
	{Name: "manual", Label: "Ask", Flags: []string{"--permission-mode", "manual"}},
	{Name: "acceptEdits", Label: "Accept edits", Flags: []string{"--permission-mode", "acceptEdits"}},
	{Name: "auto", Label: "Auto", Flags: []string{"--permission-mode", "auto"}},
}

var timers = []agent.Timer{
	{Tool: "CronCreate", Lasts: 7 * 24 * time.Hour, Cancel: "CronDelete"},
	{Tool: "ScheduleWakeup", Lasts: time.Hour},
}

var loads = []string{".claude", ".claude-plugin", ".mcp.json", "claude.md", "claude.local.md"}

// Traits implements agent.Agent.
func (CLI) Traits() agent.Traits {
	stateFiles := func(_ *agent.Files, place agent.Place) []string {
		return []string{filepath.Join(claudeHome(place), "sessions", "*")}
	}
	return agent.Traits{
		Converses: true, TakesID: true, Reports: true, StatusFile: claudeSessionFile, StateFiles: stateFiles, Home: claudeHome,
		IsProgram: isClaude, Sessions: claudeSessions, OwnSettings: claudeOwnSettings,
		ReadPrompt: readClaudePrompt, Tested: "2.1.358", Grammar: claudeGrammar,
		ReadMenu: readClaudeMenu, ModelFlag: "--model", Modes: modes, Variables: variables, Loads: loads, Timers: timers,
	}
}

func isClaude(path string) bool {
	return strings.Contains(path, "/claude/versions/") || strings.HasSuffix(path, "/claude-code/cli.js")
}

func claudeSessions(files *agent.Files, place agent.Place) (sessions []agent.Session) {
	for _, live := range liveClaudeSessions(files, place) {
		session := agent.Session{PID: live.PID}
		if live.Parked == "" {
			session.Conversation = live.ID
		}
		sessions = append(sessions, session)
	}
	return sessions
}

func claudeOwnSettings(place agent.Place) []string {
	return []string{filepath.Join(place.Workspace, ".claude", "settings.local.json"), filepath.Join(claudeHome(place), "settings.json")}
}

// Command implements agent.Agent.
func (CLI) Command(launch agent.Launch) (agent.Command, error) {
	hooks, err := claudeHookFlags(launch)
	if err != nil {
		return agent.Command{}, err
	}
	argv := slices.Concat(launch.Program, launch.Flags, hooks)
	if launch.Instructions != "" {
		// The last such flag takes the place of the others.
		const flag = "--append-system-prompt"
		own := agent.FlagValues(argv, flag)
		argv = append(argv, flag, strings.Join(append(own[max(0, len(own)-1):], launch.Instructions), "\n\n"))
	}
	// One key opens that view, which forks the conversation into Claude's daemon. The pane goes on naming the old one.
	env := platform.Environment{"CLAUDE_CODE_DISABLE_AGENT_VIEW": "1"}
	if launch.Resume {
		return agent.Command{Argv: append(argv, "--resume", launch.Conversation), Env: env}, nil
	}
	argv = append(argv, "--session-id", launch.Conversation)
	if launch.Prompt != "" {
		argv = append(argv, "--", launch.Prompt)
	}
	return agent.Command{Argv: argv, Env: env}, nil
}

// Transcript implements agent.Agent.
func (c CLI) Transcript(files *agent.Files, place agent.Place, id string) (time.Time, error) {
	_, at, err := c.find(files, place, id)
	return at, err
}

func (CLI) find(files *agent.Files, place agent.Place, id string) (string, time.Time, error) {
	if strings.HasPrefix(filepath.Base(place.Transcript), id) {
		if at, err := agent.WrittenAt(place.Transcript); err == nil {
			return place.Transcript, at, nil
		}
	}
	projects := filepath.Join(claudeHome(place), "projects")
	path := filepath.Join(projects, claudeSlug(place.Dir), id+".jsonl")
	at, err := agent.WrittenAt(path)
	if !errors.Is(err, agent.ErrNoConversation) {
		return path, at, err
	}
	// Claude shortens a long slug, and moves a conversation that changes worktree.
	for _, project := range files.List(projects) {
		path := filepath.Join(projects, project, id+".jsonl")
		if at, err := agent.WrittenAt(path); err == nil {
			return path, at, nil
		}
	}
	return "", time.Time{}, agent.ErrNoConversation
}

// Recent implements agent.Agent.
func (CLI) Recent(files *agent.Files, place agent.Place, since time.Time) (recent []builder.Conversation) {
	type line struct {
		IsMeta  bool `json:"isMeta"`
		Message struct {
			Role    string          `json:"role"`
			Content json.RawMessage `json:"content"`
		} `json:"message"`
	}
	project := filepath.Join(claudeHome(place), "projects", claudeSlug(place.Dir))
	for _, name := range files.List(project) {
		id, isTranscript := strings.CutSuffix(name, ".jsonl")
		if at, err := agent.WrittenAt(filepath.Join(project, name)); isTranscript && err == nil && at.After(since) {
			recent = append(recent,
				builder.Conversation{ID: id, Updated: at, Opening: agent.FirstWords(filepath.Join(project, name), func(l line) string {
					if l.Message.Role != "user" || l.IsMeta {
						return ""
					}
					return agent.TextOf(l.Message.Content)
				})})
		}
	}
	return recent
}

// claudeHome is the folder of the transcript that Claude has named, HOME/projects/SLUG/ID.jsonl.
func claudeHome(place agent.Place) string {
	if projects := filepath.Dir(filepath.Dir(place.Transcript)); filepath.Base(projects) == "projects" {
		return filepath.Dir(projects)
	}
	return cmp.Or(place.Home, place.Folder("CLAUDE_CONFIG_DIR", ".claude"))
}

// claudeSlug names a working folder's project. Claude counts in UTF-16, so an emoji becomes two dashes.
func claudeSlug(dir string) string {
	var slug []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if agent.IsAlphanumeric(rune(unit)) {
			slug = append(slug, byte(unit))
		} else {
			slug = append(slug, '-')
		}
	}
	return string(slug)
}
