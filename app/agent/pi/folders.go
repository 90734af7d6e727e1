package pi

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

const sessionsVariable = "PI_CODING_AGENT_SESSION_DIR"

func home(place agent.Place) string {
	return cmp.Or(place.Home, folderAt(place, cmp.Or(place.Env["PI_CODING_AGENT_DIR"], "~/.pi/agent")))
}

// folderAt reads a folder's name as pi does, which expands a tilde itself.
func folderAt(place agent.Place, name string) string {
	if below, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(place.Env["HOME"], below)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(place.Dir, name)
}

// sessionFolder is where pi puts the conversations of a place. One that the user names has those of every place.
func sessionFolder(place agent.Place) string {
	if named := place.Env[sessionsVariable]; named != "" {
		return folderAt(place, named)
	}
	slug := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(place.Dir, "/"))
	return filepath.Join(home(place), "sessions", "--"+slug+"--")
}

func stateFiles(files *agent.Files, place agent.Place) []string {
	if place.Env[sessionsVariable] != "" {
		return []string{filepath.Join(sessionFolder(place), "*")}
	}
	sessions := filepath.Join(home(place), "sessions")
	paths := []string{filepath.Join(sessions, "*")}
	for _, folder := range files.List(sessions) {
		paths = append(paths, filepath.Join(sessions, folder, "*"))
	}
	return paths
}

// header is a transcript's first line.
type header struct{ Type, ID, Cwd string }

func headerOf(path string) (first header) {
	agent.EachLine(path, func(line header) bool {
		if line.Type == "session" {
			first = line
		}
		return false
	})
	return first
}

// find returns a conversation's file, or "". Its name is TIME_ID.jsonl, unless the user has imported it under another.
func find(files *agent.Files, place agent.Place, id string) string {
	ending := "_" + id + ".jsonl"
	if named := place.Transcript; strings.HasSuffix(named, ending) || named != "" && headerOf(named).ID == id {
		// pi writes it at the first message, and nowhere else.
		return named
	}
	folder := sessionFolder(place)
	for _, name := range files.List(folder) {
		if strings.HasSuffix(name, ending) {
			return filepath.Join(folder, name)
		}
	}
	for _, path := range files.Below(filepath.Join(home(place), "sessions"), 1) {
		if strings.HasSuffix(path, ending) {
			return path
		}
	}
	return ""
}

// Transcript implements agent.Agent.
func (CLI) Transcript(files *agent.Files, place agent.Place, id string) (time.Time, error) {
	return agent.WrittenAt(find(files, place, id))
}

// TranscriptFiles implements agent.LineFormat.
func (CLI) TranscriptFiles(files *agent.Files, place agent.Place, id string) []string {
	return agent.IfWritten(find(files, place, id))
}

// ReadFolder implements agent.LineFormat.
func (CLI) ReadFolder(path string) string { return headerOf(path).Cwd }

// Recent implements agent.Agent.
func (CLI) Recent(files *agent.Files, place agent.Place, since time.Time) (recent []builder.Conversation) {
	folder := sessionFolder(place)
	for _, name := range files.List(folder) {
		path := filepath.Join(folder, name)
		at, err := agent.WrittenAt(path)
		if err != nil || !at.After(since) || filepath.Ext(name) != ".jsonl" {
			continue
		}
		if first := headerOf(path); first.Cwd == place.Dir {
			opening := agent.FirstWords(path, func(e entry) string { return strings.Join(e.wordsOf("user"), " ") })
			recent = append(recent, builder.Conversation{ID: first.ID, Updated: at, Opening: opening})
		}
	}
	return recent
}
