package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/transcript"
	"github.com/muster-app/muster/app/builder"
)

// Each conversation has a folder in this one, under its id.
const sessionsFolder = "session-state"

func home(place agent.Place) string {
	return cmp.Or(place.Home, place.Folder("COPILOT_HOME", ".copilot"))
}

func transcriptOf(place agent.Place, id string) string {
	return filepath.Join(home(place), sessionsFolder, id, transcript.InOwnFolder)
}

// The second changes with each turn.
func stateFiles(_ *agent.Files, place agent.Place) []string {
	return []string{filepath.Join(home(place), sessionsFolder, "*"), filepath.Join(home(place), "open-sessions-state.json")}
}

// lockOf knows the file session-state/ID/inuse.PID.hold.
func lockOf(path string) string {
	folder := filepath.Dir(path)
	if filepath.Base(filepath.Dir(folder)) != sessionsFolder || !strings.HasPrefix(filepath.Base(path), "inuse.") {
		return ""
	}
	return filepath.Base(folder)
}

// dropStaleLocks removes the locks that an ended Copilot has left on a conversation. A new one believes the bare pid in
// inuse.PID.lock, so if another process has that pid after a restart, it stops at a question. The owner locks inuse.PID.hold.
func dropStaleLocks(place agent.Place, id string) {
	folder := filepath.Dir(transcriptOf(place, id))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		hold := filepath.Join(folder, entry.Name())
		stem, isHold := strings.CutSuffix(hold, ".hold")
		if !isHold || lockOf(hold) == "" {
			continue
		}
		if held, err := safefile.Held(hold); err == nil && !held && os.Remove(stem+".lock") == nil {
			_ = os.Remove(hold) // by itself it stops nothing
		}
	}
}

// Transcript implements agent.Agent.
func (CLI) Transcript(_ *agent.Files, place agent.Place, id string) (time.Time, error) {
	return agent.WrittenAt(transcriptOf(place, id))
}

// TranscriptFiles implements agent.LineFormat.
func (CLI) TranscriptFiles(_ *agent.Files, place agent.Place, id string) []string {
	return agent.IfWritten(transcriptOf(place, id))
}

// ReadFolder implements agent.LineFormat. A small file beside the transcript has it.
func (CLI) ReadFolder(path string) string {
	var workspace struct{ Cwd string }
	content, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "workspace.yaml"))
	_ = yaml.Unmarshal(content, &workspace) // one that is missing or damaged names no folder
	return workspace.Cwd
}

// Recent implements agent.Agent.
func (c CLI) Recent(files *agent.Files, place agent.Place, since time.Time) (recent []builder.Conversation) {
	for _, id := range files.List(filepath.Join(home(place), sessionsFolder)) {
		path := transcriptOf(place, id)
		if at, err := agent.WrittenAt(path); err == nil && at.After(since) && c.ReadFolder(path) == place.Dir {
			opening := agent.FirstWords(path, func(e event) string { return e.wordsOf(userMessage) })
			recent = append(recent, builder.Conversation{ID: id, Updated: at, Opening: opening})
		}
	}
	return recent
}
