package hosted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// KeepRole is the first argument of the process that runs KeepTurn.
const KeepRole = "keep-turn"

// afterTurnScript returns what an agent's hooks, its plugin or tmux run when it comes to rest. It holds nobody up.
// It keeps the turn twice, since an agent may write its last line just after it has reported.
func (s *Source) afterTurnScript(env platform.Environment, self, key string) []byte {
	words := []string{"/usr/bin/env", "-i"}
	// The last two lead git to the user's own list of what to ignore.
	for _, name := range []string{"PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"} {
		if env[name] != "" {
			words = append(words, name+"="+env[name])
		}
	}
	command := platform.QuoteCommand(append(words, self, KeepRole, s.paths.ConfigDir, s.paths.Data, key))
	return fmt.Appendf(nil, "cd /\n(%[1]s; sleep 1; %[1]s) </dev/null >/dev/null 2>&1 &\n", command)
}

// KeepTurn is all that is done at the end of a turn, so that it needs no tray. It does not open the state's database.
func KeepTurn(ctx context.Context, configDir, data, key string) error {
	paths := config.Paths{ConfigDir: configDir, Data: data}
	s := New(paths, store.New(paths))
	record, err := s.store.CopyOf(key)
	if err != nil {
		return err
	}
	return s.keep(ctx, record)
}

// Keep implements source.Source. It also serves a builder in the trash.
func (s *Source) Keep(ctx context.Context, b builder.Builder) error {
	// As in KeepTurn, since opening the database costs more than all the rest.
	record, err := s.store.CopyOf(b.Handle)
	if err != nil {
		record, err = s.store.Get(ctx, b.Handle)
	}
	if err != nil {
		return err
	}
	return s.keep(ctx, record)
}

// Conversation implements source.Source. It also serves a builder in the trash.
func (s *Source) Conversation(ctx context.Context, b builder.Builder) (keep.Conversation, error) {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return keep.Conversation{}, err
	}
	return s.locatedFacts(ctx, record).conversation(record), nil
}

// keep makes a builder's place in its conversation, the conversation itself and its files safe from a power cut and from its agent.
func (s *Source) keep(ctx context.Context, record store.Record) error {
	known, err := s.saveProgress(ctx, record)
	// The files first, since the next turn may be about to begin.
	if ended := known.report.progress.Ended; ended > record.Conversation.Ended {
		moment := checkpoint.Moment{Cause: checkpoint.AfterTurn, Turn: fmt.Sprint(known.run.Token, "-", ended)}
		err = errors.Join(err, s.takeCheckpoint(ctx, record, known.progress, moment))
	}
	return errors.Join(err, s.keeper.Update(ctx, known.conversation(record)))
}

// takeCheckpoint records the worktree in which a builder works, if it has one of its own.
func (s *Source) takeCheckpoint(ctx context.Context, record store.Record, progress agent.Progress, moment checkpoint.Moment) error {
	moment.Top = cmp.Or(s.enteredWorktree(record, progress), record.Top)
	moment.Conversation = progress.Conversation
	if record.Worktree == nil || record.Intent == store.Removed || !safefile.Exists(moment.Top) {
		return nil
	}
	return checkpoint.Book{Paths: s.paths, Key: record.Key}.Take(ctx, moment)
}

func (s *Source) saveProgress(ctx context.Context, record store.Record) (facts, error) {
	if !record.Agent.Agent().Traits().Reports {
		return s.freshFacts(record), nil
	}
	unlock, err := safefile.Lock(ctx, s.paths.Lock("progress-"+record.Key))
	if err != nil {
		return s.locatedFacts(ctx, record), err
	}
	defer unlock()
	dir := s.folder(record.Key)
	known := s.locatedFacts(ctx, record)
	if known.run.Token == "" {
		return known, nil
	}
	changed, err := dir.writeProgress(known.run, known.report, known.progress)
	if line := s.unreported(ctx, known); line != "" {
		changed, err = true, errors.Join(err, dir.appendReport(line))
	}
	// The files of one that runs are watched.
	if changed && len(known.living) == 0 {
		s.store.TouchRecord(record.Key)
	}
	return known, err
}

// unreported returns the line for what has happened that no agent reports, or "".
func (s *Source) unreported(ctx context.Context, known facts) string {
	if !slices.Contains(known.living, known.run.Agent) || known.progress.State != builder.Idle || known.progress.Aside != "" {
		return ""
	}
	// Claude's hooks and its session file do not change at quite the same moment.
	if known.report.progress.MidTurn() && time.Since(known.report.written) > settleTime {
		return agent.RestsLine
	}
	if known.progress.Unread && s.tmux.Focused(slow.Briefly(ctx), known.run.Pane) {
		return agent.ReadLine
	}
	return ""
}

// locatedFacts is freshFacts after a search for where the agent has its files, and where it works.
func (s *Source) locatedFacts(ctx context.Context, record store.Record) facts {
	known := s.freshFacts(record)
	if !record.Agent.Agent().Traits().Reports {
		return known
	}
	family := func() []platform.ProcessInfo {
		table, _ := system.Processes(ctx) // with none, the record's folders stand
		return platform.Family(table, known.living...)
	}
	known.progress = agent.Locate(record.Agent.Agent(), record.Place(), known.run.forAgent(), known.report.progress, family)
	return known
}
