package machine

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

const (
	// tryLimit bounds a try, up to the first snapshot.
	tryLimit = 20 * time.Second
	// The pause between tries doubles from firstPause to longestPause, or to hopelessPause if the fault needs the user.
	// A command that meets the dark machine cuts it to askedPause.
	firstPause    = time.Second
	askedPause    = 5 * time.Second
	longestPause  = time.Minute
	hopelessPause = 5 * time.Minute
	// steadyAfter is how long a connection must have lasted for the pauses to begin anew.
	steadyAfter = 10 * time.Second
	saveGap     = 2 * time.Second
)

// keeper keeps a link connected. While all is well and nothing changes, it has no timer and sends nothing.
type keeper struct {
	link *link
	stop func()
	// retry cuts a pause short, woke says that this machine has slept, and restream that detail has changed.
	retry, woke, restream, unsaved watch.Bell
	detail                         atomic.Bool
	// boot is the one that booted has last been told of.
	boot   string
	booted Booted
}

func keep(ctx context.Context, l *link, detail bool, booted Booted) {
	k := &keeper{
		link: l, booted: booted, retry: watch.NewBell(), woke: watch.NewBell(), restream: watch.NewBell(), unsaved: watch.NewBell(),
	}
	k.detail.Store(detail)
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	l.keeper, k.stop = k, sync.OnceFunc(func() {
		cancel()
		running.Wait()
		l.save()
	})
	running.Go(func() { k.run(ctx) })
	running.Go(func() {
		// The first rest leaves the disk to the machines that are still connecting.
		for k.unsaved.Await(ctx, saveGap) {
			l.save()
		}
	})
}

func (k *keeper) setDetail(detail bool) {
	if k.detail.Swap(detail) != detail {
		k.restream.Ring()
	}
}

func (k *keeper) run(ctx context.Context) {
	env := system.Env(ctx)
	asked := false
	logged := ""
	pauses := slow.Backoff(firstPause, hopelessPause)
	for {
		began := time.Now()
		conn, err := k.try(ctx, env)
		if ctx.Err() != nil {
			return
		}
		if _, peer := k.link.state(); conn != nil && peer.Since.After(began) && time.Since(began) > steadyAfter {
			pauses.Reset()
		}
		k.link.darken(conn, err)
		if k.link.reason(err) != logged {
			logged = k.link.reason(err)
			slog.Warn("a machine is dark", "machine", k.link.Name, "reason", logged)
		}
		longest := longestPause
		if _, hopeless := errors.AsType[needsUser](err); hopeless {
			// Launch at login knows no agent that a shell's start-up file names.
			longest = hopelessPause
			if !asked {
				env, _ = system.LoginEnv(ctx) // without the shell's answer, this process's own serves
				asked = true
			}
		}
		if k.rest(ctx, min(pauses.NextBackOff(), longest)) {
			pauses.Reset() // the network may take a moment to follow
		}
	}
}

// rest reports whether this machine's waking ended it.
func (k *keeper) rest(ctx context.Context, pause time.Duration) (woke bool) {
	over := time.After(pause)
	earliest := time.After(askedPause)
	for retry := watch.Bell(nil); ; {
		select {
		case <-earliest:
			retry = k.retry
			continue
		case <-k.woke:
			return true
		case <-retry:
		case <-over:
		case <-ctx.Done():
		}
		return false
	}
}

// try connects and follows the machine, and returns why that ended.
func (k *keeper) try(ctx context.Context, env platform.Environment) (*connection, error) {
	soon, cancel := context.WithTimeoutCause(ctx, tryLimit, silence(tryLimit))
	defer cancel()
	conn, err := connect(soon, k.link.Definition, env)
	if err != nil {
		return nil, err
	}
	answered := context.AfterFunc(soon, func() { _ = conn.end(context.Cause(soon)) })
	show := func(own builder.Snapshot) {
		if answered() {
			cancel()
			k.noteBoot(conn, own)
		}
		k.link.take(conn, own)
		k.unsaved.Ring()
	}
	for k.follow(ctx, conn, show) {
	}
	return conn, conn.end(errLeft)
}

// follow shows one stream, and reports whether another should follow it on this connection.
func (k *keeper) follow(ctx context.Context, conn *connection, show func(builder.Snapshot)) (again bool) {
	streaming, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var stream sync.WaitGroup
	defer stream.Wait()
	defer cancel()
	stream.Go(func() {
		if err := conn.client.With(k.detail.Load()).Watch(streaming, show); streaming.Err() == nil {
			_ = conn.fail(err)
		}
	})
	for {
		select {
		case <-k.woke:
			go func() { _ = conn.probe() }() // its failure ends the connection
		case <-k.restream:
			return true
		case <-conn.over:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// noteBoot tells the fleet of a machine once for each of its boots.
func (k *keeper) noteBoot(conn *connection, own builder.Snapshot) {
	if k.boot == own.Boot {
		return
	}
	k.boot = own.Boot
	go k.booted(k.link.Name, conn, own)
}
