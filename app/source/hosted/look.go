package hosted

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/tmux"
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
		return "", errors.New("its terminal has closed, so it has no screen; start it to see its conversation")
	}
	return s.tmux.Screen(ctx, current.Pane, 0)
}

// MarkRead implements source.Source.
func (s *Source) MarkRead(_ context.Context, b builder.Builder) error {
	report, err := os.OpenFile(s.folder(b.Handle).reportFile(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return safefile.Explain(err)
	}
	_, err = report.WriteString(agent.ReadLine)
	s.store.Touch()
	return safefile.Explain(errors.Join(err, report.Close()))
}
