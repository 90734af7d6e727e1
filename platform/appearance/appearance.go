// Package appearance says whether the desktop is light or dark.
package appearance

// Scheme is what the desktop asks of a window's colours.
type Scheme int

// The schemes. Unknown leaves the choice to the toolkit, which asks macOS and Windows itself, and on Linux is dark.
const (
	Unknown Scheme = iota
	Light
	Dark
)
