// Package hosted is the source "muster": builders in Muster's own tmux server,
// each under a small supervisor.
package hosted

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/app/tool/tmux"
)

// Name is the source's name in a snapshot.
const Name = builder.OwnSource

// Source hosts builders in tmux.
type Source struct {
	paths  config.Paths
	store  *store.Store
	tmux   tmux.Server
	keeper keep.Keeper
}

// The optional interfaces that it offers.
var _ interface {
	source.Spawner
	source.Receiver
	source.Mailbox
	source.TerminalTitler
	source.DevServers
	source.Courier
	source.Answerer
	source.Painter
	source.Renamer
	source.Sleeper
} = (*Source)(nil)

// New returns the source for a Muster home.
func New(paths config.Paths, state *store.Store) *Source {
	return &Source{paths: paths, store: state, tmux: tmux.Server{Paths: paths}, keeper: keep.Keeper{Paths: paths}}
}

// Name implements source.Source.
func (*Source) Name() string { return Name }

// Attach implements source.Source.
func (s *Source) Attach(ctx context.Context, b builder.Builder, callerTmux string) (source.Command, error) {
	return s.attach(ctx, b.ID, b.Handle, callerTmux)
}

func (s *Source) attach(ctx context.Context, id, key, callerTmux string) (source.Command, error) {
	run, err := s.liveRun(id, key)
	if err != nil {
		return source.Command{}, err
	}
	argv, err := s.tmux.AttachCommand(ctx, run.Pane, callerTmux)
	return source.Command{Argv: argv}, err
}

// TerminalTitle returns the title of the terminal that shows a builder now, or "" if none does.
func (s *Source) TerminalTitle(ctx context.Context, b builder.Builder) string {
	current, err := s.liveRun(b.ID, b.Handle)
	if err != nil || len(s.tmux.Clients(ctx, current.Pane)) == 0 {
		return ""
	}
	return label(b.ID, b.Title)
}

// label names a builder in the status line and in the terminal's title.
func label(id, title string) string {
	return strings.TrimSuffix(id+" · "+builder.Shorten(title, 60), " · ")
}

func (s *Source) liveRun(id, key string) (run, error) {
	current, err := s.folder(key).readRun()
	if err != nil {
		return current, err
	}
	alive, err := current.Agent.Alive()
	if err == nil && !alive {
		err = errors.New("its agent has ended")
	}
	if err != nil {
		return current, fmt.Errorf("%s cannot be reached: %w", id, err)
	}
	return current, nil
}
