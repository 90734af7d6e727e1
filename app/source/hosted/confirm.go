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
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

const (
	// usualStart is how long an agent that shows a screen and reports nothing is taken to be starting still.
	usualStart  = 2 * time.Minute
	confirmTick = 100 * time.Millisecond
	// settleTime is how long an agent must stay up, or stay at a dialog, to be believed.
	settleTime = time.Second
	// An agent that says nothing is taken to have finished starting once it has
	// used under quietCPU for quietTime. Users can switch titles and hooks off.
	quietTime = 8 * time.Second
	quietCPU  = quietTime / 10
)

var errAtQuestion = errors.New("waits at a question")

// confirm waits until a launched agent is up in the record's conversation, for as long as the agent lives.
// up, if set, is told as soon as the agent says so.
func (s *Source) confirm(ctx context.Context, record store.Record, resumed bool, up func()) (note string, err error) {
	ctx, over := slow.Wait(ctx, record.Agent.Name+" to start")
	defer over()
	began := time.Now()
	watch := startWatch{upSince: time.Now(), nextLook: time.Now().Add(settleTime), quiet: quietWatch{since: time.Now()}}
	for wanted := record.Conversation.Conversation; ; {
		known := s.freshFacts(record)
		switch {
		case known.doubt != nil:
			return "", &leftRunningError{known.doubt}
		case !slices.Contains(known.living, known.run.Agent):
			return s.explainExit(ctx, jobOf(record), known.run)
		case resumed && known.progress.Up && known.progress.Conversation != wanted:
			if err := s.end(ctx, jobOf(record), known.run); err != nil {
				return "", &leftRunningError{err}
			}
			return "", fmt.Errorf("%s opened the conversation %s instead of %s, so it was stopped again",
				record.Agent.Name, known.progress.Conversation, wanted)
		case known.progress.Up && up != nil:
			up()
			up = nil
		}
		pause := confirmTick
		if up != nil {
			// Others wait for that, so it is seen within a small part of the agent's own time.
			pause = min(confirmTick, max(confirmTick/10, time.Since(began)/50))
		}
		screen := func() agent.Screen {
			shown, _ := s.screen(ctx, known.run.Pane) // without the screen, the agent's own word decides
			return shown
		}
		if done, note, err := watch.judge(ctx, record.Agent, known, screen); done {
			return note, err
		}
		select {
		case <-ctx.Done():
			return "", &leftRunningError{
				fmt.Errorf("the wait was cancelled, and %s is still starting; open its terminal to check", record.Agent.Name),
			}
		case <-time.After(pause):
		}
	}
}

// startWatch follows a living agent through its start.
type startWatch struct {
	upSince, nextLook time.Time
	// dialog is what the last look at the screen found.
	dialog string
	quiet  quietWatch
}

func (w *startWatch) judge(
	ctx context.Context, spec agent.Spec, known facts, screen func() agent.Screen,
) (done bool, note string, err error) {
	reports := spec.Agent().Traits().Reports
	if reports && !known.progress.Up {
		w.upSince = time.Now()
	}
	settled := time.Since(w.upSince) >= settleTime
	if !reports {
		return settled, "", nil
	}
	if firstSettled := settled && w.dialog == ""; !firstSettled && time.Now().Before(w.nextLook) {
		return false, "", nil
	}
	earlier := w.dialog
	shown := screen()
	_, w.dialog = agent.ReadScreen(spec.Agent(), shown)
	w.nextLook = time.Now().Add(settleTime)
	switch {
	case w.dialog != "" && earlier != "":
		return true, "", &leftRunningError{
			fmt.Errorf("%s is running, but %w (%q); open its terminal and answer it", spec.Name, errAtQuestion, w.dialog),
		}
	case w.dialog != "":
		return false, "", nil
	case settled:
		return true, "", nil
	}
	// One that has drawn nothing yet is still starting, however quietly.
	return strings.TrimSpace(shown.Text()) != "" && w.quiet.longEnough(ctx, known.run), spec.Name +
		" is running, but has not confirmed its conversation; open its terminal to check", nil
}

// quietWatch tells an agent that has come to rest from one that is slow to start.
type quietWatch struct {
	since time.Time
	used  time.Duration
}

func (q *quietWatch) longEnough(ctx context.Context, current run) bool {
	// Most are up by then, and the table is long where hundreds start.
	if time.Since(current.Started) < quietTime/2 {
		return false
	}
	table, _ := system.Processes(ctx)
	var used time.Duration
	for _, process := range platform.Family(table, current.Supervisor) {
		used += process.CPU
	}
	if (used - q.used).Abs() > quietCPU {
		*q = quietWatch{since: time.Now(), used: used}
	}
	return time.Since(q.since) >= quietTime
}

// explainExit says why an agent ended as soon as it had started.
func (s *Source) explainExit(ctx context.Context, j job, current run) (note string, err error) {
	// After a clean exit, the pane closes with the supervisor.
	screen, _ := s.tmux.Screen(ctx, current.Pane, causeWithin)
	_ = current.Supervisor.WaitExit(ctx)
	if last, err := s.tmux.Screen(ctx, current.Pane, causeWithin); err == nil {
		screen = last
	}
	_ = s.tmux.CloseDead(ctx, j.key)
	ended := s.folder(j.key).readExit(current)
	if ended.quit && !j.agent.Agent().Traits().Converses {
		return "its command ran and has already finished", nil
	}
	cause := j.agent.Name + " ended as soon as it had started"
	if ended.outOfMemory {
		cause += ", for lack of memory"
	} else if ended.known {
		cause += fmt.Sprintf(", with status %d", ended.status)
	}
	if said := j.lastWords(screen); said != "" {
		cause += ": " + said
	}
	return "", errors.New(cause)
}
