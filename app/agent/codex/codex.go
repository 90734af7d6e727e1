// Package codex is all that is particular to Codex.
package codex

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
)

// CLI is OpenAI's Codex. It reports through the terminal's title.
type CLI struct{}

// The optional interfaces that it offers.
var _ interface {
	agent.Carrier
	agent.LineFormat
	headless.Runner
} = CLI{}

const (
	// codexTitleID is how much of the conversation's id the title shows.
	codexTitleID = 29
	codexLocks   = "thread-writer-locks"
)

var codexGrammar = agent.Grammar{
	Switches: strings.Fields(`--strict-config --oss --approve-for-me --dangerously-bypass-approvals-and-sandbox --yolo
		--full-auto --dangerously-bypass-hook-trust --search --no-alt-screen --no-daemon --last --all --worktree
		--include-non-interactive`),
	Values: strings.Fields(`-c --config --enable --disable -m --model --local-provider -p --profile -s --sandbox --add-dir
		-a --ask-for-approval`),
	Lists:        []string{"-i", "--image"},
	WithPrompt:   []string{"-i", "--image"},
	ResumeWord:   "resume",
	Folder:       []string{"-C", "--cd"},
	Unrepeatable: strings.Fields(`fork --last --all --worktree --include-non-interactive`),
	Headless:     strings.Fields(`-h --help -V --version --cloud`),
	Subcommands: strings.Fields(`agents exec e review login logout mcp mcp-server plugin app-server remote-control completion update
		doctor sandbox debug apply queue archive delete migrate-rollouts migrate-nfs-db unarchive exec-server features help`),
}

var variables = agent.Variables{
	Settings:    []string{"CODEX_*"},
	ForChildren: []string{"CODEX_THREAD_ID", "CODEX_SANDBOX*", "CODEX_CI", "CODEX_MANAGED_*"},
	Mark:        "CODEX_THREAD_ID",
}

var modes = []agent.Mode{
	{Name: "read-only", Label: "Ask", Flags: []string{"--sandbox", "read-only"}},
	{Name: "workspace-write", Label: "Accept edits", Flags: []string{"--sandbox", "workspace-write"}},
	{Name: "danger-full-access", Label: "No sandbox", Flags: []string{"--sandbox", "danger-full-access"}},
}

var loads = []string{".codex", "agents.override.md"}

// Traits implements agent.Agent.
func (c CLI) Traits() agent.Traits {
	stateFiles := func(_ *agent.Files, place agent.Place) []string {
		return []string{filepath.Join(codexHome(place), codexLocks, "*"), filepath.Join(codexHome(place), "history.jsonl")}
	}
	return agent.Traits{
		Converses: true, Reports: true, ReadTitle: readCodexTitle, StateFiles: stateFiles, Home: codexHome,
		IsProgram: isCodex, LockOf: codexLockOf, FindTranscript: c.find, OwnSettings: codexOwnSettings,
		ReadPrompt: readCodexPrompt, Tested: "0.177.3", Grammar: codexGrammar,
		ReadMenu: readCodexMenu, ModelFlag: "--model", Modes: modes, Variables: variables, Loads: loads,
	}
}

// isCodex knows Codex's own downloads, and Homebrew's copy of them, which are named after their system.
func isCodex(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "codex-aarch64-") || strings.HasPrefix(name, "codex-x86_64-")
}

func codexLockOf(path string) string {
	id, isLock := strings.CutSuffix(filepath.Base(path), ".lock")
	if !isLock || filepath.Base(filepath.Dir(path)) != codexLocks {
		return ""
	}
	return id
}

func codexOwnSettings(place agent.Place) []string {
	return []string{filepath.Join(codexHome(place), "config.toml"), filepath.Join(codexHome(place), "hooks.json")}
}

// Command implements agent.Agent.
func (CLI) Command(launch agent.Launch) (agent.Command, error) {
	argv := slices.Clone(launch.Program)
	if launch.Resume {
		argv = append(argv, "resume")
	}
	// In its shared daemon, a turn would go on after the builder was stopped.
	if !agent.HasFlag(launch.Flags, "--no-daemon") {
		argv = append(argv, "--no-daemon")
	}
	argv = append(append(argv, launch.Flags...), "-c", `tui.terminal_title=["activity","run-state","thread-id"]`)
	if launch.Instructions != "" {
		// The setting takes the place of the user's own. A string of JSON is one of TOML too.
		both, _ := json.Marshal(strings.TrimSpace(settingsOf(launch).Instructions + "\n\n" + launch.Instructions))
		argv = append(argv, "-c", "developer_instructions="+string(both))
	}
	if launch.Resume {
		// Only a resume stops at the offer of an update.
		argv = append(argv, "-c", "check_for_update_on_startup=false", launch.Conversation)
	} else if launch.Prompt != "" {
		argv = append(argv, "--", launch.Prompt)
	}
	return agent.Command{Argv: argv}, nil
}

