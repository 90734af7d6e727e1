// Package adopted is the source for agents that the user started by hand, in
// any terminal. While Muster watches, it notes them; a revive makes one Muster's own.
package adopted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/platform"
)

// Name is the source's name in a snapshot.
const Name = "adopted"

const inOwnTerminal = "it runs in the terminal that you started it in"

// Source knows the agents that were started by hand.
type Source struct {
	paths  config.Paths
	store  *store.Store
	notes  store.Notes[note]
	hosted *hosted.Source
	keeper keep.Keeper
	// sighted is what this process's watcher saw last, if it has one.
	sighted atomic.Pointer[[]sighting]
}

// note is what is stored of an adopted agent.
type note struct {
	// Record is the builder as it will be once Muster hosts it.
	Record  store.Record     `json:"record"`
	Process platform.Process `json:"process"`
	// Watcher is the Muster that last saw it run. While that one lives, an ending is not yet a stop against the user's will.
	Watcher platform.Process `json:"watcher"`
	// Candidates are the conversations that it may be in, if more than the record's one.
	Candidates []builder.Conversation `json:"candidates,omitempty"`
	// Shared is true once another agent of its kind has run in its folder, so that the newest conversation proves nothing.
	Shared bool `json:"shared,omitempty"`
	// Guessed is true where nothing ties the conversation to the process but its folder and its time.
	Guessed bool `json:"guessed,omitempty"`
	// Forgotten keeps a cleaned-up agent that still runs from being adopted again.
	Forgotten bool `json:"forgotten,omitempty"`
	// Read is when the user last saw its finished turn.
	Read time.Time `json:"read,omitzero"`
	// Dismissed is when they last said that they know of a failed or interrupted one.
	Dismissed time.Time `json:"dismissed,omitzero"`
	// AtDialog is true while it says that it shows a dialog, and Background while a command of a finished turn runs on.
	AtDialog   bool `json:"atDialog,omitempty"`
	Background bool `json:"background,omitempty"`
	// Moving is true while it is to move into Muster at the end of its turn, and Renamed once the user has given it its title.
	Moving  bool `json:"moving,omitempty"`
	Renamed bool `json:"renamed,omitempty"`
	// Ended is when a watcher saw it end. Lost is true if that was no quit: it was in mid-turn, or others ended with it.
	Ended time.Time `json:"ended,omitzero"`
	Lost  bool      `json:"lost,omitempty"`
}

// doubtful reports whether the agent could as well be in another conversation.
func (n note) doubtful() bool { return n.Guessed && (n.Shared || len(n.Candidates) > 1) }

func (n note) conversation() keep.Conversation {
	return keep.Conversation{
		Key: n.Record.Key, Agent: n.Record.Agent.Agent(), Place: n.Record.Place(),
		ID: n.Record.Conversation.Conversation, Blank: !n.Record.Conversation.Used,
	}
}

// setback says how the last turn of an agent that has ended went wrong. Its own word counts for more than its transcript's.
func (n note) setback(last agent.LastTurn) builder.Setback {
	progress := n.Record.Conversation
	boot, _ := platform.BootID() // without it, no process is known to have ended
	ended := &agent.Ended{Restart: n.Process.Boot != boot && n.Ended.IsZero()}
	if progress.State != "" {
		ended.Reported = cmp.Or(last.At, n.Record.Created)
	} else if n.Lost && last.Aborted {
		progress.State = builder.Working
	}
	return agent.SetbackOf(progress, last, ended)
}

// forget drops an agent, and the copy of its conversation.
func (s *Source) forget(ctx context.Context, key string) error {
	return errors.Join(s.keeper.Erase(key), s.notes.Delete(key), s.store.Forget(ctx, key))
}

// The optional interfaces that it offers.
var _ interface {
	source.Watcher
	source.Mover
	source.Renamer
} = (*Source)(nil)

// New returns the source, whose revived builders go to host.
func New(paths config.Paths, state *store.Store, host *hosted.Source) *Source {
	return &Source{paths: paths, store: state, notes: store.NotesOf[note](state, Name), hosted: host, keeper: keep.Keeper{Paths: paths}}
}

// Name implements source.Source.
func (*Source) Name() string { return Name }

// lock keeps the watcher and an action from writing over each other.
func (s *Source) lock(ctx context.Context) (safefile.Unlock, error) {
	return safefile.Lock(ctx, s.paths.Lock(Name))
}

func (s *Source) change(ctx context.Context, key string, edit func(*note) error) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	n, err := s.notes.Get(key)
	if err != nil {
		return fmt.Errorf("it has just been forgotten: %w", err)
	}
	return edit(&n)
}

