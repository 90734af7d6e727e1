// Package assets holds the icons and the desktop entry.
package assets

import _ "embed" // for the files below

// DesktopEntry is the entry for the desktop's menu, and the template for launch at login.
//
//go:embed muster.desktop
var DesktopEntry string

// The PNG files are the SVG files beside them, drawn by `make icons`.
var (
	// Icon is the application's icon.
	//
	//go:embed icon.png
	Icon []byte
	// TrayIcon is the tray's icon while all is well.
	//
	//go:embed tray.png
	TrayIcon []byte
	// TrayAttentionIcon is the tray's icon while something needs the user.
	//
	//go:embed tray-attention.png
	TrayAttentionIcon []byte
)
