// Muster brings coding agents back after a restart. One binary plays every
// role: the tray, the windows and the commands.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/muster-app/muster/app/cli"
	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/notify"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/locale"
	"github.com/muster-app/muster/tray"
	"github.com/muster-app/muster/windows"
)

func main() {
	locale.Restore()
	if helper := helperRole(os.Args[1:]); helper != nil {
		if err := helper(); err != nil {
			fmt.Fprintln(os.Stderr, "muster:", err)
			os.Exit(1)
		}
		return
	}
	platform.EnterBundle()
	platform.CompleteEnvironment()
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr, cli.Desktop{Tray: tray.Run, Window: windows.Run, Notifications: notify.Describe}))
}

// helperRole returns the role that the arguments name, if that is one of those with no use for the state or the command line.
func helperRole(args []string) func() error {
	switch {
	case len(args) == 4 && args[0] == hosted.BecomeRole:
		return func() error { return hosted.BecomeAgent(args[1], args[2], args[3]) }
	case len(args) > 1 && args[0] == hosted.SuperviseRole:
		return func() error { return hosted.Supervise(args[1:]) }
	case len(args) == 4 && args[0] == hosted.KeepRole:
		return func() error { return hosted.KeepTurn(context.Background(), args[1], args[2], args[3]) }
	case len(args) == 4 && args[0] == notify.PlainRole:
		return func() error { return notify.ShowPlain(args[1], args[2], args[3]) }
	case platform.OnMac && len(args) == 1 && args[0] == autostart.AskRole:
		return func() error { return platform.AskToNotify(context.Background()) }
	case platform.OnMac && len(args) > 1 && args[0] == platform.JobRole:
		return func() error { return platform.RunJob(args[1:]) }
	}
	return nil
}
