package hosted

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// Sleep implements source.Sleeper.
func (s *Source) Sleep(ctx context.Context, b builder.Builder) error {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return err
	}
	// Its name may be that of an agent which was built in only after it had been declared.
	if !record.Agent.BuiltIn {
		return errors.New("only a built-in agent can be woken in its conversation")
	}
	if err := s.couldWake(ctx, record); err != nil {
		return err
	}
	if !b.Status.Running() {
		record.Intent = store.Stopped
		record.Asleep = true
		return s.store.Put(ctx, record)
	}
	if err := s.keep(ctx, record); err != nil {
		return fmt.Errorf("its conversation could not be kept: %w", err)
	}
	if err := s.nothingToLose(ctx, record); err != nil {
		return err
	}
	record.Asleep = true
	_, err = s.halt(ctx, record)
	return err
}

// couldWake says what an agent has, from the terminal that it was spawned in, and would lack when it wakes.
func (s *Source) couldWake(ctx context.Context, record store.Record) error {
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return err
	}
	env, missing := record.Agent.Environment(record.Agent.Direnv.Load(ctx, login))
	if len(missing) > 0 {
		return fmt.Errorf("it would wake without %s, since Muster stores no secret; export that in your shell's start-up file",
			strings.Join(missing, ", "))
	}
	launch, err := planLaunch(record, s.freshFacts(record), env, false)
	if err == nil {
		_, err = platform.FindProgram(launch.Program[0], env["PATH"], launch.Dir)
	}
	return err
}

// nothingToLose says what the end of a running agent would lose.
func (s *Source) nothingToLose(ctx context.Context, record store.Record) error {
	files := agent.NewFiles()
	defer files.Close()
	known := s.readFacts(record, files)
	conversation := known.conversation(record)
	_, absent := conversation.Agent.Transcript(files, conversation.Place, conversation.ID)
	switch {
	case !known.progress.Up:
		return errors.New("it has not said which conversation it is in")
	case known.progress.Aside != "":
		return errors.New("it shows a side conversation")
	case absent != nil && !known.progress.Blank():
		return errors.New("its conversation has no transcript to wake in")
	case len(s.tmux.Clients(ctx, known.run.Pane)) > 0:
		return errors.New("a terminal is attached to it")
	}
	if tool := s.timerOf(files, record, known); tool != "" {
		return fmt.Errorf("it has set a timer with %s", tool)
	}
	if names := backgroundWork(ctx, s.mark(jobOf(record)), known.run); len(names) > 0 {
		return errors.New("it has work in the background: " + builder.FewOf(names))
	}
	// Last, so that as little as can be happens between this and its end.
	if err := s.safeToType(ctx, record, source.Message{}, ""); err != nil {
		reason, _, _ := strings.Cut(err.Error(), ", which the text")
		return errors.New(reason)
	}
	if s.freshFacts(record).progress.MidTurn() {
		return errors.New("it has just begun a turn")
	}
	return nil
}

// timerOf names the tool with which the running agent has asked to be called again.
func (s *Source) timerOf(files *agent.Files, record store.Record, known facts) string {
	const mostSteps = 5000
	timers := record.Agent.Agent().Traits().Timers
	if len(timers) == 0 {
		return ""
	}
	steps, _ := s.keeper.Steps(files, known.conversation(record), mostSteps)
	return agent.RunningTimer(timers, steps, known.run.Started, time.Now())
}

// backgroundWork names the commands that an agent has left running. Each of the agents gives a command a session of its own,
// whereas the servers that it starts for itself stay in the agent's, and come back with it.
func backgroundWork(ctx context.Context, mark string, current run) (names []string) {
	table, _ := system.Processes(ctx) // with none, its own word has been heard
	family := platform.Offspring(table, mark, current.Supervisor, current.Agent)
	var helpers []platform.Process
	for _, member := range family {
		if slices.ContainsFunc(member.Argv(), func(word string) bool { return strings.HasSuffix(word, "report"+agent.AfterTurn) }) {
			helpers = append(helpers, member.Process)
		}
	}
	own := platform.Family(table, helpers...)
	within := platform.Family(table, current.Agent)
	for _, member := range family {
		apart := member.Session != current.Supervisor.PID || !slices.Contains(within, member)
		if apart && member.Process != current.Supervisor && !slices.Contains(own, member) {
			names = append(names, member.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
