package hosted

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/worktree"
	"github.com/muster-app/muster/platform"
)

// reportTail is how much of a report is read. Only its last lines decide.
const reportTail = 32 << 10

// facts is what a builder's files and the process table say of it.
type facts struct {
	run run
	// launched is false if no agent was ever started.
	launched bool
	living   []platform.Process
	// doubt is why it cannot be told whether the builder runs.
	doubt    error
	progress agent.Progress
	active   time.Time
	// lost is true if the conversation cannot be resumed.
	lost bool
}

func (s *Source) readFacts(record store.Record, files *agent.Files) facts {
	dir, kind := s.folder(record.Key), record.Agent.Agent()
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
		known.active = later(known.active, dir.lastOutput())
		return known
	}
	report, reported := agent.ReadTail(dir.reportFile(), reportTail)
	known.progress = known.progress.Fold(report, traits)
	known.progress = kind.Follow(files, record.Place(), known.run.forAgent(), known.progress)
	// A running agent's transcript is left alone: it is needed only to resume.
	written := time.Time{}
	if known.lost = known.progress.Conversation == ""; !known.lost && len(known.living) == 0 {
		written, err = kind.Transcript(files, record.Place(), known.progress.Conversation)
		known.lost = errors.Is(err, agent.ErrNoConversation)
	}
	// The report is also written at a shutdown, which is no activity of the builder's.
	if written.IsZero() && report != "" {
		written = reported
	}
	known.active = later(known.active, written)
	return known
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

// needsFresh reports whether a revive would lose a conversation.
func (f facts) needsFresh() bool { return f.lost && !f.progress.Blank() }

// unborn reports whether a spawn has not got as far as its agent, so that its worktree may be half made.
func (f facts) unborn(record store.Record) bool { return !f.launched && record.SpawnUnfinished() }

// Report implements source.Source. It asks tmux once, and only if some builder has a process.
func (s *Source) Report(ctx context.Context, query source.Query) source.Report {
	files := agent.NewFiles()
	defer files.Close()
	// Every process is checked before tmux is asked, so a missing pane cannot be one that is younger than the answer.
	var records []store.Record
	var known []facts
	for _, record := range query.State.Records {
		if record.Intent != store.Removed && query.Wants(record.Ref()) {
			records, known = append(records, record), append(known, s.readFacts(record, files))
		}
	}
	report := s.newLiveReport(ctx, query)
	for i, record := range records {
		b := describe(record, known[i])
		b.HeldMessages = len(s.folder(record.Key).mail())
		switch {
		case known[i].doubt != nil:
			b.Status, b.Problem = builder.Unknown, known[i].doubt.Error()
		case len(known[i].living) > 0:
			report.describe(&b, record, known[i])
		case known[i].unborn(record):
			if busy, _ := safefile.Held(source.BuilderLock(s.paths, record.Ref())); busy && query.Only == nil && !record.SpawnCut {
				continue // its spawn is under way
			}
			b.Status, b.Unborn, b.Problem = builder.Unknown, true, "its spawn was cut off before the agent started; clean it up and spawn it again"
		default:
			s.describeStopped(&b, record, known[i])
		}
		report.Builders = append(report.Builders, b)
	}
	return report.finish(ctx)
}

func describe(record store.Record, known facts) builder.Builder {
	b := builder.Builder{
		ID: record.ID, Machine: builder.LocalMachine, Workspace: record.Workspace, Architect: record.Architect,
		Source: Name, Agent: record.Agent.Name, Title: record.Title, Role: record.Role, Protocol: builder.NoProtocol,
		WorktreePath: record.Top, Branch: worktree.Branch(record.Top), ConversationID: known.progress.Conversation,
		IssueID: record.Issue, LastActivity: known.active, Handle: record.Key, Processes: known.living,
		Unread: known.progress.Unread, SharedFolder: record.Worktree == nil, NeedsVariable: record.NeedsNotice(),
	}
	if record.Worktree != nil {
		b.Origin = record.Worktree.Began(record.Created)
		b.Base = worktree.ShortRef(b.Origin.Ref)
	}
	if b.Branch == "" {
		b.WorktreeMissing = !safefile.Exists(record.Top)
		if record.Worktree != nil {
			b.Branch = record.Worktree.Branch
		}
	}
	if record.Worktree != nil && worktree.Unlinked(record.Top) {
		b.Unlinked = true
		b.Problem = "its repository " + record.Worktree.Repository + " was moved or cloned again; run `muster relink` where that is now"
	}
	if record.Issue != "" {
		b.IssueTitle = record.Title
	}
	return b
}

func (s *Source) describeStopped(b *builder.Builder, record store.Record, known facts) {
	b.Status, b.MidTurn, b.LastError = builder.Stopped, known.progress.MidTurn(), record.LastError
	switch ended := s.folder(record.Key).readExit(known.run); {
	case record.Intent == store.Stopped:
		b.Ending = builder.StoppedByUser
	case ended.outOfMemory:
		b.OutOfMemory = true
	case ended.quit:
		b.Ending = builder.Finished
	}
	if b.NeedsFresh = known.needsFresh(); b.NeedsFresh {
		b.Notice = noConversation(record, known.progress)
	}
}

func noConversation(record store.Record, progress agent.Progress) string {
	if progress.Conversation == "" {
		return "no conversation to resume: " + record.Agent.Name + " never said which one it was in"
	}
	return "no conversation to resume: " + record.Agent.Name + " has no transcript of " + progress.Conversation
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
