// Baretray is the idle benchmark's baseline: an icon and one menu entry, and nothing else.
package main

import (
	"fyne.io/systray"

	"github.com/muster-app/muster/assets"
)

func main() {
	systray.Run(func() {
		systray.SetIcon(assets.TrayIcon)
		systray.AddMenuItem("Quit", "")
	}, nil)
}
