package hosted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// Spawn makes a builder and returns once its command runs. If it fails, it
// leaves nothing behind. The caller holds the builder's lock.
func (s *Source) Spawn(ctx context.Context, spawn source.Spawn) (warnings []string, err error) {
	record := spawn.Record
	program, err := platform.FindProgram(spawn.Agent.Program[0], spawn.Env["PATH"], record.Dir)
	if err != nil {
		return nil, err
	}
	if err := s.tmux.CheckInstalled(ctx); err != nil {
		return nil, err
	}
	record.Key = cmp.Or(record.Key, store.NewKey())
	record.Intent = store.Creating
	record.Created = time.Now()
	if _, err := s.remember(ctx, &record, spawn); err != nil {
		return nil, err
	}
	if spawn.Worktree != nil {
		if warnings, err = s.createWorktree(ctx, &record, *spawn.Worktree); err != nil {
			return nil, err
		}
		if spawn.Prepare != nil {
			more, err := spawn.Prepare(ctx, record.Top)
			warnings = append(warnings, more...)
			if err != nil {
				return nil, errors.Join(err, s.discard(context.WithoutCancel(ctx), record))
			}
		}
		// A script beside the user that git does not track is not in the new worktree.
		if _, err := platform.FindProgram(spawn.Agent.Program[0], spawn.Env["PATH"], record.Dir); err != nil {
			spawn.Agent.Program = slices.Concat([]string{program}, spawn.Agent.Program[1:])
		}
	}
	if spawn.Held {
		if err := s.keepStopped(ctx, record, spawn); err != nil {
			return nil, errors.Join(err, s.discard(context.WithoutCancel(ctx), record))
		}
		return warnings, nil
	}
	more, err := s.firstLaunch(ctx, &record, spawn)
	if err != nil && !leftRunning(err) {
		return nil, errors.Join(err, s.discard(context.WithoutCancel(ctx), record))
	}
	warnings = append(warnings, more...)
	// The agent runs, and a record left at "creating" reads as running once it has a run.
	record.Intent = store.Running
	if putErr := s.store.Put(context.WithoutCancel(ctx), record); putErr != nil {
		warnings = append(warnings, putErr.Error())
	}
	return warnings, err
}

// createWorktree records the builder, makes its worktree and moves the record there.
func (s *Source) createWorktree(ctx context.Context, record *store.Record, wish git.Wish) (warnings []string, err error) {
	// git stumbles over a sibling worktree that is half made.
	unlock, err := safefile.Lock(ctx, source.RepositoryLock(s.paths, wish.From.Repository))
	if err != nil {
		return nil, err
	}
	defer unlock()
	state, err := s.store.Read(ctx)
	if err != nil {
		return nil, err
	}
	repository := wish.From.Repository
	for _, other := range state.Records {
		if other.Worktree != nil && other.Worktree.Repository == repository {
			_ = forgetHalfMade(other) // if it stays, git names it
		}
	}
	name := cmp.Or(builder.Slug(filepath.Base(repository)), "repository") + "-" + config.ShortHash(repository)
	// A builder in the trash keeps its place, to be restored to.
	wish.ID, wish.Path = record.ID, builder.FreeName(filepath.Join(s.paths.Worktrees(), name, record.ID), func(path string) bool {
		return safefile.Exists(path) || slices.ContainsFunc(state.Records, func(other store.Record) bool { return other.Top == path })
	})
	plan, err := git.Plan(ctx, wish)
	if err != nil {
		return nil, err
	}
	subfolder, err := filepath.Rel(record.Top, record.Dir)
	if err != nil {
		return nil, err
	}
	record.Worktree = &plan
	record.Top = plan.Path
	record.Dir = plan.Path
	if err = s.store.Put(ctx, *record); err == nil {
		warnings, err = plan.Create(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.erase(context.WithoutCancel(ctx), *record))
	}
	if top, err := filepath.EvalSymlinks(plan.Path); err == nil {
		plan.Path = top
		record.Top = top
		record.Dir = top
	}
	if !safefile.Exists(filepath.Join(record.Top, subfolder)) {
		return append(warnings, fmt.Sprintf("%s is not in the new worktree, so the agent starts at its top", subfolder)), nil
	}
	record.Dir = filepath.Join(record.Top, subfolder)
	return warnings, nil
}

