package agent

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// codex is OpenAI's Codex. It reports through the terminal's title.
type codex struct{}

const (
	uuidLength = 36
	// codexTitleID is how much of the conversation's id the title shows.
	codexTitleID = 29
	codexLocks   = "thread-writer-locks"
)

var codexGrammar = grammar{
	switches: strings.Fields(`--strict-config --oss --approve-for-me --dangerously-bypass-approvals-and-sandbox --yolo
		--full-auto --dangerously-bypass-hook-trust --search --no-alt-screen --no-daemon --last --all --worktree
		--include-non-interactive`),
	lists:        []string{"-i", "--image"},
	withPrompt:   []string{"-i", "--image"},
	resumeWord:   "resume",
	folder:       []string{"-C", "--cd"},
	unrepeatable: strings.Fields(`fork --last --all --worktree --include-non-interactive`),
	headless:     strings.Fields(`-h --help -V --version --cloud`),
	subcommands: strings.Fields(`agents exec e review login logout mcp mcp-server plugin app-server remote-control completion update
		doctor sandbox debug apply queue archive delete migrate-rollouts migrate-nfs-db unarchive exec-server features help`),
}

func (codex) Traits() Traits {
	stateFiles := func(_ *Files, place Place) []string {
		return []string{filepath.Join(codexHome(place), codexLocks, "*"), filepath.Join(codexHome(place), "history.jsonl")}
	}
	return Traits{Converses: true, Reports: true, ReadTitle: readCodexTitle, StateFiles: stateFiles, grammar: codexGrammar}
}

func (codex) Command(launch Launch) (Command, error) {
	argv := slices.Clone(launch.Program)
	if launch.Resume {
		argv = append(argv, "resume")
	}
	// In its shared daemon, a turn would go on after the builder was stopped.
	if !hasFlag(launch.Flags, "--no-daemon") {
		argv = append(argv, "--no-daemon")
	}
	argv = append(append(argv, launch.Flags...), "-c", `tui.terminal_title=["activity","run-state","thread-id"]`)
	if launch.Resume {
		// Only a resume stops at the offer of an update.
		argv = append(argv, "-c", "check_for_update_on_startup=false", launch.Conversation)
	} else if launch.Prompt != "" {
		argv = append(argv, "--", launch.Prompt)
	}
	return Command{Argv: argv}, nil
}

func readCodexTitle(title string) (Event, bool) {
	if len(title) <= codexTitleID {
		return Event{}, false
	}
	word, id := title[:len(title)-codexTitleID], title[len(title)-codexTitleID:]
	state, known := map[string]builder.Status{
		"Ready": builder.Idle, "ActionRequired": builder.Waiting,
		"Working": builder.Working, "Thinking": builder.Working, "Waiting": builder.Working,
	}[word]
	return Event{State: state, Conversation: id}, known && id[8] == '-'
}

// Follow completes the id of which the title shows the first part.
func (c codex) Follow(files *Files, place Place, _ Run, reported Progress) Progress {
	part := reported.Conversation
	if len(part) != codexTitleID {
		return reported
	}
	reported.Conversation = ""
	names := files.list(filepath.Join(codexHome(place), codexLocks))
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, part) }); i >= 0 {
		reported.Conversation = strings.TrimSuffix(names[i], ".lock")
	} else if _, rest, found := strings.Cut(filepath.Base(c.find(files, place, part)), part); found {
		reported.Conversation = part + rest[:min(len(rest), uuidLength-codexTitleID)]
	}
	return reported
}

func (c codex) Transcript(files *Files, place Place, id string) (time.Time, error) {
	return written(c.find(files, place, id))
}

// find returns the path of the transcript whose name holds id, or "".
func (codex) find(files *Files, place Place, id string) string {
	sessions := filepath.Join(codexHome(place), "sessions")
	// The id begins with the time that it was made, which names the folder.
	if len(id) >= 13 {
		if millis, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64); err == nil {
			if path := named(files.below(filepath.Join(sessions, time.UnixMilli(millis).Format("2006/01/02")), 0), id); path != "" {
				return path
			}
		}
	}
	return named(files.below(sessions, 3), id)
}

func named(paths []string, id string) string {
	if i := slices.IndexFunc(paths, func(path string) bool { return strings.Contains(filepath.Base(path), id) }); i >= 0 {
		return paths[i]
	}
	return ""
}

// codexLine is a line of a transcript: the first describes it, and the others are its events.
type codexLine struct {
	Payload struct {
		ID      string          `json:"id"`
		Dir     string          `json:"cwd"`
		Source  json.RawMessage `json:"source"`
		Role    string          `json:"role"`
		Content json.RawMessage `json:"content"`
	} `json:"payload"`
}

func (codex) Recent(files *Files, place Place, since time.Time) (recent []builder.Conversation) {
	// A resumed conversation stays in the folder of the day that it began.
	for _, path := range files.below(filepath.Join(codexHome(place), "sessions"), 3) {
		at, err := written(path)
		if err != nil || !at.After(since) {
			continue
		}
		var header codexLine
		eachLine(path, func(l codexLine) bool { header = l; return false })
		// A sub-agent's source is an object.
		if source := string(header.Payload.Source); header.Payload.Dir != place.Dir || source == `"exec"` || strings.HasPrefix(source, "{") {
			continue
		}
		recent = append(recent, builder.Conversation{ID: header.Payload.ID, Updated: at, Opening: firstWords(path, func(l codexLine) string {
			if l.Payload.Role != "user" {
				return ""
			}
			return textOf(l.Payload.Content)
		})})
	}
	return recent
}

func codexHome(place Place) string { return place.folder("CODEX_HOME", ".codex") }
