package adopted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// Report implements source.Source. It adopts nobody: only a watcher can tell later how an agent ended.
func (s *Source) Report(ctx context.Context, query source.Query) (report source.Report) {
	if !query.Config.Adopt {
		return report
	}
	notes, faults := s.notes.All()
	report.Problems = faults
	files := agent.NewFiles()
	defer files.Close()
	running := sync.OnceValues(func() ([]sighting, error) {
		// The watcher notes each that it finds, which has this read again.
		if seen := s.sighted.Load(); seen != nil && query.Watched && query.Only == nil && !slices.ContainsFunc(*seen, hasEnded) {
			return *seen, nil
		}
		return sight(ctx, files, &agent.Census{Paths: s.paths}, nil)
	})
	for _, n := range slices.SortedFunc(maps.Values(notes), func(a, b note) int {
		return cmp.Or(a.Record.Created.Compare(b.Record.Created), cmp.Compare(a.Record.Key, b.Record.Key))
	}) {
		// A record with its key is a revive that was cut off before it could delete the note.
		hosted := slices.ContainsFunc(query.State.Records, func(record store.Record) bool { return record.Key == n.Record.Key })
		if n.Forgotten || hosted || !query.Wants(n.Record.Ref()) {
			continue
		}
		b, last, lost := s.describe(n, files)
		b.CountAgeFrom(query.Downtime.Forgive(b.LastActivity))
		switch alive, err := n.Process.Alive(); {
		case err != nil:
			b.Status, b.Problem = builder.Unknown, err.Error()
		case alive:
			progress := n.Record.Conversation
			progress.AtDialog = n.AtDialog
			describeLive(&b, &report, n.Process, progress, last)
			b.Moving = n.Moving
			b.Background = n.Background
			b.LastOutput = b.LastActivity
			b.Unread = b.Status == builder.Idle && b.LastActivity.After(n.Record.Created) && b.LastActivity.After(n.Read)
		case lost && !n.Record.Conversation.Used:
			continue // nothing was ever said to it
		default:
			describeEnded(&b, n, last, lost, query.State)
			if b.Ending == "" {
				describeResumed(&b, &report, n, last, running)
			}
		}
		if !b.Signs.Setback.At.After(n.Dismissed) {
			b.Signs.Setback = builder.Setback{}
		}
		report.Builders = append(report.Builders, b)
	}
	return report
}

func hasEnded(one sighting) bool {
	alive, _ := one.process.Alive()
	return !alive
}

func (s *Source) describe(n note, files *agent.Files) (b builder.Builder, last agent.LastTurn, lost bool) {
	record := n.Record
	b = builder.Builder{
		ID: record.ID, Machine: builder.LocalMachine, Workspace: record.Workspace, Architect: record.Architect, Source: Name,
		Agent: record.Agent.Name, Title: record.Title, Status: builder.Stopped, WorktreePath: record.Top, Branch: git.Branch(record.Top),
		ConversationID: record.Conversation.Conversation, Role: record.Role, Protocol: builder.NoProtocol, LastActivity: record.Created,
		WorktreeMissing: !safefile.Exists(record.Dir), Handle: record.Key, SharedFolder: true, InUsersTerminal: true,
	}
	if n.doubtful() {
		b.Conversations = n.Candidates
		b.MustChoose = true
	}
	if b.ConversationID == "" {
		return b, last, true
	}
	last = s.keeper.LastTurn(files, n.conversation())
	if !b.MustChoose {
		b.LastReply = last.LastReply()
	}
	written, err := record.Agent.Agent().Transcript(files, record.Place(), b.ConversationID)
	written = cmp.Or(last.At, written)
	if written.After(b.LastActivity) {
		b.LastActivity = written
	}
	return b, last, errors.Is(err, agent.ErrNoConversation) && !s.keeper.Has(n.conversation())
}

// describeLive adds to the report what would change the status.
func describeLive(b *builder.Builder, report *source.Report, process platform.Process, progress agent.Progress, last agent.LastTurn) {
	b.PID = process.PID
	b.Processes = []platform.Process{process}
	b.Elsewhere = inOwnTerminal
	b.RunsIn = terminalOf(process)
	observed, setback := agent.Observe(last, process.Started())
	b.Status = cmp.Or(progress.Status(), observed, builder.Idle)
	b.MidTurn = false
	b.Notice = ""
	b.NeedsFresh = false
	b.Signs = agent.SignsOf(progress, last, setback, b.LastActivity)
	// One that reports nothing shows only in its transcript. That of one at rest says how its turn went.
	if progress.State == "" || b.Status == builder.Idle {
		report.Files = append(report.Files, last.File)
	}
}

func describeEnded(b *builder.Builder, n note, last agent.LastTurn, lost bool, state store.State) {
	watched, _ := n.Watcher.Alive()
	if watched && !n.Lost {
		b.Processes = []platform.Process{n.Watcher}
	}
	if watched && !n.Lost || n.Record.Intent == store.Stopped {
		b.Ending = builder.StoppedByUser
	}
	b.Signs.Setback = n.setback(last)
	b.MidTurn = b.Signs.Setback.Cut
	// A conversation that has been given to another is no longer a choice.
	b.Conversations = slices.DeleteFunc(slices.Clone(b.Conversations), func(c builder.Conversation) bool {
		return slices.ContainsFunc(state.Records, func(record store.Record) bool { return record.Conversation.Conversation == c.ID })
	})
	switch {
	case b.MustChoose && len(b.Conversations) == 0:
		b.MustChoose = false
		b.ConversationID = ""
		b.Ending = builder.Finished
		b.Unsupported = "each conversation of its folder is another builder's now"
	case b.MustChoose && n.Shared:
		b.Notice = "its conversation is a guess, since another " + b.Agent + " worked in the same folder"
	case b.MustChoose:
		b.Notice = fmt.Sprintf("its conversation is a guess: one of %d in its folder", len(n.Candidates))
	case lost:
		b.NeedsFresh = true
		b.Notice = "no conversation to resume: " + b.Agent + " has no transcript of " + b.ConversationID
	case n.Record.Agent.Agent().Traits().HidesArguments:
		b.Notice = b.Agent + " hides its flags, so it comes back without any that you gave it, such as a limit on its tools"
	}
}

// describeResumed looks for the agent among those that run, so that one resumed by hand is not started twice.
func describeResumed(b *builder.Builder, report *source.Report, n note, last agent.LastTurn, running func() ([]sighting, error)) {
	seen, err := running()
	if err != nil {
		b.Status, b.Problem = builder.Unknown, err.Error()
	}
	for _, one := range seen {
		switch {
		case one.progress.Conversation == b.ConversationID && !b.MustChoose:
			b.Problem = ""
			describeLive(b, report, one.process, one.progress, last)
			return
		case b.MustChoose:
			b.Conversations = slices.DeleteFunc(b.Conversations, func(c builder.Conversation) bool {
				return c.ID == one.progress.Conversation
			})
		case one.progress.Conversation == "" && len(one.arguments.Unrepeatable) > 0 && one.beside(b.Agent, n.Record.Dir):
			b.Status = builder.Unknown
			b.Processes = append(b.Processes, one.process)
			b.Problem = fmt.Sprintf("the %s that runs in its folder (pid %d) may have resumed it", b.Agent, one.process.PID)
		}
	}
}
