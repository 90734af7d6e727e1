package hosted

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// pasteSettle lets an agent take in a paste; an Enter hard on its heels counts as part of it.
const pasteSettle = 700 * time.Millisecond

// echoPatience is how long a busy agent may take to show a paste that it has read.
const echoPatience = 15 * time.Second

var shells = []string{"sh", "bash", "dash", "zsh", "fish", "ksh", "tcsh", "csh", "nu", "ash"}

var endsInMention = pattern.Lazy(`[@#]\S*$`)

var errNotEntered = errors.New("the text is typed but not entered")

// deliver types a message and enters it. typed says that an earlier try ended in errNotEntered.
func (s *Source) deliver(ctx context.Context, record store.Record, message source.Message, typed bool) error {
	if err := s.awaitPrompt(ctx, record); err != nil {
		return err
	}
	s.awaitLoaded(ctx, record)
	text := builder.Printable(strings.TrimRight(message.Text, "\r\n"))
	if record.Agent.Agent().Traits().CompletesMentions && endsInMention().MatchString(text) {
		text += " "
	}
	pane := s.freshFacts(record).run.Pane
	before, _ := s.tmux.Screen(ctx, pane, 0)
	if !typed || !showsEndOf(before, text) {
		if err := s.safeToType(ctx, record, message, ""); err != nil {
			return err
		}
		if err := s.tmux.Paste(ctx, pane, text); err != nil {
			return err
		}
		dropped, err := s.awaitEcho(ctx, record, pane, before, text)
		if err != nil {
			return fmt.Errorf("%w: %w", errNotEntered, err)
		}
		if dropped {
			return &dialogError{"its agent was busy, and did not take the text"}
		}
	}
	// A dialog may have opened meanwhile, and Enter would answer it.
	if err := s.safeToType(ctx, record, message, text); err != nil {
		return fmt.Errorf("%w: %s", errNotEntered, err.Error())
	}
	return s.enter(ctx, record, pane, text)
}

// enter presses Enter, and sees to it that the builder does not pass for idle afterwards.
func (s *Source) enter(ctx context.Context, record store.Record, pane, text string) error {
	if !record.Agent.Agent().Traits().Reports {
		return s.tmux.Press(ctx, pane, "Enter")
	}
	dir := s.folder(record.Key)
	if beginsTurn(text) {
		dir.noteSent()
	}
	known := s.freshFacts(record)
	if known.progress.Spoke && known.progress.MidTurn() {
		return s.tmux.Press(ctx, pane, "Enter")
	}
	// A message is the user's answer to a setback. It needs no disk, so these may fail.
	if known.setback() != (builder.Setback{}) {
		_ = dir.appendReport(agent.DismissedLine)
	}
	if isDue(record, text) {
		_ = dir.appendReport(agent.SentLine)
		return s.tmux.Press(ctx, pane, "Enter")
	}
	before := dir.reportSize()
	if err := s.tmux.Press(ctx, pane, "Enter"); err != nil || !beginsTurn(text) {
		return err
	}
	// A hook is quick, so it is waited for.
	for deadline := time.Now().Add(settleTime); dir.reportSize() == before && time.Now().Before(deadline); {
		time.Sleep(confirmTick / 10)
	}
	return nil
}

// showsEndOf tells text that still stands at the prompt from text that a dialog has swallowed.
func showsEndOf(screen, text string) bool {
	bottom := agent.LastLines(screen, 10)
	slices.Reverse(bottom)
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	text = squeeze(text)
	return strings.Contains(squeeze(strings.Join(bottom, "")), text[max(0, len(text)-12):])
}

// awaitEcho waits until a paste has been taken in. Only a known agent is sure to show it.
// Gemini CLI drops what is typed while it runs one of its own commands.
func (s *Source) awaitEcho(ctx context.Context, record store.Record, pane, before, text string) (dropped bool, err error) {
	ctx, over := slow.Wait(ctx, record.Agent.Name+" to take the text")
	defer over()
	for deadline := time.Now().Add(echoPatience); record.Agent.Agent().Traits().Reports; time.Sleep(confirmTick) {
		plain, err := s.tmux.Screen(ctx, pane, 0)
		if err != nil {
			return false, err
		}
		styled, err := s.screen(ctx, pane)
		if err != nil {
			return false, err
		}
		prompt, dialog := agent.ReadScreen(record.Agent.Agent(), styled)
		// A long text is shown as a placeholder, such as "[Pasted text #1]".
		shown := prompt.Draft != "" || showsEndOf(plain, text) || strings.Contains(plain, "[Pasted")
		if plain != before && (shown || dialog != "") {
			break
		}
		if time.Now().Before(deadline) {
			continue
		}
		// An agent that has not even read it is held up, and would take an Enter for a part of it.
		if !s.tmux.InputUnread(ctx, pane) {
			dropped = prompt.Open && !shown
			break
		}
	}
	time.Sleep(pasteSettle)
	return dropped, nil
}

