package agent

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// gemini is Gemini CLI. Its title gives its state, and never its conversation.
type gemini struct{}

var geminiGrammar = grammar{
	switches: strings.Fields(`-d --debug --skip-trust -s --sandbox -y --yolo --screen-reader --raw-output
		--accept-raw-output-risk`),
	values: strings.Fields(`-m --model --approval-mode`),
	lists: strings.Fields(`--policy --admin-policy --allowed-mcp-server-names --allowed-tools -e --extensions
		--include-directories`),
	prompt:       []string{"-i", "--prompt-interactive"},
	newID:        []string{"--session-id"},
	resume:       []string{"-r", "--resume"},
	unrepeatable: strings.Fields(`-w --worktree --session-file`),
	headless: strings.Fields(`-p --prompt -h --help -v --version --acp --experimental-acp -l --list-extensions
		--list-models --list-sessions --delete-session -o --output-format`),
	subcommands: strings.Fields(`mcp extensions extension skills skill hooks hook gemma models`),
}

func (gemini) Traits() Traits {
	return Traits{
		Converses: true, TakesID: true, Reports: true, ReadTitle: readGeminiTitle, StateFiles: geminiStateFiles, Home: geminiHome,
		ReadPrompt: readGeminiPrompt, Tested: "0.72.0", grammar: geminiGrammar,
	}
}

func (gemini) Command(launch Launch) (Command, error) {
	argv := slices.Concat(launch.Program, launch.Flags)
	sandboxed := platform.OnMac && asksForSandbox(launch)
	env := geminiTrust(launch.Place, sandboxed)
	if launch.Resume {
		return Command{Argv: append(argv, "--resume", launch.Conversation), Env: env}, readyGeminiResume(launch, sandboxed)
	}
	argv = append(argv, "--session-id", launch.Conversation)
	if launch.Prompt != "" {
		argv = append(argv, option("-i", "--prompt-interactive", launch.Prompt)...)
	}
	return Command{Argv: argv, Env: env}, nil
}

// readyGeminiResume puts a conversation wherever Gemini will look for it.
func readyGeminiResume(launch Launch, sandboxed bool) error {
	err := linkGeminiChat(launch.Place, launch.Conversation, geminiHome(launch.Place))
	if err != nil || !sandboxed {
		return err
	}
	return linkGeminiChat(launch.Place, launch.Conversation, geminiSandboxHome(launch.Place))
}

func readGeminiTitle(title string) (Event, bool) {
	for word, state := range map[string]builder.Status{"Ready": builder.Idle, "Working": builder.Working, "ActionRequired": builder.Waiting} {
		if strings.HasPrefix(title, word) {
			return Event{State: state}, true
		}
	}
	return Event{}, false
}

func (gemini) Transcript(files *Files, place Place, id string) (last time.Time, err error) {
	for _, path := range geminiChatFiles(files, place, id) {
		// Gemini writes a file at start, but will not resume one with no message.
		if chat := readGeminiChat(path, anyMessage); chat.ID != id || chat.found == nil {
			continue
		}
		at, err := written(path)
		if err != nil {
			return at, err
		}
		if at.After(last) {
			last = at
		}
	}
	if last.IsZero() {
		return last, ErrNoConversation
	}
	return last, nil
}

// Follow finds the conversation that /clear or /resume led to. Nothing ties a
// new chat file to its process but the log of typed lines, which keeps the id
// that the process began with. Matching the two holds when agents share a folder.
func (gemini) Follow(files *Files, place Place, run Run, reported Progress) Progress {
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
		at, err := written(path)
		return err == nil && at.After(run.Started)
	})
	return reported
}

func (gemini) Recent(files *Files, place Place, since time.Time) []builder.Conversation {
	// One that was resumed in the sandbox is in two projects.
	recent := map[string]builder.Conversation{}
	for _, project := range geminiProjects(files, place) {
		log := typedLines(project)
		for _, path := range files.below(filepath.Join(project, "chats"), 0) {
			at, err := written(path)
			if err != nil || !at.After(since) || !isTranscript(path) {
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
