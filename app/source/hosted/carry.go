package hosted

import (
	"context"
	"errors"
	"os"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// threadVariable names, for an agent, the file with what its builder was told at each handoff.
const threadVariable = "MUSTER_THREAD"

func (f folder) threadFile() string { return f.file("thread.md") }

// AddToThread implements source.Receiver.
func (s *Source) AddToThread(b builder.Builder, note source.Note) error {
	return s.addToThread(b.Handle, note.Brief)
}

func (s *Source) addToThread(key, text string) error {
	thread := s.folder(key).threadFile()
	earlier, _ := os.ReadFile(thread) // there may be none
	return safefile.Ensure(thread, append(earlier, text+"\n\n"...))
}

// Import gives a stopped builder a conversation from elsewhere, to resume in. Its earlier one stays with its agent.
func (s *Source) Import(ctx context.Context, b builder.Builder, turns []agent.Turn) error {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return err
	}
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return err
	}
	env, _ := record.Agent.Environment(login)
	if err := s.importTurns(ctx, &record, record.Agent.Program, env, turns); err != nil {
		return err
	}
	s.disown(record)
	return s.store.Put(ctx, record)
}

func (s *Source) importTurns(
	ctx context.Context, record *store.Record, program []string, env platform.Environment, turns []agent.Turn,
) error {
	carrier, carries := record.Agent.Agent().(agent.Carrier)
	if !carries {
		return errors.New(record.Agent.Name + " cannot take up a conversation")
	}
	launch := agent.Launch{
		Place:   agent.Place{Dir: record.Dir, Workspace: record.Workspace, Env: agent.WithoutCaller(env)},
		Program: program,
		Support: s.paths.Support(),
	}
	id, err := carrier.Import(ctx, launch, turns)
	if err == nil {
		record.Conversation = agent.Progress{Conversation: id, Used: true}
	}
	return err
}

// DiscardUnborn undoes a spawn that was cut off before its agent started, if that is what the key is. The caller holds the builder's lock.
func (s *Source) DiscardUnborn(ctx context.Context, key string) error {
	record, err := s.store.Get(ctx, key)
	if err != nil || record.Intent == store.Removed || !s.freshFacts(record).unborn(record) {
		return nil //nolint:nilerr // with no record there is nothing to undo
	}
	return s.discard(ctx, record)
}
