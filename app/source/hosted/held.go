package hosted

import (
	"context"
	"errors"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// keepStopped ends a held spawn: its worktree is whole, and no agent has started.
func (s *Source) keepStopped(ctx context.Context, record store.Record, spawn source.Spawn) error {
	if _, err := s.remember(ctx, &record, spawn); err != nil {
		return err
	}
	_ = platform.Flush(ctx, record.Top, record.Workspace) // Begin does it again, and says if it fails
	record.Intent = store.Stopped
	record.Conversation = agent.Progress{Heard: true}
	return s.store.Put(ctx, record)
}

// NeverStarted reports whether a builder is still as a held spawn left it.
func (s *Source) NeverStarted(ctx context.Context, key string) bool {
	record, err := s.store.Get(ctx, key)
	return err == nil && record.Active.IsZero() && !s.freshFacts(record).launched
}

// Begin starts a builder that was spawned held. The caller holds the builder's lock.
func (s *Source) Begin(ctx context.Context, key string, spawn source.Spawn) (warnings []string, err error) {
	record, err := s.store.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	before := record
	warnings, err = s.firstLaunch(ctx, &record, spawn)
	ctx = context.WithoutCancel(ctx)
	if err != nil && !leftRunning(err) {
		s.disown(record)
		return nil, errors.Join(err, s.store.Put(ctx, before))
	}
	record.Intent = store.Running
	return warnings, errors.Join(err, s.store.Put(ctx, record))
}

// AgentOf returns the agent that was chosen for a builder, with its command's secrets taken from env.
func (s *Source) AgentOf(ctx context.Context, key string, env platform.Environment) (agent.Spec, error) {
	record, err := s.store.Get(ctx, key)
	if err != nil {
		return record.Agent, err
	}
	return record.Agent.Filled(env)
}

// UndoHeldSpawn undoes a held spawn, with its worktree. The caller holds the builder's lock, and knows that the worktree has nothing new.
func (s *Source) UndoHeldSpawn(ctx context.Context, key string) error {
	record, err := s.store.Get(ctx, key)
	if err != nil {
		return err
	}
	return s.discard(ctx, record)
}
