package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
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
	values: strings.Fields(`-c --config --enable --disable -m --model --local-provider -p --profile -s --sandbox --add-dir
		-a --ask-for-approval`),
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
	return Traits{
		Converses: true, Reports: true, ReadTitle: readCodexTitle, StateFiles: stateFiles, Home: codexHome,
		ReadPrompt: readCodexPrompt, Tested: "0.177.3", grammar: codexGrammar,
	}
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

// Follow completes the id of which the title shows the first part. While the title names a side conversation or a
// sub-agent, it says nothing of the main one, whose state is then read from its transcript.
func (c codex) Follow(files *Files, place Place, run Run, reported Progress) Progress {
	if len(reported.Conversation) == codexTitleID {
		reported.Conversation = c.complete(files, place, reported.Conversation)
	}
	// A sub-agent may have its own.
	for depth := 0; depth < 8 && reported.Conversation != "" && reported.Conversation != run.Conversation; depth++ {
		main := codexHeaderOf(c.find(files, place, reported.Conversation)).main()
		if !validID(main) {
			break
		}
		reported.Aside = cmp.Or(reported.Aside, reported.Conversation)
		reported.Conversation, reported.Used = main, true
	}
	if reported.Aside == "" {
		return reported
	}
	reported.State = builder.Idle
	if c.lastTurn(c.find(files, place, reported.Conversation)).Unfinished {
		reported.State = builder.Working
	}
	return reported
}

// complete returns the id that begins with part, or "".
func (c codex) complete(files *Files, place Place, part string) string {
	names := files.list(filepath.Join(codexHome(place), codexLocks))
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, part) }); i >= 0 {
		return strings.TrimSuffix(names[i], ".lock")
	}
	if _, rest, found := strings.Cut(filepath.Base(c.find(files, place, part)), part); found {
		return part + rest[:min(len(rest), uuidLength-codexTitleID)]
	}
	return ""
}

func (c codex) Transcript(files *Files, place Place, id string) (time.Time, error) {
	return written(c.find(files, place, id))
}

// find returns the file that a conversation is written to, or "". A rewind goes on in a new one, named THREAD_OWN, on that day.
func (codex) find(files *Files, place Place, id string) string {
	if strings.Contains(filepath.Base(place.Transcript), id) && safefile.Exists(place.Transcript) {
		return place.Transcript
	}
	var named []string
	for _, path := range codexTranscripts(files, place) {
		if strings.Contains(filepath.Base(path), id) {
			named = append(named, path)
		}
	}
	if len(named) == 0 {
		return ""
	}
	return slices.MaxFunc(named, byCodexFileID)
}

func codexTranscripts(files *Files, place Place) []string {
	home := codexHome(place)
	if _, listed := files.trees[home]; !listed {
		all := slices.Concat(files.below(filepath.Join(home, "sessions"), 3), files.below(filepath.Join(home, "archived_sessions"), 0))
		files.trees[home] = slices.DeleteFunc(all, func(path string) bool { return !isTranscript(path) })
	}
	return files.trees[home]
}

func (codex) Recent(files *Files, place Place, since time.Time) (recent []builder.Conversation) {
	// A resumed conversation stays in the folder of the day that it began.
	for _, path := range files.below(filepath.Join(codexHome(place), "sessions"), 3) {
		at, err := written(path)
		if err != nil || !at.After(since) || !isTranscript(path) {
			continue
		}
		header := codexHeaderOf(path)
		source := string(header.Source)
		if header.Dir != place.Dir || header.Attached || source == `"exec"` || strings.HasPrefix(source, "{") {
			continue
		}
		opening := firstWords(path, func(l codexRecord) string {
			if l.Payload.Role != "user" {
				return ""
			}
			return textOf(l.Payload.Content)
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

func codexHome(place Place) string { return cmp.Or(place.Home, place.folder("CODEX_HOME", ".codex")) }
