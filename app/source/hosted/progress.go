package hosted

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
)

// reportTail is how much of a report is read. Only its last lines decide.
const reportTail = 32 << 10

// savedProgress is what a run's report came to at some point. Hooks cannot sync what they append, and this is synced.
type savedProgress struct {
	Token string `json:"token"`
	// Offset is how much of the report it covers, and Written when that much had been written.
	Offset   int64          `json:"offset"`
	Written  time.Time      `json:"written"`
	Progress agent.Progress `json:"progress"`
	Spoke    bool           `json:"spoke,omitempty"`
	Up       bool           `json:"up,omitempty"`
	Turned   bool           `json:"turned,omitempty"`
}

func (f folder) progressFile() string { return f.file("progress.json") }

// report is what a run's agent has said.
type report struct {
	progress agent.Progress
	// written is when the last line was. It is zero if there is none.
	written time.Time
	// offset is how much of the file the saved progress may cover. ending is true if the agent was told to end after that.
	offset int64
	ending bool
}

// readReport folds a run's report into its saved progress, or else into what was known before the run.
func (f folder) readReport(before agent.Progress, current run, traits agent.Traits) report {
	r := report{progress: before}
	if mark, err := safefile.ReadJSON[savedProgress](f.progressFile()); err == nil && mark.Token == current.Token {
		r = report{progress: mark.Progress, written: mark.Written, offset: mark.Offset}
		r.progress.Spoke = mark.Spoke
		r.progress.Up = mark.Up
		r.progress.Turned = mark.Turned
	}
	text, start, written := agent.ReadFrom(f.reportFile(), r.offset, reportTail)
	if text == "" {
		return r
	}
	// What follows the supervisor's word is read anew each time, so that it is never taken for the agent's.
	live, _, ending := strings.Cut("\n"+text, "\nending\n")
	covered := strings.LastIndexByte(text, '\n') + 1
	if ending {
		covered = len(live)
	}
	return report{progress: r.progress.Fold(text, traits), written: written, offset: start + int64(covered), ending: ending}
}

// writeProgress stores what is known of a run, and reports whether that was news.
func (f folder) writeProgress(current run, r report, located agent.Progress) (changed bool, err error) {
	// The state stays the report's own, since the agent's files may be a moment behind or ahead of that.
	progress := r.progress
	progress.Home = located.Home
	progress.Transcript = located.Transcript
	progress.Dir = located.Dir
	if located.Conversation != "" {
		progress.Conversation = located.Conversation
		progress.Aside = located.Aside
		progress.Used = located.Used
	}
	mark := savedProgress{
		Token: current.Token, Offset: r.offset, Written: r.written, Progress: progress,
		Spoke: r.progress.Spoke, Up: r.progress.Up, Turned: r.progress.Turned,
	}
	content, err := json.Marshal(mark)
	if present, _ := os.ReadFile(f.progressFile()); err != nil || bytes.Equal(present, content) {
		return false, err
	}
	return true, safefile.Write(f.progressFile(), content)
}

func (f folder) reportSize() int64 {
	info, err := os.Stat(f.reportFile())
	if err != nil {
		return 0
	}
	return info.Size()
}

// appendReport adds one of Muster's own lines to the report.
func (f folder) appendReport(line string) error {
	file, err := os.OpenFile(f.reportFile(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return safefile.Explain(err)
	}
	_, err = file.WriteString(line)
	return safefile.Explain(errors.Join(err, file.Close()))
}