// Revive implements source.Source. From here on Muster hosts the builder, whether or not this start succeeds.
func (s *Source) Revive(ctx context.Context, b builder.Builder, options source.ReviveOptions) ([]string, error) {
	if b.MustChoose && options.Conversation == "" {
		return nil, errors.New(b.Notice + "; choose in the window, or add --conversation")
	}
	err := s.change(ctx, b.Handle, func(n *note) error {
		if options.Conversation != "" && options.Conversation != b.ConversationID {
			n.Record.Conversation = agent.Progress{Conversation: options.Conversation, Used: true}
		}
		files := agent.NewFiles()
		defer files.Close()
		if setback := n.setback(s.keeper.LastTurn(files, n.conversation())); setback.At.After(n.Dismissed) {
			n.Record.Conversation.Setback = setback
		}
		options.Left = cmp.Or(n.Ended, b.LastActivity)
		n.Record.Active = b.LastActivity
		if err := s.store.Put(ctx, n.Record); err != nil {
			return err
		}
		return s.notes.Delete(b.Handle)
	})
	if err != nil {
		return nil, err
	}
	return s.hosted.Revive(ctx, b, options)
}

// Stop implements source.Source.
func (s *Source) Stop(ctx context.Context, b builder.Builder) error {
	err := s.change(ctx, b.Handle, func(n *note) error {
		n.Record.Intent = store.Stopped
		n.Ended = cmp.Or(n.Ended, time.Now())
		return s.notes.Put(b.Handle, *n)
	})
	// For one that has ended, the processes that bear on it are others'.
	if err != nil || !b.Status.Running() {
		return err
	}
	err = platform.EndFamily(ctx, b.Processes...)
	_ = s.Keep(ctx, b) // a full disk must not keep it from being stopped
	return err
}

// Conversation implements source.Source.
func (s *Source) Conversation(_ context.Context, b builder.Builder) (keep.Conversation, error) {
	n, err := s.notes.Get(b.Handle)
	if err == nil && n.doubtful() {
		err = fmt.Errorf("the conversation of %s is a guess; `muster recover` lists those that it may be", b.ID)
	}
	return n.conversation(), err
}

// Keep implements source.Source. Where its conversation is a guess, it keeps each that the user may choose.
func (s *Source) Keep(ctx context.Context, b builder.Builder) error {
	n, err := s.notes.Get(b.Handle)
	if err != nil {
		return err
	}
	conversation := n.conversation()
	err = s.keeper.Update(ctx, conversation)
	for _, candidate := range b.Conversations {
		conversation.ID = candidate.ID
		err = errors.Join(err, s.keeper.Update(ctx, conversation))
	}
	return err
}

// Dismiss implements source.Source.
func (s *Source) Dismiss(ctx context.Context, b builder.Builder) error {
	return s.change(ctx, b.Handle, func(n *note) error {
		n.Read = time.Now()
		n.Dismissed = time.Now()
		return s.notes.Put(b.Handle, *n)
	})
}

// Send implements source.Source.
func (*Source) Send(context.Context, builder.Builder, source.Message) (string, error) {
	return "", errors.New(inOwnTerminal + "; type it there")
}

// Attach implements source.Source.
func (*Source) Attach(context.Context, builder.Builder, string) (source.Command, error) {
	return source.Command{}, errors.New(inOwnTerminal)
}

// Peek implements source.Source.
func (*Source) Peek(context.Context, builder.Builder) (string, error) {
	return "", source.ErrNoScreen
}

// MarkRead implements source.Source.
func (s *Source) MarkRead(ctx context.Context, b builder.Builder) error {
	return s.change(ctx, b.Handle, func(n *note) error {
		n.Read = time.Now()
		return s.notes.Put(b.Handle, *n)
	})
}

// Cleanup implements source.Source. It only forgets: the folder and the process are the user's.
func (s *Source) Cleanup(ctx context.Context, b builder.Builder, options source.CleanupOptions) (source.Cleanup, error) {
	result := source.Cleanup{Ref: b.Ref(), WorktreePath: b.WorktreePath, Left: "it is yours"}
	if options.DryRun {
		return result, nil
	}
	options.AfterStop()
	return result, s.change(ctx, b.Handle, func(n *note) error {
		if alive, _ := n.Process.Alive(); !alive {
			return s.forget(ctx, b.Handle)
		}
		n.Forgotten = true
		return s.notes.Put(b.Handle, *n)
	})
}