// awaitPrompt waits for an agent that has only just started, which would drop what is typed.
func (s *Source) awaitPrompt(ctx context.Context, record store.Record) error {
	known := s.freshFacts(record)
	if !record.Agent.Agent().Traits().Reports || known.progress.Up {
		return nil
	}
	if time.Since(known.run.Started) > usualStart {
		// Its reports may be switched off. One that has drawn nothing is still starting, however long that has been.
		if screen, err := s.tmux.Screen(ctx, known.run.Pane, 0); err != nil || strings.TrimSpace(screen) != "" {
			return err
		}
	}
	_, err := s.confirm(ctx, record, false, nil)
	if errors.Is(err, errAtQuestion) {
		return &dialogError{err.Error()}
	}
	return err
}

// awaitLoaded waits for an agent that is up before it has drawn its prompt.
func (s *Source) awaitLoaded(ctx context.Context, record store.Record) {
	kind := record.Agent.Agent()
	if !kind.Traits().ReportsPartly {
		return
	}
	ctx, over := slow.Wait(ctx, record.Agent.Name+" to load its conversation")
	defer over()
	for current := s.freshFacts(record).run; time.Since(current.Started) < usualStart; time.Sleep(confirmTick) {
		screen, err := s.screen(ctx, current.Pane)
		alive, _ := current.Agent.Alive()
		if prompt, _ := agent.ReadScreen(kind, screen); err != nil || !alive || !prompt.Loading {
			return
		}
	}
}

// safeToType says why text must not go there now.
// typed is what has been typed already, and is neither a dialog nor a draft whatever it looks like.
func (s *Source) safeToType(ctx context.Context, record store.Record, message source.Message, typed string) error {
	known := s.freshFacts(record)
	if !slices.Contains(known.living, known.run.Agent) {
		return errors.New("its agent has ended")
	}
	if message.Force {
		return nil
	}
	if known.progress.Spoke && known.progress.Status() == builder.Waiting {
		return &dialogError{"it is waiting at a dialog, which the text would answer"}
	}
	if shell := shellInFront(known.run); shell != "" {
		return fmt.Errorf("a shell (%s) has its terminal, and would run the text as a command; add --force if that is meant", shell)
	}
	screen, err := s.screen(ctx, known.run.Pane)
	if err != nil {
		return err
	}
	switch prompt, dialog := agent.ReadScreen(record.Agent.Agent(), screen); {
	case dialog != "" && !echoes(dialog, typed):
		return &dialogError{fmt.Sprintf("its screen shows a question (%q), which the text would answer", dialog)}
	case prompt.Loading:
		return &dialogError{"it has not drawn its prompt yet"}
	case prompt.Draft != "" && typed == "":
		return &dialogError{"its prompt holds a draft, which the text would join"}
	}
	return nil
}

func (s *Source) screen(ctx context.Context, pane string) (agent.Screen, error) {
	captures, err := s.tmux.Capture(ctx, pane)
	shown := captures[pane]
	return agent.ParseScreen(shown.Styled, shown.CursorRow, shown.CursorShown), err
}

// beginsTurn is false for the agents' own commands.
func beginsTurn(text string) bool { return text != "" && !strings.ContainsAny(text[:1], "/!") }

// isDue reports whether a text begins a turn that the agent is slow to show, as those are that report through their title.
func isDue(record store.Record, text string) bool {
	return record.Agent.Agent().Traits().ReadTitle != nil && beginsTurn(text)
}

// echoes reports whether a line of the screen is part of what was typed, perhaps after a prompt sign.
func echoes(line, typed string) bool {
	line = strings.TrimLeft(line, "❯›> ")
	return typed != "" && (strings.Contains(builder.OneLine(typed), line) || strings.HasSuffix(line, builder.OneLine(typed)))
}

// shellInFront names the interactive shell that reads the pane, if one does.
// Unlike a shell script, it takes a process group of its own.
func shellInFront(current run) string {
	process, err := platform.Inspect(current.Agent.PID)
	if err != nil || process.Foreground == current.Supervisor.PID {
		return ""
	}
	if front, err := platform.Inspect(process.Foreground); err == nil && slices.Contains(shells, front.Name) {
		return front.Name
	}
	return ""
}
