package platform

import (
	"cmp"
	"runtime"
)

// InstallAdvice says how a common program is installed on this system.
func InstallAdvice(program string) string {
	return "install it: " + cmp.Or(map[string]string{"darwin": "`brew install " + program + "`"}[runtime.GOOS], "`sudo apt install "+program+"`, or your system's equivalent")
}

// ButtonAdvice says how to get notifications with buttons.
var ButtonAdvice = cmp.Or(map[string]string{"darwin": "start Muster from Muster.app"}[runtime.GOOS], "use a notification server with actions, such as dunst, or recover from the tray's menu")
