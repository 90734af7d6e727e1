// Package assets holds the icons and the desktop entry.
package assets

import (
	"embed"
	"encoding/binary"
	"fmt"
)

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

//go:embed waiting/*.png inbox/*.png
var countIcons embed.FS

// TrayCountIcon is the tray's icon with the inbox's count, from 1 to 9 and then "9+". That is on rust only if a builder waits.
func TrayCountIcon(count int, waiting bool) []byte {
	folder := "inbox"
	if waiting {
		folder = "waiting"
	}
	icon, _ := countIcons.ReadFile(fmt.Sprintf("%s/%d.png", folder, min(max(count, 1), 10)))
	return icon
}

// ICO wraps a square PNG of at most 256 pixels as a Windows icon.
func ICO(png []byte) []byte {
	const headerSize, widthAt = 22, 19 // a width of 256 is written as 0, which is also its last byte
	header := []byte{0, 0, 1, 0, 1, 0, png[widthAt], png[widthAt], 0, 0, 1, 0, 32, 0}
	header = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(header, uint32(len(png))), headerSize)
	return append(header, png...)
}
