//go:build !headless && !linux

package windows

import "fyne.io/fyne/v2"

func raise(window fyne.Window) { window.RequestFocus() }
