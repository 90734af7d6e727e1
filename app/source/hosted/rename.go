package hosted

import (
	"context"

	"github.com/muster-app/muster/app/builder"
)

// Rename implements source.Renamer.
func (s *Source) Rename(ctx context.Context, b builder.Builder, id, title string) error {
	record, err := s.store.Get(ctx, b.Handle)
	if err != nil {
		return err
	}
	record.ID = id
	record.Title = title
	if err := s.store.Put(ctx, record); err != nil {
		return err
	}
	if current, err := s.liveRun(id, b.Handle); err == nil {
		_ = s.tmux.Relabel(ctx, current.Pane, label(id, title)) // its next start has the new label anyway
	}
	return nil
}
