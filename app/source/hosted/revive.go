package hosted

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// Revive implements source.Source.
func (s *Source) Revive(ctx context.Context, b builder.Builder, options source.ReviveOptions) ([]string, error) {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return nil, err
	}
	known, _ := s.saveProgress(ctx, record) // the record is about to have it all
	// The next run starts a new report, so what this one says moves into the record.
	first := record.Conversation.Conversation
	record.Conversation = known.progress.BetweenRuns()
	record.Active = known.active
	record.Conversation.Setback = known.setback()
	record.Agent.Flags = agent.WithoutPrompt(record.Agent.Agent(), record.Agent.Flags, func(word string) bool {
		return slices.Contains(s.keeper.Openings(known.conversation(record), first), strings.TrimSpace(word))
	})
	record.SpawnCut = false // it has run, though a failed start forgets the run
	record.Intent = store.Running
	if b.Ending != "" {
		record.Intent = store.Stopped // a failed start must not make it recoverable
	}

	warnings, err := s.relaunchAsAtLogin(ctx, record, known, options)
	if err := s.callCourier(record.Key); err != nil {
		warnings = append(warnings, "its held messages wait: "+err.Error())
	}
	if err == nil {
		return warnings, nil
	}

	system.ForgetLoginEnv(ctx)
	if _, open := errors.AsType[*agent.OpenError](err); !open && !leftRunning(err) {
		// Back to how it was, so that it is offered exactly as before.
		if ctx.Err() == nil {
			record.LastError = err.Error()
		}
		_ = s.store.Put(context.WithoutCancel(ctx), record) // the cause reaches the user through the result too
	}
	return nil, err
}

// relaunchAsAtLogin starts the agent in the login shell's environment, and not at all without it. Its error holds no secret.
func (s *Source) relaunchAsAtLogin(ctx context.Context, record store.Record, known facts, options source.ReviveOptions) ([]string, error) {
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return nil, err
	}
	var warnings []string
	env, missing := record.Agent.Environment(record.Agent.Direnv.Load(ctx, login))
	if lacked := record.Agent.Direnv.Missing(env); len(lacked) > 0 {
		missing = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(lacked, name) })
		warnings = append(warnings, fmt.Sprintf("direnv no longer gives it %s; run `direnv allow` in %s, then stop and start it",
			strings.Join(lacked, ", "), record.Agent.Direnv.Dir))
	}
	if len(missing) > 0 {
		warnings = append(warnings, "secrets that it began with are not in your login shell: "+strings.Join(missing, ", "))
	}
	// As late as can be, since the user may have resumed it by hand while it waited its turn.
	if record.Agent.BuiltIn {
		conversation := known.conversation(record)
		conversation.Place.Dir = workingDir(record, known.progress)
		if err := agent.Alone(ctx, options.Census, record.Agent.Name, conversation.Place, conversation.ID,
			later(known.report.written, options.Left)); err != nil {
			return nil, err
		}
	}
	notes, err := s.relaunch(ctx, record, known, env, options)
	if err == nil {
		return append(warnings, notes...), nil
	}
	cause := errors.New(agent.SecretsOf(env).Redact(strings.Join(append([]string{err.Error()}, warnings...), "; ")))
	if leftRunning(err) {
		return nil, &leftRunningError{cause}
	}
	return nil, cause
}

// planLaunch says how a builder's agent starts again, or why it cannot.
func planLaunch(record store.Record, known facts, env platform.Environment, fresh bool) (launch agent.Launch, err error) {
	if known.needsFresh() && !fresh {
		return launch, fmt.Errorf("%s; to start it in a new conversation, choose Start Fresh or add --fresh",
			noConversation(record, known.progress))
	}
	dir := workingDir(record, known.progress)
	if !safefile.Exists(dir) {
		return launch, fmt.Errorf("its folder %s is gone, and a conversation resumes only where it began; make the folder again",
			record.Dir)
	}
	launch.Place = known.progress.At(agent.Place{Dir: dir, Workspace: record.Workspace, Env: env})
	launch.Resume = record.Agent.Agent().Traits().Converses && !known.lost
	launch.Conversation = known.progress.Conversation
	if known.lost {
		launch.Conversation = newConversation(record.Agent)
	}
	if launch.Program, err = agent.FillSecrets(record.Agent.Program, env); err == nil {
		launch.Flags, err = agent.FillSecrets(record.Agent.Flags, env)
	}
	return launch, err
}

func (s *Source) relaunch(
	ctx context.Context, record store.Record, known facts, env platform.Environment, options source.ReviveOptions,
) (notes []string, err error) {
	launch, err := planLaunch(record, known, env, options.Fresh)
	if err != nil {
		return nil, err
	}
	if launch.Resume {
		if notes, err = s.keeper.PutBack(ctx, known.conversation(record), launch); err != nil {
			return nil, err
		}
	}
	given, err := s.prepare(ctx, jobOf(record), launch)
	if err != nil {
		return nil, err
	}
	if known.lost {
		record.Conversation = agent.Progress{Conversation: launch.Conversation, Heard: true}
		notes = append(notes, "it had no conversation to resume, and is in a new one")
	}
	record.Intent = store.Running
	record.Asleep = false
	record.LastError = ""
	record.Revived = time.Now()
	// What a shape does not give away, the variables may.
	setback := &record.Conversation.Setback
	redact := agent.SecretsOf(env).Redactor()
	setback.Command, setback.Failure = redact(setback.Command), redact(setback.Failure)
	record.Needs = slices.DeleteFunc(slices.Clone(record.Needs), func(name string) bool { return env[name] != "" })
	if err := s.store.Put(ctx, record); err != nil {
		return nil, err
	}
	warnings, err := s.launch(ctx, jobOf(record), given)
	if err != nil {
		return nil, err
	}
	notes = append(notes, warnings...)
	note, err := s.confirm(ctx, record, launch.Resume, options.Up)
	// At a dialog it is back, and needs the user like any builder that waits.
	if errors.Is(err, errAtQuestion) {
		note, err = err.Error(), nil
	}
	if err != nil && !leftRunning(err) {
		s.disown(record)
	}
	if note != "" {
		notes = append(notes, note)
	}
	if err == nil && options.Continue != "" && launch.Resume && setback.Cut {
		waiting := builder.Builder{Handle: record.Key, HeldMessages: len(s.folder(record.Key).mail())}
		if _, err := s.Send(ctx, waiting, source.Message{Text: setback.Message(options.Continue)}); err != nil {
			notes = append(notes, "it was not told to continue: "+err.Error())
		}
	}
	return notes, err
}

// disown forgets what a failed run said, so that it can pass neither for a quit nor for a change of conversation.
func (s *Source) disown(record store.Record) {
	dir := s.folder(record.Key)
	_ = os.Remove(dir.runFile())
	_ = os.Remove(dir.progressFile())
	dir.clearExits("")
	_ = os.Truncate(dir.reportFile(), 0)
}
