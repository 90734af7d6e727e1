// Package tray is the role that lives for the whole login: the icon, its menu
// and its notifications. It never starts Fyne, which would wake 60 times a second.
package tray

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app"
	"github.com/muster-app/muster/app/base/release"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/notify"
	"github.com/muster-app/muster/platform"
)

// redrawGap bounds the cost of a queue of revives, each step of which may rebuild the menu.
const redrawGap = 300 * time.Millisecond

// longestRest is the most that the menu may be behind for having been slow to draw.
const longestRest = 2 * time.Second

// tray is one running tray.
type tray struct {
	machine  *app.App
	notifier *notify.Notifier
	login    string
	quit     func()
	// began is when the login's check did.
	began time.Time

	telling sync.Mutex // guards told
	// told is closed once the latest notification has been dealt with, which the next one waits for.
	told chan struct{}
}

// Run runs the tray until ctx ends, the user quits or the login is over. If a
// tray is running already, it opens that one's window instead.
func Run(ctx context.Context, machine *app.App, options role.TrayOptions) error {
	// A state from a newer release is refused before anything is claimed.
	if _, err := machine.Store.Read(ctx); err != nil {
		return err
	}
	login := platform.LoginID(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	resign, err := role.ClaimTray(ctx, machine.Paths, login, options.AtLogin)
	if errors.Is(err, role.ErrRunning) {
		return secondStart(machine, options)
	}
	if err != nil {
		return err
	}
	defer resign()
	public, err := machine.ListenTCP(options.Listen, os.Stdout)
	if err != nil {
		return err
	}
	role.StartLog(machine.Paths, "tray")
	slog.Info("started", "version", release.Version, "login", login)
	_ = os.Chdir("/") // in a worktree, the tray would keep it from being cleaned up

	if err := autostart.Mend(machine.Paths); err != nil {
		slog.Warn("launch at login names a program that has gone", "error", err)
	}
	platform.LeaveConsole()
	return inEventLoop(func() error { return run(ctx, machine, options, login, public) })
}

func run(ctx context.Context, machine *app.App, options role.TrayOptions, login string, public net.Listener) error {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	group, ctx := errgroup.WithContext(ctx)
	machine.Fleet.Connect(ctx)
	group.Go(func() error { return machine.Serve(ctx, nil, public) })
	t := &tray{machine: machine, login: login, quit: quit, began: time.Now()}
	// The window needs no bus, so it does not wait for one.
	var windowErr error
	if !options.AtLogin && platform.HasDisplay() {
		windowErr = role.OpenWindow(machine.Paths, role.HierarchyWindow)
	}
	notifier, err := notify.ConnectUntil(ctx, iconFile(machine))
	if err == nil {
		defer notifier.Close()
		t.notifier = notifier
		group.Go(func() error { t.makeOffers(ctx); return nil })
		group.Go(func() error { t.announce(ctx); return nil })
		group.Go(func() error { t.announceHandoffs(ctx); return nil })
		group.Go(func() error { t.announceRuns(ctx); return nil })
		group.Go(func() error { t.announceCrashes(ctx); return nil })
		group.Go(func() error { t.announceInterrupted(ctx); return nil })
		// Nobody waits for this one: systray's calls to the bus cannot be cancelled.
		go t.draw(ctx)
	} else if ctx.Err() == nil {
		slog.Warn("no icon and no notifications", "error", err)
		fmt.Fprintln(os.Stderr, "muster: warning: no icon and no notifications:", err)
	}
	t.complain(ctx, "The window did not open", windowErr)
	return group.Wait()
}

func secondStart(machine *app.App, options role.TrayOptions) error {
	if options.Listen != "" {
		return errors.New("the tray is already running; quit it first to add --listen")
	}
	if options.AtLogin {
		return nil
	}
	err := role.OpenWindow(machine.Paths, role.HierarchyWindow)
	if errors.Is(err, role.ErrNoDisplay) {
		fmt.Fprintln(os.Stderr, "muster: warning: Muster is already running, and", err)
		return nil
	}
	return err
}

// iconFile returns a path for the icon, which is how notification servers take it.
func iconFile(machine *app.App) string {
	path := filepath.Join(machine.Paths.Support(), "muster.png")
	if safefile.Ensure(path, assets.Icon) != nil {
		return "muster"
	}
	return path
}

// snapshots follows the machine, with at least a gap between two. Those of the meantime are passed over.
func (t *tray) snapshots(ctx context.Context, gap time.Duration) <-chan builder.Snapshot {
	snapshots := make(chan builder.Snapshot)
	go func() {
		_ = t.machine.Fleet.Watch(ctx, func(snapshot builder.Snapshot) {
			select {
			case snapshots <- snapshot:
				time.Sleep(gap)
			case <-ctx.Done():
			}
		})
	}()
	return snapshots
}

// draw keeps the icon and the menu current. systray's items have no lock, so only this goroutine touches them.
func (t *tray) draw(ctx context.Context) {
	snapshots := t.snapshots(ctx, redrawGap)
	icon := newIcon(func(clicked choice) { clicked.do(t, ctx) })
	var snapshot builder.Snapshot
	var outdated <-chan time.Time
	for {
		select {
		case snapshot = <-snapshots:
		case <-outdated:
		case <-t.notifier.Lost():
			slog.Info("the session bus has gone, so the login is over")
			t.quit()
			return
		case <-ctx.Done():
			return
		}
		began := time.Now()
		face := describe(snapshot, began)
		icon.show(face)
		// A long menu that is made anew costs the panel far more, and would take the processor from the agents that are starting.
		time.Sleep(min(20*time.Since(began), longestRest))
		outdated = nil
		if !face.until.IsZero() {
			outdated = time.After(time.Until(face.until))
		}
	}
}
