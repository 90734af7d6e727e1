package platform

import (
	"runtime"
	"strings"
)

// OnMac is true on macOS.
const OnMac = runtime.GOOS == "darwin"

// InstallAdvice says how a common program is installed on this system.
func InstallAdvice(program string) string {
	if OnMac {
		return "install it: `brew install " + program + "`"
	}
	return "install it: `sudo apt install " + program + "`, or your system's equivalent"
}

// ButtonAdvice says how to get notifications with buttons.
var ButtonAdvice = buttonAdvice()

func buttonAdvice() string {
	if OnMac {
		return "install Muster.app, and link its Contents/MacOS/muster into your PATH"
	}
	return "use a notification server with actions, such as dunst, or recover from the tray's menu"
}

// NetworkHint returns what to add to a program's complaint if the system may have refused it the network, else "".
func NetworkHint(complaint string) string { return networkHint(runtime.GOOS, complaint) }

// macOS answers a program that may not use the local network exactly as if the other machine were off.
func networkHint(system, complaint string) string {
	if system != "darwin" || !strings.Contains(strings.ToLower(complaint), "no route to host") {
		return ""
	}
	return " (if that machine is on, allow Muster in System Settings > Privacy & Security > Local Network)"
}
