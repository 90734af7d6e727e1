package app

import (
	"context"
	"errors"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/recovery"
)

// Serve watches the machine and serves the API until ctx ends. It first brings
// back the architects; it never revives a builder.
func (a *App) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.feed.Run(ctx) })
	group.Go(func() error {
		results, err := recovery.ReviveArchitects.Do(ctx, a, action.None{})
		if err != nil || len(results.Results) > 0 {
			slog.Info("architects revived", "results", results.Results, "error", err)
		}
		return nil
	})
	group.Go(func() error {
		listener, err := instance.Listen(a.Paths, instance.API)
		if errors.Is(err, instance.ErrRunning) {
			return nil
		}
		if err != nil {
			slog.Error("the API cannot be served, so no window can open", "error", err)
			return nil
		}
		return api.Serve(ctx, listener, api.Handler(a))
	})
	return group.Wait()
}