func readCodexTitle(title string) (agent.Event, bool) {
	if len(title) <= codexTitleID {
		return agent.Event{}, false
	}
	word := title[:len(title)-codexTitleID]
	id := title[len(title)-codexTitleID:]
	state, known := map[string]builder.Status{
		"Ready": builder.Idle, "ActionRequired": builder.Waiting,
		"Working": builder.Working, "Thinking": builder.Working, "Waiting": builder.Working,
	}[word]
	return agent.Event{State: state, Conversation: id}, known && id[8] == '-'
}

// Follow completes the id of which the title shows the first part. While the title names a side conversation or a
// sub-agent, it says nothing of the main one, whose state is then read from its transcript.
func (c CLI) Follow(files *agent.Files, place agent.Place, run agent.Run, reported agent.Progress) agent.Progress {
	if len(reported.Conversation) == codexTitleID {
		reported.Conversation = c.complete(files, place, reported.Conversation)
	}
	// A sub-agent may have its own.
	for depth := 0; depth < 8 && reported.Conversation != "" && reported.Conversation != run.Conversation; depth++ {
		main := codexHeaderOf(c.find(files, place, reported.Conversation)).main()
		if !agent.ValidID(main) {
			break
		}
		reported.Aside = cmp.Or(reported.Aside, reported.Conversation)
		reported.Conversation = main
		reported.Used = true
	}
	if reported.Aside == "" {
		return reported
	}
	reported.State = builder.Idle
	if c.ReadLastTurn(c.find(files, place, reported.Conversation)).Unfinished {
		reported.State = builder.Working
	}
	return reported
}

// complete returns the id that begins with part, or "".
func (c CLI) complete(files *agent.Files, place agent.Place, part string) string {
	names := files.List(filepath.Join(codexHome(place), codexLocks))
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, part) }); i >= 0 {
		return strings.TrimSuffix(names[i], ".lock")
	}
	if _, rest, found := strings.Cut(filepath.Base(c.find(files, place, part)), part); found {
		return part + rest[:min(len(rest), agent.UUIDLength-codexTitleID)]
	}
	return ""
}

// Transcript implements agent.Agent.
func (c CLI) Transcript(files *agent.Files, place agent.Place, id string) (time.Time, error) {
	return agent.WrittenAt(c.find(files, place, id))
}

// find returns the file that a conversation is written to, or "". A rewind goes on in a new one, named THREAD_OWN, on that day.
func (CLI) find(files *agent.Files, place agent.Place, id string) string {
	if strings.Contains(filepath.Base(place.Transcript), id) && safefile.Exists(place.Transcript) {
		return place.Transcript
	}
	named := namedAfter(id, transcriptsFrom(files, place, beganAt(id)))
	// It may have been archived.
	if len(named) == 0 {
		named = namedAfter(id, codexTranscripts(files, place))
	}
	if len(named) == 0 {
		return ""
	}
	return slices.MaxFunc(named, byCodexFileID)
}

func namedAfter(id string, paths []string) (named []string) {
	for _, path := range paths {
		if strings.Contains(filepath.Base(path), id) {
			named = append(named, path)
		}
	}
	return named
}

func codexTranscripts(files *agent.Files, place agent.Place) []string {
	home := codexHome(place)
	if _, listed := files.Trees[home]; !listed {
		all := slices.Concat(files.Below(filepath.Join(home, "sessions"), 3), files.Below(filepath.Join(home, "archived_sessions"), 0))
		files.Trees[home] = slices.DeleteFunc(all, func(path string) bool { return !agent.IsTranscript(path) })
	}
	return files.Trees[home]
}

// Recent implements agent.Agent.
func (CLI) Recent(files *agent.Files, place agent.Place, since time.Time) (recent []builder.Conversation) {
	for _, path := range transcriptsFrom(files, place, oldestInUse(files, place, since)) {
		at, err := agent.WrittenAt(path)
		if err != nil || !at.After(since) {
			continue
		}
		header := codexHeaderOf(path)
		source := string(header.Source)
		if header.Dir != place.Dir || header.Attached || source == `"exec"` || strings.HasPrefix(source, "{") {
			continue
		}
		opening := agent.FirstWords(path, func(l codexRecord) string {
			if l.Payload.Role != "user" {
				return ""
			}
			return agent.TextOf(l.Payload.Content)
		})
		// One that was rewound has several files.
		if i := slices.IndexFunc(recent, func(c builder.Conversation) bool { return c.ID == header.ID }); i >= 0 {
			recent[i].Updated = at
		} else {
			recent = append(recent, builder.Conversation{ID: header.ID, Updated: at, Opening: opening})
		}
	}
	return recent
}

func codexHome(place agent.Place) string {
	return cmp.Or(place.Home, place.Folder("CODEX_HOME", ".codex"))
}
