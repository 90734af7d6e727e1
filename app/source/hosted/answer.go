package hosted

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform/slow"
)

// keyPatience is how long a busy agent may take to show that it has read a key.
const keyPatience = 15 * time.Second

var errKeyNotTaken = errors.New("its agent did not take the key; look at its terminal before you answer again")

// answering is one answer on its way to a dialog.
type answering struct {
	*Source
	record store.Record
	pane   string
	// name is that of the ask which the user was shown.
	name string
}

// Answer implements source.Answerer.
func (s *Source) Answer(ctx context.Context, b builder.Builder, key, text string) (held string, err error) {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return "", err
	}
	current, err := s.liveRun(b.ID, b.Handle)
	if err != nil {
		return "", err
	}
	ctx, over := slow.Wait(ctx, record.Agent.Name+" to take the answer")
	defer over()
	a := answering{Source: s, record: record, pane: current.Pane, name: b.Signs.Ask.Name}
	menu, err := a.look(ctx)
	if err != nil {
		return "", err
	}
	time.Sleep(menu.Deaf) // nothing says when it appeared
	if key == "" {
		return a.write(ctx, b, menu, text)
	}
	return "", a.choose(ctx, b, key)
}

// look returns the menu, or source.ErrNotAsked if that is no longer the question's.
// An agent draws its dialog anew at each key, and tmux may have read only a part of that, so one glance does not show it gone.
func (a answering) look(ctx context.Context) (agent.Menu, error) {
	deadline := time.Now().Add(settleTime)
	for {
		menu, err := a.glance(ctx)
		if !errors.Is(err, source.ErrNotAsked) || time.Now().After(deadline) {
			return menu, err
		}
		time.Sleep(lookAgain)
	}
}

// glance is look, for this moment alone.
func (a answering) glance(ctx context.Context) (agent.Menu, error) {
	files := agent.NewFiles()
	defer files.Close()
	known := a.readFacts(a.record, files)
	// The screen last, so that the least time passes before the key.
	screen, err := a.screen(ctx, a.pane)
	if err != nil {
		return agent.Menu{}, err
	}
	ask, menu := a.askOn(screen, a.record, known, files)
	if ask.Name == "" || ask.Name != a.name {
		return menu, source.ErrNotAsked
	}
	return menu, nil
}

// await looks until a condition holds.
func await(holds func() (bool, error)) error {
	for deadline := time.Now().Add(keyPatience); time.Now().Before(deadline); time.Sleep(lookAgain) {
		if done, err := holds(); done || err != nil {
			return err
		}
	}
	return errKeyNotTaken
}

// move presses the keys that lead somewhere until so many are left, each once the one before it has shown. It returns the rest.
func (a answering) move(ctx context.Context, keysIn func(agent.Menu) []string, leave int) (keys []string, err error) {
	var before []string
	err = await(func() (bool, error) {
		menu, err := a.look(ctx)
		keys = keysIn(menu)
		if err != nil || len(keys) <= leave {
			return true, err
		}
		if slices.Equal(keys, before) {
			return false, nil
		}
		before = keys
		return false, a.tmux.Press(ctx, a.pane, keys[0])
	})
	return keys, err
}

func (a answering) choose(ctx context.Context, b builder.Builder, key string) error {
	keys, err := a.move(ctx, func(menu agent.Menu) []string {
		if i := slices.IndexFunc(menu.Options, func(option agent.Option) bool { return option.Key == key }); i >= 0 {
			return menu.Options[i].Keys
		}
		return nil
	}, 1)
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		return source.ErrNotAsked
	}
	reported := a.folder(a.record.Key).reportSize()
	if err := a.tmux.Press(ctx, a.pane, keys[0]); err != nil {
		return err
	}
	if err := a.awaitGone(ctx, reported); err != nil {
		return err
	}
	// A refusal ends the turn, and the user who gave it has nothing new to read.
	if choice, _ := b.Signs.Ask.Whole.Choice(key); choice.Means == builder.Deny && a.comesToRest() {
		_ = a.MarkRead(ctx, b) // the answer needs no disk
	}
	return nil
}

// awaitGone waits until the question has. before is the report's size when that was answered.
func (a answering) awaitGone(ctx context.Context, before int64) error {
	ctx = context.WithoutCancel(ctx)
	// Whoever looks next must not find it waiting at nothing, and its report may be a moment behind its screen.
	var gone time.Time
	return await(func() (bool, error) {
		menu, err := a.glance(ctx)
		if err == nil {
			return false, nil
		}
		if gone.IsZero() {
			gone = time.Now()
		}
		moved := a.folder(a.record.Key).reportSize() != before || a.freshFacts(a.record).progress.Status() != builder.Waiting
		return menu.Found() || moved || time.Since(gone) > settleTime, nil
	})
}

// comesToRest reports whether the agent's turn ends within a moment.
func (a answering) comesToRest() bool {
	for deadline := time.Now().Add(settleTime); time.Now().Before(deadline); time.Sleep(lookAgain) {
		if !a.freshFacts(a.record).progress.MidTurn() {
			return true
		}
	}
	return false
}

// write types a text into the dialog's field. Where that has none, it refuses what is asked, and says the text instead.
func (a answering) write(ctx context.Context, b builder.Builder, menu agent.Menu, text string) (held string, err error) {
	if menu.Field == nil {
		deny, _ := b.Signs.Ask.Whole.Choice(builder.Deny)
		if err := a.choose(ctx, b, deny.Key); err != nil {
			return "", err
		}
		return a.Send(ctx, b, source.Message{Text: text})
	}
	_, err = a.move(ctx, func(menu agent.Menu) []string {
		if menu.Field == nil {
			return nil
		}
		return menu.Field.Keys
	}, 0)
	if err != nil {
		return "", err
	}
	return "", a.fillIn(ctx, builder.Printable(strings.TrimSpace(text)))
}

// fillIn pastes a text and enters it. The dialog then reads differently, so only the agent's silence shows it to be the same.
func (a answering) fillIn(ctx context.Context, text string) error {
	dir := a.folder(a.record.Key)
	reported := dir.reportSize()
	empty, _ := a.tmux.Screen(ctx, a.pane, 0) // a fault shows in the paste
	if err := a.tmux.Paste(ctx, a.pane, text); err != nil {
		return err
	}
	changedFrom := func(before string) func() (bool, error) {
		return func() (bool, error) {
			now, err := a.tmux.Screen(ctx, a.pane, 0)
			return now != before, err
		}
	}
	if err := await(changedFrom(empty)); err != nil {
		return err
	}
	time.Sleep(pasteSettle)
	filled, err := a.tmux.Screen(ctx, a.pane, 0)
	if err != nil {
		return err
	}
	if dir.reportSize() != reported || a.freshFacts(a.record).progress.Status() != builder.Waiting {
		return errors.New("the text is typed but not entered, since the question was answered meanwhile")
	}
	if err := a.tmux.Press(ctx, a.pane, "Enter"); err != nil {
		return err
	}
	if err := await(changedFrom(filled)); err != nil {
		return err
	}
	return a.awaitGone(ctx, reported)
}
