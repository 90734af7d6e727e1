// Package adopted is the source for agents that the user started by hand, in
// any terminal. While Muster watches, it notes them; a revive makes one Muster's own.
package adopted

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// Name is the source's name in a snapshot.
const Name = builder.AdoptedSource

const inOwnTerminal = "it runs in the terminal that you started it in"

// Source knows the agents that were started by hand.
type Source struct {
	paths  config.Paths
	store  *store.Store
	notes  store.Notes[note]
	hosted *hosted.Source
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
}

// doubtful reports whether the conversation could as well be another agent's.
func (n note) doubtful() bool { return n.Guessed && n.Shared }

// New returns the source, whose revived builders go to host.
func New(paths config.Paths, state *store.Store, host *hosted.Source) *Source {
	return &Source{paths: paths, store: state, notes: store.NotesOf[note](state, Name), hosted: host}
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
func (s *Source) Revive(ctx context.Context, b builder.Builder, options source.ReviveOptions) (warnings []string, err error) {
	if b.MustChoose && options.Conversation == "" {
		return nil, errors.New(b.Notice + "; choose in the window, or add --conversation")
	}
	if len(b.Conversations) > 0 && options.Conversation == "" {
		warnings = append(warnings, "its conversation was a guess: the newest in its folder")
	}
	err = s.change(ctx, b.Handle, func(n *note) error {
		if options.Conversation != "" {
			n.Record.Conversation = agent.Progress{Conversation: options.Conversation, Used: true}
		}
		n.Record.Active = b.LastActivity
		if err := s.store.Put(ctx, n.Record); err != nil {
			return err
		}
		return s.notes.Delete(b.Handle)
	})
	if err != nil {
		return nil, err
	}
	more, err := s.hosted.Revive(ctx, b, options)
	return append(warnings, more...), err
}

// Stop implements source.Source.
func (s *Source) Stop(ctx context.Context, b builder.Builder) error {
	err := s.change(ctx, b.Handle, func(n *note) error {
		n.Record.Intent = store.Stopped
		return s.notes.Put(b.Handle, *n)
	})
	// For one that has ended, the processes that bear on it are others'.
	if err != nil || !b.Status.Running() {
		return err
	}
	return platform.EndFamily(ctx, b.Processes...)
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
	return "", errors.New(inOwnTerminal)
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
			return s.notes.Delete(b.Handle)
		}
		n.Forgotten = true
		return s.notes.Put(b.Handle, *n)
	})
}

// workingFor is how long after its transcript was written an agent that reports nothing counts as working.
const workingFor = 30 * time.Second