// forgetHalfMade mends the repository of a spawn that was cut off.
func forgetHalfMade(record store.Record) error {
	if record.Worktree == nil || !record.SpawnUnfinished() {
		return nil
	}
	return git.ForgetHalfMade(record.Worktree.Repository, record.Top)
}

func (s *Source) firstLaunch(ctx context.Context, record *store.Record, spawn source.Spawn) (warnings []string, err error) {
	arguments := spawn.Arguments
	secrets, err := s.remember(ctx, record, spawn)
	if err != nil {
		return nil, err
	}
	warnings = unmetNeeds(ctx, record.Agent, secrets)
	record.Conversation = agent.Progress{Conversation: arguments.Conversation, Used: arguments.Prompt != "" || arguments.Resume}
	record.Conversation.Due = isDue(*record, arguments.Prompt)
	if arguments.Conversation == "" {
		record.Conversation.Conversation = newConversation(record.Agent)
	}
	if spawn.Thread != "" {
		err = s.addToThread(record.Key, spawn.Thread)
	}
	// A resume takes no prompt, so that waits as a message.
	later := ""
	if len(spawn.Turns) > 0 && err == nil {
		err = s.importTurns(ctx, record, spawn.Agent.Program, spawn.Env, spawn.Turns)
		arguments.Resume, arguments.Prompt, later = true, "", arguments.Prompt
	}
	if err != nil {
		return nil, err
	}
	launch := agent.Launch{
		Place:   agent.Place{Dir: record.Dir, Workspace: record.Workspace, Env: agent.WithoutCaller(spawn.Env)},
		Program: spawn.Agent.Program, Flags: slices.Concat(arguments.OpeningFlags, spawn.Agent.Flags),
		Conversation: record.Conversation.Conversation, Resume: arguments.Resume, Prompt: arguments.Prompt,
	}
	if launch.Resume && strings.TrimSpace(launch.Prompt) != "" {
		return nil, errors.New("a resumed conversation takes no opening prompt; spawn it without one, then use `muster send`")
	}
	given, err := s.prepare(ctx, jobOf(*record), launch)
	if err != nil {
		return nil, err
	}
	// Beside the wait for the disk, so that it holds the agent up no longer.
	first := make(chan error, 1)
	go func(record store.Record) {
		first <- s.takeCheckpoint(ctx, record, record.Conversation, checkpoint.Moment{Cause: checkpoint.AtSpawn})
	}(*record)
	// After a power cut, a builder that has run is taken to have a whole worktree.
	if err := errors.Join(platform.Flush(ctx, record.Top, record.Workspace), <-first); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		warnings = append(warnings, err.Error())
	}
	if err := s.store.Put(ctx, *record); err != nil {
		return nil, err
	}
	if beginsTurn(launch.Prompt) {
		s.folder(record.Key).noteSent()
	}
	more, err := s.launch(ctx, jobOf(*record), given)
	warnings = append(warnings, more...)
	if err != nil || later == "" {
		return warnings, err
	}
	if err := s.hold(record.Key, later); err != nil {
		return warnings, &leftRunningError{err}
	}
	return warnings, nil
}

// newConversation returns an id for an agent that takes one, else "".
func newConversation(spec agent.Spec) string {
	if spec.Agent().Traits().TakesID {
		return uuid.NewString()
	}
	return ""
}

// discard undoes a spawn whose agent never ran.
func (s *Source) discard(ctx context.Context, record store.Record) error {
	_ = s.tmux.Close(ctx, record.Key) // there is a session only if the launch got that far
	s.disown(record)                  // if this is cut off too, what is left of the worktree must not pass for a builder's
	if record.Worktree != nil {
		unlock, err := safefile.Lock(ctx, source.RepositoryLock(s.paths, record.Worktree.Repository))
		if err != nil {
			return err
		}
		defer unlock()
	}
	return s.erase(ctx, record)
}

// erase is discard for a caller that holds the repository's lock.
func (s *Source) erase(ctx context.Context, record store.Record) error {
	if record.Worktree != nil {
		if err := record.Worktree.Discard(ctx); err != nil {
			return fmt.Errorf("could not remove the unused worktree: %w", err)
		}
	}
	// Where the record could not be written, it cannot be deleted either, and need not be.
	if err := s.store.Delete(ctx, record.Entry); err != nil {
		if _, absent := s.store.Get(ctx, record.Key); absent == nil {
			return err
		}
	}
	return nil
}
