package hosted

import (
	"context"
	"errors"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/tmux"
)

// Peek implements source.Source. A crashed agent's pane still has its last screen.
func (s *Source) Peek(ctx context.Context, b builder.Builder) (string, error) {
	current, _ := s.folder(b.Handle).readRun() // with no run, no pane matches
	panes, err := s.tmux.Panes(ctx)
	if err != nil && !errors.Is(err, tmux.ErrNoServer) {
		return "", err
	}
	// A later server gives the same pane ids to other builders.
	if !slices.ContainsFunc(panes, func(pane tmux.Pane) bool { return pane.ID == current.Pane && pane.Session == b.Handle }) {
		return "", source.ErrNoScreen
	}
	return s.tmux.Screen(ctx, current.Pane, 0)
}

// Styled implements source.Painter.
func (s *Source) Styled(ctx context.Context, b builder.Builder) (string, error) {
	current, err := s.liveRun(b.ID, b.Handle)
	if err != nil {
		return "", err
	}
	captures, err := s.tmux.Capture(ctx, current.Pane)
	return captures[current.Pane].Styled, err
}

// MarkRead implements source.Source.
func (s *Source) MarkRead(_ context.Context, b builder.Builder) error {
	defer s.store.TouchRecord(b.Handle)
	return s.folder(b.Handle).appendReport(agent.ReadLine)
}

// Dismiss implements source.Source.
func (s *Source) Dismiss(_ context.Context, b builder.Builder) error {
	defer s.store.TouchRecord(b.Handle)
	return s.folder(b.Handle).appendReport(agent.DismissedLine)
}
