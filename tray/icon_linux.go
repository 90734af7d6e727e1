//go:build !headless

package tray

import (
	"strings"

	"fyne.io/systray"
)

// inEventLoop needs no loop here: the icon is an object on the session bus.
func inEventLoop(work func() error) error { return work() }

func startIcon() {
	systray.SetTitle("Muster")
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
}

func nativeIcon(png []byte) []byte { return png }

// literal keeps an underscore from being taken for a mnemonic mark.
func literal(label string) string { return strings.ReplaceAll(label, "_", "__") }
