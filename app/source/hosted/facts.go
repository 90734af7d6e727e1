package hosted

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/platform"
)

// facts is what a builder's files and the process table say of it.
type facts struct {
	run run
	// launched is false if no agent was ever started.
	launched bool
	living   []platform.Process
	// doubt is why it cannot be told whether the builder runs.
	doubt error
	// report is what the agent has said, and progress that with what its own files add.
	report   report
	progress agent.Progress
	last     agent.LastTurn
	active   time.Time
	// lost is true if the conversation cannot be resumed.
	lost bool
}

func (s *Source) readFacts(record store.Record, files *agent.Files) facts {
	dir := s.folder(record.Key)
	kind := record.Agent.Agent()
	known := facts{progress: record.Conversation, active: later(record.Created, record.Active)}
	var err error
	known.run, err = dir.readRun()
	known.launched = !errors.Is(err, fs.ErrNotExist)
	if err == nil {
		known.living, known.doubt = known.run.living()
	} else if held, lockErr := safefile.Held(dir.lifeLock()); held || lockErr != nil {
		// Without the run's identity, only a free lock proves that it is over.
		known.doubt = fmt.Errorf("its supervisor may be running, but the record of its run cannot be read: %w", err)
	}

	traits := kind.Traits()
	if !traits.Reports {
		if len(known.living) == 0 {
			known.report = dir.readReport(record.Conversation, known.run, traits) // for the supervisor's word
		}
		known.active = later(known.active, dir.lastOutput())
		return known
	}
	known.report = dir.readReport(record.Conversation, known.run, traits)
	known.progress = kind.Follow(files, known.report.progress.At(record.Place()), known.run.forAgent(), known.report.progress)
	conversation := known.conversation(record)
	known.last = s.keeper.LastTurn(files, conversation)
	var written time.Time
	known.lost = conversation.ID == ""
	// A conversation with a last turn is somewhere, and a running agent's is needed only to resume.
	if !known.lost && known.last.At.IsZero() && len(known.living) == 0 {
		written, err = kind.Transcript(files, conversation.Place, conversation.ID)
		known.lost = errors.Is(err, agent.ErrNoConversation) && !s.keeper.Has(conversation)
	}
	known.active = later(known.active, known.lastActivity(written))
	return known
}

// lastActivity leaves out what a start or a shutdown writes, which is no activity of the builder's.
func (f facts) lastActivity(written time.Time) time.Time {
	switch {
	case len(f.living) > 0 && f.progress.Spoke && f.progress.MidTurn():
		return later(f.last.At, f.report.written)
	case f.progress.Setback.Cut && (f.last.Unfinished || f.last.Aborted):
		return f.progress.Setback.At
	case !f.last.At.IsZero():
		return f.last.At
	case !written.IsZero():
		return written
	case f.progress.Turned:
		return f.report.written
	}
	return time.Time{}
}

// freshFacts is readFacts for one builder.
func (s *Source) freshFacts(record store.Record) facts {
	files := agent.NewFiles()
	defer files.Close()
	return s.readFacts(record, files)
}

func (r run) forAgent() agent.Run {
	return agent.Run{Process: r.Agent, Started: r.Started, Conversation: r.Conversation}
}

func (f facts) conversation(record store.Record) keep.Conversation {
	return keep.Conversation{
		Key: record.Key, Agent: record.Agent.Agent(), Place: f.progress.At(record.Place()),
		ID: f.progress.Conversation, Blank: !f.progress.Used,
	}
}

// restarted reports whether the machine has restarted since the run began.
func (f facts) restarted() bool {
	boot, _ := platform.BootID() // without it, no process is known to have ended
	return f.launched && (f.run.Agent.Boot != boot || f.run.Started.Before(platform.LifeBegan()))
}

func (f facts) setback() builder.Setback {
	if len(f.living) > 0 {
		return agent.SetbackOf(f.progress, f.last, nil)
	}
	// With no run, as after a failed start, all that is known has been put in the record.
	reported := f.report.written
	if reported.IsZero() {
		reported = f.active
	}
	return agent.SetbackOf(f.progress, f.last, &agent.Ended{Reported: reported, Restart: f.restarted()})
}

// needsFresh reports whether a revive would lose a conversation.
func (f facts) needsFresh() bool { return f.lost && !f.progress.Blank() }

// unborn reports whether a spawn has not got as far as its agent, so that its worktree may be half made.
func (f facts) unborn(record store.Record) bool { return !f.launched && record.SpawnUnfinished() }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
