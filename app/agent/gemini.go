package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
)

// gemini is Gemini CLI. Its title gives its state, and never its conversation.
type gemini struct{}

var geminiGrammar = grammar{
	switches: strings.Fields(`-d --debug --skip-trust -s --sandbox -y --yolo --screen-reader --raw-output
		--accept-raw-output-risk`),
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
	return Traits{Converses: true, TakesID: true, Reports: true, ReadTitle: readGeminiTitle, StateFiles: geminiStateFiles, grammar: geminiGrammar}
}

func (gemini) Command(launch Launch) (Command, error) {
	argv := slices.Concat(launch.Program, launch.Flags)
	if !hasFlag(launch.Flags, "--skip-trust") {
		argv = append(argv, GeminiTrustFlags(launch.Place)...)
	}
	if launch.Resume {
		return Command{Argv: append(argv, "--resume", launch.Conversation)}, nil
	}
	argv = append(argv, "--session-id", launch.Conversation)
	if launch.Prompt != "" {
		argv = append(argv, option("-i", "--prompt-interactive", launch.Prompt)...)
	}
	return Command{Argv: argv}, nil
}

// GeminiTrustFlags returns the flag that extends the user's trust in a workspace to another folder of it, if that is called for.
func GeminiTrustFlags(place Place) []string {
	if inheritsGeminiTrust(place) {
		return []string{"--skip-trust"}
	}
	return nil
}

// inheritsGeminiTrust reports whether the user trusts the workspace and has said
// nothing of the builder's folder. Claude and Codex extend a repository's trust
// to its worktrees by themselves; Gemini would ask again for each.
func inheritsGeminiTrust(place Place) bool {
	rules, _ := safefile.ReadJSON[map[string]string](filepath.Join(geminiHome(place), "trustedFolders.json"))
	nearestRule := func(dir string) (rule string) {
		longest := -1
		for folder, level := range rules {
			covered := folder
			if level == "TRUST_PARENT" {
				covered = filepath.Dir(folder)
			}
			if safefile.Within(dir, covered) && len(folder) > longest {
				rule, longest = level, len(folder)
			}
		}
		return rule
	}
	return nearestRule(place.Dir) == "" && strings.HasPrefix(nearestRule(place.Workspace), "TRUST_")
}

func readGeminiTitle(title string) (Event, bool) {
	for word, state := range map[string]builder.Status{"Ready": builder.Idle, "Working": builder.Working, "ActionRequired": builder.Waiting} {
		if strings.HasPrefix(title, word) {
			return Event{State: state}, true
		}
	}
	return Event{}, false
}

func (gemini) Transcript(files *Files, place Place, id string) (time.Time, error) {
	for _, path := range geminiChatFiles(files, place, id) {
		// Gemini writes a file at start, but will not resume one with no message.
		if chat := readGeminiChat(path, anyMessage); chat.ID == id && chat.found != nil {
			return written(path)
		}
	}
	return time.Time{}, ErrNoConversation
}

// geminiChatFiles returns the files that are named after a conversation.
func geminiChatFiles(files *Files, place Place, id string) (paths []string) {
	chats := filepath.Join(geminiProject(files, place), "chats")
	for _, name := range files.list(chats) {
		if strings.Contains(name, "-"+id[:min(8, len(id))]+".json") {
			paths = append(paths, filepath.Join(chats, name))
		}
	}
	return paths
}

// Follow finds the conversation that /clear or /resume led to. Nothing ties a
// new chat file to its process but the log of typed lines, which keeps the id
// that the process began with. Matching the two holds when agents share a folder.
func (gemini) Follow(files *Files, place Place, run Run, reported Progress) Progress {
	project := geminiProject(files, place)
	if last, switched := lastTypedAfterSwitch(project, run); switched {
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

func (gemini) Recent(files *Files, place Place, since time.Time) (recent []builder.Conversation) {
	for _, path := range files.below(filepath.Join(geminiProject(files, place), "chats"), 0) {
		if at, err := written(path); err == nil && at.After(since) {
			if chat := readGeminiChat(path, anyMessage); chat.found != nil && chat.Kind != "subagent" {
				recent = append(recent, builder.Conversation{ID: chat.ID, Updated: at, Opening: chat.found.text()})
			}
		}
	}
	return recent
}

func geminiStateFiles(files *Files, place Place) []string {
	projects := filepath.Join(geminiHome(place), "tmp")
	paths := []string{filepath.Join(projects, "*")}
	for _, project := range files.below(projects, 0) {
		paths = append(paths, filepath.Join(project, "chats", "*"))
	}
	return paths
}

func geminiHome(place Place) string {
	return filepath.Join(place.folder("GEMINI_CLI_HOME", ""), ".gemini")
}

// geminiProject returns the folder in which Gemini keeps a working folder's chats.
func geminiProject(files *Files, place Place) string {
	home := geminiHome(place)
	if _, read := files.geminiProjects[home]; !read {
		type index struct {
			Projects map[string]string `json:"projects"`
		}
		content, _ := safefile.ReadJSON[index](filepath.Join(home, "projects.json"))
		files.geminiProjects[home] = content.Projects
	}
	return filepath.Join(home, "tmp", files.geminiProjects[home][place.Dir])
}
