// Muster brings coding agents back after a restart. One binary plays every
// role: the tray, the windows and the commands.
package main

import (
	"fmt"
	"os"

	"github.com/muster-app/muster/app/cli"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/notify"
	"github.com/muster-app/muster/platform/locale"
	"github.com/muster-app/muster/tray"
	"github.com/muster-app/muster/windows"
)

func main() {
	locale.Restore()
	// Two roles are Muster's own helpers, with no use for the state or the command line.
	helpers := map[string]func(string, string, string) error{hosted.BecomeRole: hosted.BecomeAgent, notify.PlainRole: notify.ShowPlain}
	if args := os.Args; len(args) == 5 && helpers[args[1]] != nil {
		if err := helpers[args[1]](args[2], args[3], args[4]); err != nil {
			fmt.Fprintln(os.Stderr, "muster:", err)
			os.Exit(1)
		}
		return
	}
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr, cli.Desktop{Tray: tray.Run, Window: windows.Run, Notifications: notify.Describe}))
}
