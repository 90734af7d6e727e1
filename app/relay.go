package app

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/news"
)

// relayNeeds tells notify_command of each builder that comes to need the user. It needs no desktop, so `muster serve` does it too.
func (a *App) relayNeeds(ctx context.Context) error {
	var mu sync.Mutex // guards needs and due
	var needs news.Needs
	due := false
	tell := func() {
		conf, _ := a.host.Config() // a broken file names no command
		mu.Lock()
		due = false
		urgent, turns := needs.Tell(conf)
		mu.Unlock()
		for _, b := range slices.Concat(urgent, turns) {
			go a.Relay(ctx, news.NoticeOf(b))
		}
	}
	return a.Fleet.Watch(ctx, func(snapshot builder.Snapshot) {
		mu.Lock()
		defer mu.Unlock()
		if needs.See(snapshot) && !due {
			due = true
			time.AfterFunc(news.GatherFor, tell)
		}
	})
}

// Relay gives a notice to notify_command, and waits for that.
func (a *App) Relay(ctx context.Context, notice news.Notice) {
	conf, _ := a.host.Config() // a broken file names no command
	if err := news.Relay(a.Context(ctx), conf, notice); err != nil && ctx.Err() == nil {
		slog.Warn("notify_command failed", "error", err)
	}
}
