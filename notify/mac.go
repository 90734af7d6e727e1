package notify

import (
	"slices"

	"github.com/muster-app/muster/platform"
)

// What follows is how a notice is fitted to macOS. It stands apart from the calls, so that it is tested on any system.

// withOneButton keeps the first button that does something. With more, macOS hides them all in a menu, and it has a
// close button of its own. The others remain in the window that a click opens.
func (n Notice) withOneButton() Notice {
	first := slices.IndexFunc(n.Buttons, func(button Button) bool { return button.Pressed != nil })
	if first < 0 {
		n.Buttons = nil
		return n
	}
	n.Buttons = n.Buttons[first : first+1]
	return n
}

// opensInstead reports whether a notice that must not be missed would be, so that its window should open in its place.
func (n Notice) opensInstead(permission platform.NoticePermission) bool {
	hidden := permission == platform.NoticesOff || permission == platform.NoticesUnasked
	return hidden && n.Urgent && n.Clicked != nil
}
