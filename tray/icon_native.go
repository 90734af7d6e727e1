//go:build !headless && !linux

package tray

import (
	"log/slog"
	"runtime"
	"strings"

	"fyne.io/systray"

	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/assets"
	"github.com/muster-app/muster/platform"
)

// inEventLoop does work beside the system's event loop. macOS and Windows need that on the main thread, which must be the caller's.
func inEventLoop(work func() error) error {
	// A second start opens the window. macOS makes none by itself.
	err := platform.OnReopen("SystrayAppDelegate", func() {
		if err := role.StartSelf(); err != nil {
			slog.Error("the window did not open", "error", err)
		}
	})
	if err != nil {
		slog.Warn("opening Muster again will show nothing", "error", err)
	}
	ended := make(chan error, 1)
	systray.Run(func() {
		ended <- work()
		systray.Quit()
	}, nil)
	select {
	case err := <-ended:
		return err
	default:
		return nil // the system has ended the loop, as at a logout
	}
}

func startIcon() { systray.SetTooltip("Muster") }

func nativeIcon(png []byte) []byte {
	if runtime.GOOS == "windows" {
		return assets.ICO(png)
	}
	return png
}

// literal keeps Windows from taking an ampersand for a mnemonic mark.
func literal(label string) string {
	if runtime.GOOS == "windows" {
		return strings.ReplaceAll(label, "&", "&&")
	}
	return label
}
