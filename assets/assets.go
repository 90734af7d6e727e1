// Package assets holds the icons and the desktop entry.
package assets

import _ "embed" // for the files below

// DesktopEntry is the entry for the desktop's menu, and the template for launch at login.
//
//go:embed muster.desktop
var DesktopEntry string
