package rig

import (
	"fmt"
	"strings"

	"github.com/muster-app/muster/platform"
)

// Gesture is a way of clicking, in xdotool's words.
type Gesture string

// The gestures.
const (
	LeftClick   Gesture = "1"
	RightClick  Gesture = "3"
	DoubleClick Gesture = "--repeat 2 --delay 120 1"
)

// Click clicks in a window. The window manager holds the pointer until it has seen a click, and keys
// would overtake that, so this returns only once the pointer moves again.
func (d *Desktop) Click(window string, x, y int, gesture Gesture) {
	d.T.Helper()
	d.X(strings.Fields(fmt.Sprintf("mousemove --window %s %d %d click %s", window, x, y, gesture))...)
	d.X("mousemove_relative", "--sync", "--", "-1", "0")
}

// ClickFromCorner clicks in a window, at a distance from its right edge and from
// its top or, if negative, its bottom.
func (d *Desktop) ClickFromCorner(window string, left, down int) {
	d.T.Helper()
	geometry := platform.ParseEnvironment(strings.Fields(d.X("getwindowgeometry", "--shell", window)))
	var width, height int
	if _, err := fmt.Sscan(geometry["WIDTH"]+" "+geometry["HEIGHT"], &width, &height); err != nil {
		return // it has just closed
	}
	if down < 0 {
		down += height
	}
	d.Click(window, width-left, down, LeftClick)
}

// Keys presses keys in a window.
func (d *Desktop) Keys(window string, keys ...string) {
	d.T.Helper()
	d.X(append([]string{"windowactivate", "--sync", window, "key", "--delay", "80"}, keys...)...)
}

// Type types text into whatever has the focus.
func (d *Desktop) Type(text string) { d.X("type", "--delay", "40", "--", text) }
