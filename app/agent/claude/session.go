package claude

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/transcript"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// claudeSession is the file that a running Claude keeps about itself.
type claudeSession struct {
	PID       int    `json:"pid"`
	ID        string `json:"sessionId"`
	Dir       string `json:"cwd"`
	ProcStart string `json:"procStart"`
	// Began is when Claude made the file, in milliseconds.
	Began      int64  `json:"startedAt"`
	Status     string `json:"status"`
	WaitingFor string `json:"waitingFor"`
	// Parked names the job of Claude's daemon in which the conversation goes on, and Job the one that this process is.
	Parked string `json:"parkedJobId"`
	Job    string `json:"jobId"`
}

// belongsTo tells a process's own file from one that an earlier process with its pid has left.
func (s claudeSession) belongsTo(start uint64, started time.Time) bool {
	// Claude leaves the start out where it cannot run ps.
	if s.ProcStart == "" {
		return time.UnixMilli(s.Began).After(started)
	}
	// On a Mac it is what ps prints, in UTC. Linux's ps rounds down twice, and so may be a second early.
	if date, err := time.Parse(time.ANSIC, strings.TrimSpace(s.ProcStart)); err == nil {
		return date.Unix() == started.Unix() || date.Unix() == started.Unix()-1
	}
	return s.ProcStart == strconv.FormatUint(start, 10)
}

func claudeSessionFile(place agent.Place, run agent.Run) string {
	return filepath.Join(claudeHome(place), "sessions", strconv.Itoa(run.Process.PID)+".json")
}

// liveClaudeSessions returns the files whose process runs.
func liveClaudeSessions(files *agent.Files, place agent.Place) (sessions []claudeSession) {
	for _, path := range files.Below(filepath.Join(claudeHome(place), "sessions"), 0) {
		// The process first, since a restart leaves a file of each that ran.
		pid, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(path), ".json"))
		process, err := platform.Inspect(pid)
		if err != nil {
			continue
		}
		if session, err := safefile.ReadJSON[claudeSession](path); err == nil && session.belongsTo(process.Start, process.Started()) {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// unparked returns the session in which a parked one goes on. Its own file keeps the id from before.
func (s claudeSession) unparked(files *agent.Files, place agent.Place) claudeSession {
	if !agent.ValidID(s.Parked) {
		return s
	}
	for _, other := range liveClaudeSessions(files, place) {
		if other.Job == s.Parked {
			return other
		}
	}
	type job struct{ ResumeSessionID string }
	if state, _ := safefile.ReadJSON[job](filepath.Join(claudeHome(place), "jobs", s.Parked, "state.json")); state.ResumeSessionID != "" {
		s.ID = state.ResumeSessionID
	}
	return s
}

// claudeStates has "shell" for a turn that is over while a command of it runs on in the background.
var claudeStates = map[string]builder.Status{
	"busy": builder.Working, "waiting": builder.Waiting, "idle": builder.Idle, "shell": builder.Idle,
}

// Follow prefers Claude's own file to the hooks, since Esc fires no hook.
func (c CLI) Follow(files *agent.Files, place agent.Place, run agent.Run, reported agent.Progress) agent.Progress {
	session, err := safefile.ReadJSON[claudeSession](claudeSessionFile(place, run))
	if err != nil || session.Status == "" || !session.belongsTo(run.Process.Start, run.Process.Started()) {
		if reported.MidTurn() && c.endsInterrupted(files, place, reported.Conversation) {
			reported.State = builder.Idle
		}
		return reported
	}
	session = session.unparked(files, place)
	// With a word that Muster does not know, the hooks' state stands, and the id still counts.
	event := agent.Event{State: claudeStates[session.Status], Conversation: session.ID}
	// A dialog such as /config's begins no turn.
	atDialog := event.State == builder.Waiting && strings.Contains(session.WaitingFor, "dialog")
	if atDialog {
		event.State = ""
	}
	reported = reported.Apply(event)
	reported.AtDialog = atDialog
	reported.Background = session.Status == "shell"
	if filepath.IsAbs(session.Dir) {
		reported.Dir = session.Dir
	}
	return reported
}

// endsInterrupted reports whether the last thing in a conversation is the user's Esc.
func (c CLI) endsInterrupted(files *agent.Files, place agent.Place, id string) bool {
	path, _, _ := c.find(files, place, id) // one that is not there has no lines
	for line := range transcript.Backward(path) {
		if row, isMessage := claudeMessageIn(line); isMessage {
			return strings.HasPrefix(agent.TextOf(row.Message.Content), claudeInterruption)
		}
	}
	return false
}
