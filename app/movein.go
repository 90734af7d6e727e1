package app

import (
	"context"
	"log/slog"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
)

// moveIn takes over the hand-started agents that are to move, as their turns end. One that does not start says why in its row.
func (a *App) moveIn(ctx context.Context) error {
	return a.Watch(ctx, func(snapshot builder.Snapshot) {
		for i := range snapshot.Builders {
			if b := &snapshot.Builders[i]; b.Moving && lifecycle.AtRest(*b) {
				if _, err := lifecycle.MoveIn.Do(ctx, a, lifecycle.MoveRequest{Ref: b.Ref(), Due: true}); err != nil {
					slog.Warn("an agent was not moved", "id", b.ID, "error", err)
				}
			}
		}
	})
}
