// Package windows is the role that shows Fyne windows. It is a client of the
// tray's API, and ends with its last window, which gives its memory back.
package windows

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/cli"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/instance"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/windows/look"
	"github.com/muster-app/muster/windows/recoverwindow"
)

const appID = "io.github.muster_app.Muster"

// Run shows a window until it is closed. If the role is taken, it has that process raise the window.
func Run(ctx context.Context, paths config.Paths, name string) error {
	if name == instance.CloseWindows {
		_ = instance.TellWindows(paths, name) // there may be none
		return nil
	}
	if name != instance.RecoverWindow {
		return fmt.Errorf("there is no window named %q", name)
	}
	if !platform.HasDisplay() {
		return instance.ErrNoDisplay
	}
	listener, err := instance.Listen(paths, instance.Windows)
	if errors.Is(err, instance.ErrRunning) {
		_ = instance.TellWindows(paths, name) // if it is not listening yet, it is about to show the window anyway
		return nil
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	socket, err := paths.Socket(instance.API)
	if err != nil {
		return err
	}
	instance.StartLog(paths, instance.Windows)

	// After a plain build, Fyne would look for FyneApp.toml beside the program.
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: "Muster", Version: cli.Version, Icon: fyne.NewStaticResource("muster.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	application := fyneapp.NewWithID(appID)
	application.Settings().SetTheme(look.Theme{})
	window := application.NewWindow("Muster")
	keepSize(window, filepath.Join(paths.Data, "window-"+name+".json"), recoverwindow.DefaultSize)
	view := recoverwindow.New(window, api.NewClient(socket), func() {
		_ = instance.QuitTray(paths)
		fyne.Do(window.Close)
	})
	application.Lifecycle().SetOnStarted(func() {
		go view.Follow(ctx)
		go obey(listener, window)
		context.AfterFunc(ctx, func() { fyne.Do(window.Close) })
	})
	window.ShowAndRun()
	return nil
}

// obey takes the words of other processes.
func obey(listener net.Listener, window fyne.Window) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		_ = conn.SetDeadline(time.Now().Add(time.Second))
		word, _ := bufio.NewReader(conn).ReadString('\n')
		_ = conn.Close()
		switch strings.TrimSpace(word) {
		case instance.RecoverWindow:
			fyne.Do(window.RequestFocus)
		case instance.CloseWindows:
			fyne.Do(window.Close)
		}
	}
}

// keepSize opens a window at the size that it was closed at.
func keepSize(window fyne.Window, file string, usual fyne.Size) {
	size, err := safefile.ReadJSON[fyne.Size](file)
	if err != nil || min(size.Width, size.Height) < 200 || max(size.Width, size.Height) > 8000 {
		size = usual
	}
	window.Resize(size)
	window.CenterOnScreen()
	window.SetOnClosed(func() { _ = safefile.WriteJSON(file, window.Canvas().Size()) })
}
