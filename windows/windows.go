//go:build !headless

// Package windows is the role that shows Fyne windows. It is a client of the
// tray's API, and ends with its last window, which gives its memory back.
package windows

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/release"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
)

const refocusDelay = 300 * time.Millisecond

// Run shows a window, and any that are asked for meanwhile, until the last is closed.
// If the role is taken, it has that process raise the window.
func Run(ctx context.Context, paths config.Paths, word string) error {
	if word == role.CloseWindows {
		_ = role.TellWindows(paths, word) // there may be none
		return nil
	}
	if name := role.ParseWord(word).Window; !slices.Contains(role.WindowNames, name) {
		return fmt.Errorf("there is no window named %q", name)
	}
	if !platform.HasDisplay() {
		return role.ErrNoDisplay
	}
	listener, err := role.ClaimWindows(ctx, paths, word)
	if errors.Is(err, role.ErrRunning) {
		return nil
	}
	if err != nil {
		return err
	}
	words := role.HearWords(listener)
	defer func() {
		// A window that was asked for while the last one closed gets a process of its own.
		for _, late := range words.Close() {
			if late != role.CloseWindows && ctx.Err() == nil {
				_ = role.OpenWindow(paths, late)
			}
		}
	}()
	socket, err := paths.Socket(role.API)
	if err != nil {
		return err
	}
	role.StartLog(paths, role.Windows)

	schemes := askScheme(ctx)
	application := newApplication()
	all := &windowSet{ctx: ctx, started: make(chan struct{})}
	all.desk = &desk.Desk{
		Machine: wire.NewClient(socket), ToUI: all.toUI, Aside: all.openAside, Picker: platform.PickFolder, Data: paths.Data,
	}
	all.desk.Quit = func() {
		go func() {
			_, _ = role.QuitTray(paths)
			all.toUI(func() { all.obey(role.CloseWindows) })
		}()
	}
	wearScheme(application, schemes, all.toUI)
	all.obey(word)
	application.Lifecycle().SetOnStarted(func() { close(all.started) })
	application.Lifecycle().SetOnEnteredForeground(func() {
		// Later than the click that may have brought the focus, which must find each row where it was.
		time.AfterFunc(refocusDelay, func() { all.toUI(all.desk.Refocused) })
	})
	go all.listen(words)
	context.AfterFunc(ctx, func() { all.toUI(func() { all.obey(role.CloseWindows) }) })
	application.Run()
	return nil
}

func newApplication() fyne.App {
	// After a plain build, Fyne would look for FyneApp.toml beside the program.
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: release.ID, Name: "Muster", Version: release.Version, Icon: fyne.NewStaticResource("muster.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	application := fyneapp.NewWithID(release.ID)
	application.Settings().SetTheme(look.Theme{})
	// Fyne 2.7 can hand a stop hook to a loop that has just ended, and then waits for it for ever: the process would
	// keep its role and show no window. So there is none. Fyne's own only saves preferences, as each change does too.
	if lifecycle, ok := application.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }); ok {
		lifecycle.SetOnStoppedHookExecuted(nil)
	}
	return application
}
