package hosted

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// folder is a builder's folder of small files. Each has one writer, and status
// is derived from them on reading, so nothing needs saving at shutdown.
type folder string

func (s *Source) folder(key string) folder {
	if strings.HasPrefix(key, devPrefix) { // no builder's key has a zero
		return folder(filepath.Join(s.paths.DevServers(), key))
	}
	return folder(s.paths.Builder(key))
}

func (f folder) file(name string) string { return filepath.Join(string(f), name) }

// runFile holds the latest run, written before its agent starts.
func (f folder) runFile() string { return f.file("run.json") }

// lifeLock is held by the supervisor for as long as it lives.
func (f folder) lifeLock() string { return f.file("life.lock") }

// reportFile is where the agent's hooks and titles go.
func (f folder) reportFile() string { return f.file("report") }

// askedFile has the calls that the agent has asked about in this turn.
func (f folder) askedFile() string { return f.reportFile() + agent.Asked }

// outputFile's time is that of the agent's last known output.
func (f folder) outputFile() string { return f.file("output") }

// printedFile is written by tmux when a silent pane prints again.
func (f folder) printedFile() string { return f.file("printed") }

// exitFile is empty while a run lasts. Then the supervisor writes its agent's
// exit status there, or "quit".
func (f folder) exitFile(token string) string { return f.file("exit-" + token) }

// resultFile is where systemd says why a run's scope failed. Its name has it cleared with the exit file.
func (f folder) resultFile(token string) string { return f.exitFile(token) + ".scope" }

// run is one life of a builder's agent.
type run struct {
	Token      string           `json:"token"`
	Supervisor platform.Process `json:"supervisor"`
	Agent      platform.Process `json:"agent"`
	Pane       string           `json:"pane"`
	Started    time.Time        `json:"started"`
	// Conversation is the id that the agent was started with.
	Conversation string `json:"conversation,omitempty"`
}

func (f folder) readRun() (run, error) { return safefile.ReadJSON[run](f.runFile()) }

// living returns those of the run's two processes that are alive.
func (r run) living() ([]platform.Process, error) {
	var living []platform.Process
	for _, process := range []platform.Process{r.Supervisor, r.Agent} {
		alive, err := process.Alive()
		if err != nil {
			return nil, err
		}
		if alive {
			living = append(living, process)
		}
	}
	return living, nil
}

// exit is how a run ended, as far as the supervisor lived to say.
type exit struct {
	quit   bool
	status int
	known  bool
	// outOfMemory is systemd's word, which the supervisor need not have lived to see.
	outOfMemory bool
}

func (f folder) readExit(r run) exit {
	content, _ := os.ReadFile(f.exitFile(r.Token))
	text := strings.TrimSpace(string(content))
	status, err := strconv.Atoi(text)
	result, _ := os.ReadFile(f.resultFile(r.Token))
	return exit{
		quit:        text == "quit",
		status:      status,
		known:       err == nil || text == "quit",
		outOfMemory: platform.RanOutOfMemory(string(result)),
	}
}

// clearExits removes what earlier runs left.
func (f folder) clearExits(except string) {
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "exit-") && entry.Name() != "exit-"+except {
			_ = os.Remove(f.file(entry.Name()))
		}
	}
}

func (f folder) lastOutput() time.Time {
	info, err := os.Stat(f.outputFile())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// noteOutput keeps the time of a command's last output, which tmux would take with it in a power cut.
func (f folder) noteOutput(at time.Time) {
	if at.Sub(f.lastOutput()) > time.Minute && os.WriteFile(f.outputFile(), nil, 0o600) == nil {
		_ = os.Chtimes(f.outputFile(), at, at)
	}
}
