package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/review/pulls"
	"github.com/muster-app/muster/app/feature/tend"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/platform/slow"
)

// ListenTCP opens the API's loopback port and says so, or returns nil for no address.
func (*App) ListenTCP(address string, out io.Writer) (net.Listener, error) {
	if address == "" {
		return nil, nil
	}
	listener, err := api.ListenTCP(address)
	if err == nil {
		fmt.Fprintf(out, "Listening on http://%s\n", listener.Addr())
	}
	return listener, err
}

// Serve watches the machine and serves the API until ctx ends. It brings back
// the architects, and never a builder. Without a private listener it takes the
// private socket as soon as no other Muster has it; public may be nil.
func (a *App) Serve(ctx context.Context, private, public net.Listener) error {
	group, ctx := errgroup.WithContext(a.Context(ctx))
	a.Fleet.Connect(ctx)
	group.Go(restarting(ctx, "the watch on other machines", a.Fleet.Keep))
	group.Go(restarting(ctx, "the watch on builders", a.feed.Run))
	group.Go(func() error { a.joinLogin(ctx); return nil })
	group.Go(func() error {
		results, err := recovery.ReviveArchitects.Do(ctx, a, action.None{})
		if err != nil || len(results.Results) > 0 {
			slog.Info("architects revived", "results", results.Results, "error", err)
		}
		return nil
	})
	group.Go(func() error {
		if private == nil {
			private = a.awaitSocket(ctx)
			if private == nil {
				return nil
			}
		}
		// The socket's holder is also the one Muster that adopts, and that asks the remotes.
		group.Go(restarting(ctx, "the watch on handoffs", func(ctx context.Context) error { handoff.Watch(ctx, a.host, a); return nil }))
		group.Go(restarting(ctx, "the watch on pull requests", func(ctx context.Context) error { return pulls.Watch(ctx, a.host, a) }))
		for _, from := range a.host.Sources {
			if watcher, watches := from.(source.Watcher); watches {
				group.Go(restarting(ctx, "the watch of the source "+from.Name(), func(ctx context.Context) error {
					return watcher.Watch(ctx, a.latest)
				}))
			}
		}
		group.Go(restarting(ctx, "the keeping of turns", a.keepTurns))
		group.Go(restarting(ctx, "the tending of builders", func(ctx context.Context) error { return tend.Watch(ctx, a.host, a) }))
		group.Go(restarting(ctx, "the moving in of agents", a.moveIn))
		group.Go(restarting(ctx, "the relay to notify_command", a.relayNeeds))
		return api.Serve(ctx, private, api.Handler(a.Fleet))
	})
	if public != nil {
		group.Go(func() error {
			key, err := api.Key(ctx, a.Paths)
			if err != nil {
				return err
			}
			return api.Serve(ctx, public, api.Guard(key, api.Handler(a.Fleet)))
		})
	}
	return group.Wait()
}

func (a *App) latest() *builder.Snapshot {
	snapshot, _ := a.feed.Get()
	return snapshot
}

// restarting returns what runs a watcher until ctx ends, again after each error or panic, so that none takes the tray along.
func restarting(ctx context.Context, what string, watch func(context.Context) error) func() error {
	once := func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v\n%s", cause, debug.Stack())
			}
		}()
		return watch(ctx)
	}
	return func() error {
		pauses := slow.Backoff(time.Second, time.Minute)
		for {
			err := once()
			if err == nil || ctx.Err() != nil {
				return nil //nolint:nilerr // an error of the ending is none
			}
			slog.Error(what+" failed, and starts again", "error", err)
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pauses.NextBackOff()):
			}
		}
	}
}

// joinLogin leads the builders of an earlier login to this one.
func (a *App) joinLogin(ctx context.Context) {
	if snapshot, err := a.Snapshot(ctx); err == nil {
		lifecycle.JoinLogin(ctx, snapshot.Everyone())
	}
}

// ServePipe serves this machine alone, to another at the end of a pipe. It revives nobody by itself.
func (a *App) ServePipe(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, done := context.WithCancel(a.Context(ctx))
	defer done()
	return api.ServePipe(ctx, in, out, piped{a, a, sync.OnceFunc(func() {
		go func() {
			if err := a.feed.Run(ctx); err != nil {
				fmt.Fprintln(os.Stderr, err)
			}
			done()
		}()
	})})
}

// piped reads each snapshot afresh, and watches only once it is asked to: a command's connection never is.
type piped struct {
	action.Machine
	detailer  action.Detailer
	startFeed func()
}

func (p piped) Detailed() action.Machine {
	return piped{p.detailer.Detailed(), p.detailer, p.startFeed}
}

func (p piped) Watch(ctx context.Context, show func(builder.Snapshot)) error {
	p.startFeed()
	return p.Machine.Watch(ctx, show)
}

// awaitSocket returns nil if the socket cannot be had. The offer at login does not need it.
func (a *App) awaitSocket(ctx context.Context) net.Listener {
	for {
		listener, err := role.Listen(a.Paths, role.API)
		if errors.Is(err, role.ErrRunning) {
			if err = safefile.AwaitFree(ctx, a.Paths.Lock(role.API)); err == nil {
				continue
			}
		}
		if err != nil && ctx.Err() == nil {
			slog.Error("the API cannot be served, so no window can open", "error", err)
		}
		return listener
	}
}
