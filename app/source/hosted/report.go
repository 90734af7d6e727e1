package hosted

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/tool/git"
)

// Report implements source.Source. It asks tmux once, and only if some builder has a process.
func (s *Source) Report(ctx context.Context, query source.Query) source.Report {
	files := agent.NewFiles()
	defer files.Close()
	// Every process is checked before tmux is asked, so a missing pane cannot be one that is younger than the answer.
	var records []store.Record
	var panes []string
	known := map[string]facts{}
	for _, record := range query.State.Records {
		if record.Intent == store.Removed || !query.Wants(record.Ref()) {
			continue
		}
		records = append(records, record)
		if _, kept := query.Kept[record.Key]; kept {
			continue
		}
		read := s.readFacts(record, files)
		known[record.Key] = read
		if len(read.living) > 0 {
			panes = append(panes, read.run.Pane)
		}
	}
	report := s.newLiveReport(ctx, query, files, panes)
	report.Builders = make([]builder.Builder, 0, len(records))
	for _, record := range records {
		if b, kept := query.Kept[record.Key]; kept {
			report.Builders = append(report.Builders, b)
		} else {
			report.add(record, known[record.Key])
		}
	}
	return report.finish(ctx)
}

// add puts a builder into the report, with what would outdate its row kept as its own.
func (r *liveReport) add(record store.Record, known facts) {
	s := r.source
	r.Files = nil
	r.Deadline = time.Time{}
	b := s.describe(record, known)
	b.CountAgeFrom(r.query.Downtime.Forgive(later(b.LastActivity, record.Revived)))
	b.HeldMessages = len(s.folder(record.Key).mail())
	switch {
	case known.doubt != nil:
		b.Status, b.Problem = builder.Unknown, known.doubt.Error()
	case len(known.living) > 0:
		r.describe(&b, record, known)
	case known.unborn(record):
		if busy, _ := safefile.Held(source.BuilderLock(s.paths, record.Ref())); busy && r.query.Only == nil && !record.SpawnCut {
			return // its spawn is under way
		}
		b.Status = builder.Unknown
		b.Unborn = true
		b.Problem = "its spawn was cut off before the agent started; " +
			"clean it up and spawn it again"
	default:
		s.describeStopped(&b, record, known)
	}
	// Only for a window: git's folder is busy, and so may be the one that the worktree is in.
	if r.query.Viewed {
		r.Files = append(append(r.Files, b.WorktreePath), git.HeadFiles(b.WorktreePath)...)
	}
	r.Own[record.Key] = watch.Triggers{Files: r.Files, Processes: b.Processes, Deadline: r.Deadline}
	r.Builders = append(r.Builders, b)
}

func (s *Source) describe(record store.Record, known facts) builder.Builder {
	top := cmp.Or(s.enteredWorktree(record, known.progress), record.Top)
	b := builder.Builder{
		ID: record.ID, Machine: builder.LocalMachine, Workspace: record.Workspace, Architect: record.Architect,
		Source: Name, Agent: record.Agent.Name, Title: record.Title, Role: record.Role, Protocol: builder.NoProtocol,
		WorktreePath: top, Branch: git.Branch(top), ConversationID: known.progress.Conversation,
		Group: record.Group, IssueID: record.Issue, LastActivity: known.active, Handle: record.Key, Processes: known.living,
		Director: record.Director,
		Unread:   known.progress.Unread, SharedFolder: record.Worktree == nil, NeedsVariable: record.NeedsNotice(),
		LastReply: known.last.LastReply(), Signs: agent.SignsOf(known.progress, known.last, known.setback(), known.report.written),
	}
	if top != record.Top {
		b.OwnPath = record.Top
	}
	if record.Worktree != nil {
		b.Origin = record.Worktree.Began(record.Created)
		b.Base = git.ShortRef(b.Origin.Ref)
	}
	if b.Branch == "" && top == record.Top {
		b.WorktreeMissing = !safefile.Exists(record.Top)
		b.Rebuildable = b.WorktreeMissing && checkpoint.Book{Paths: s.paths, Key: record.Key}.Exists()
		if record.Worktree != nil {
			b.Branch = record.Worktree.Branch
		}
	}
	if record.Worktree != nil && git.Unlinked(record.Top) {
		b.Unlinked = true
		b.Problem = "its repository " + record.Worktree.Repository + " was moved or cloned again; run `muster relink` where that is now"
	}
	if record.Issue != "" {
		b.IssueTitle = record.Title
	}
	return b
}

func (s *Source) describeStopped(b *builder.Builder, record store.Record, known facts) {
	known.living = nil
	b.Signs.Setback = known.setback()
	b.Status = builder.Stopped
	b.MidTurn = b.Signs.Setback.Cut
	b.LastError = record.LastError
	switch ended := s.folder(record.Key).readExit(known.run); {
	case record.Intent == store.Stopped && record.Asleep:
		b.Ending = builder.Sleeping
		b.Asleep = true
	case record.Intent == store.Stopped:
		b.Ending = builder.StoppedByUser
	case ended.outOfMemory:
		b.OutOfMemory = true
		b.Signs.Crash = "It ran out of memory, and the system ended it."
	case ended.quit:
		b.Ending = builder.Finished
	case ended.status != 0 && !known.report.ending && !known.restarted():
		b.Signs.Crash = fmt.Sprintf("It ended with status %d.", ended.status)
	}
	if known.report.progress.Dismissed {
		b.Signs.Crash = ""
	}
	b.NeedsFresh = known.needsFresh()
	if b.NeedsFresh {
		b.Notice = noConversation(record, known.progress)
	}
}

func noConversation(record store.Record, progress agent.Progress) string {
	if progress.Conversation == "" {
		return "no conversation to resume: " + record.Agent.Name + " never said which one it was in"
	}
	return "no conversation to resume: " + record.Agent.Name + " has no transcript of " + progress.Conversation
}
