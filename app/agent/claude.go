package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// claude is Claude Code. It reports through hooks given for the one launch.
type claude struct{}

var claudeGrammar = grammar{
	switches: strings.Fields(`--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare
		--brief --chrome --dangerously-skip-permissions --disable-slash-commands --exclude-dynamic-system-prompt-sections
		--ide --no-chrome --restricted --safe-mode --strict-mcp-config --verbose -c --continue --fork-session --tmux`),
	values: strings.Fields(`--agent --agents --append-system-prompt --autocompact --debug-file --effort --fallback-model --model -n --name
		--permission-mode --plugin-dir --plugin-url --setting-sources --settings --system-prompt`),
	lists: strings.Fields(`--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file
		--mcp-config --tools`),
	newID:        []string{"--session-id"},
	resume:       []string{"-r", "--resume"},
	unrepeatable: strings.Fields(`-c --continue --fork-session --from-pr --teleport -w --worktree --tmux`),
	headless: strings.Fields(`-p --print -h --help -v --version --bg --background --cloud --desktop --output-format
		--input-format --parent-session-id`),
	subcommands: strings.Fields(`accept-program agents attach auth auto-mode config doctor gateway import install kill logs mcp plugin
		plugins purge respawn rm setup-token stop ultrareview update upgrade`),
}

func (claude) Traits() Traits {
	stateFiles := func(_ *Files, place Place) []string {
		return []string{filepath.Join(claudeHome(place), "sessions", "*")}
	}
	return Traits{
		Converses: true, TakesID: true, Reports: true, StatusFile: claudeSessionFile, StateFiles: stateFiles, Home: claudeHome,
		ReadPrompt: readClaudePrompt, Tested: "2.1.358", grammar: claudeGrammar,
	}
}

func (claude) Command(launch Launch) (Command, error) {
	hooks, err := claudeHookFlags(launch)
	if err != nil {
		return Command{}, err
	}
	argv := slices.Concat(launch.Program, launch.Flags, hooks)
	// One key opens that view, which forks the conversation into Claude's daemon. The pane goes on naming the old one.
	env := platform.Environment{"CLAUDE_CODE_DISABLE_AGENT_VIEW": "1"}
	if launch.Resume {
		return Command{Argv: append(argv, "--resume", launch.Conversation), Env: env}, nil
	}
	argv = append(argv, "--session-id", launch.Conversation)
	if launch.Prompt != "" {
		argv = append(argv, "--", launch.Prompt)
	}
	return Command{Argv: argv, Env: env}, nil
}

func (c claude) Transcript(files *Files, place Place, id string) (time.Time, error) {
	_, at, err := c.find(files, place, id)
	return at, err
}

func (claude) find(files *Files, place Place, id string) (string, time.Time, error) {
	if strings.HasPrefix(filepath.Base(place.Transcript), id) {
		if at, err := written(place.Transcript); err == nil {
			return place.Transcript, at, nil
		}
	}
	projects := filepath.Join(claudeHome(place), "projects")
	path := filepath.Join(projects, claudeSlug(place.Dir), id+".jsonl")
	at, err := written(path)
	if !errors.Is(err, ErrNoConversation) {
		return path, at, err
	}
	// Claude shortens a long slug, and moves a conversation that changes worktree.
	for _, project := range files.list(projects) {
		path := filepath.Join(projects, project, id+".jsonl")
		if at, err := written(path); err == nil {
			return path, at, nil
		}
	}
	return "", time.Time{}, ErrNoConversation
}

func (claude) Recent(files *Files, place Place, since time.Time) (recent []builder.Conversation) {
	type line struct {
		IsMeta  bool `json:"isMeta"`
		Message struct {
			Role    string          `json:"role"`
			Content json.RawMessage `json:"content"`
		} `json:"message"`
	}
	project := filepath.Join(claudeHome(place), "projects", claudeSlug(place.Dir))
	for _, name := range files.list(project) {
		id, isTranscript := strings.CutSuffix(name, ".jsonl")
		if at, err := written(filepath.Join(project, name)); isTranscript && err == nil && at.After(since) {
			recent = append(recent, builder.Conversation{ID: id, Updated: at, Opening: firstWords(filepath.Join(project, name), func(l line) string {
				if l.Message.Role != "user" || l.IsMeta {
					return ""
				}
				return textOf(l.Message.Content)
			})})
		}
	}
	return recent
}

// claudeHome is the folder of the transcript that Claude has named, HOME/projects/SLUG/ID.jsonl.
func claudeHome(place Place) string {
	if projects := filepath.Dir(filepath.Dir(place.Transcript)); filepath.Base(projects) == "projects" {
		return filepath.Dir(projects)
	}
	return cmp.Or(place.Home, place.folder("CLAUDE_CONFIG_DIR", ".claude"))
}

// claudeSlug names a working folder's project. Claude counts in UTF-16, so an emoji becomes two dashes.
func claudeSlug(dir string) string {
	var slug []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if isAlphanumeric(rune(unit)) {
			slug = append(slug, byte(unit))
		} else {
			slug = append(slug, '-')
		}
	}
	return string(slug)
}
