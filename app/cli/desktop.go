package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/feature/setup/autostart"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/platform"
)

func (inv *invocation) autostartCommand() *cobra.Command {
	show := func(setting autostart.Setting, err error) error {
		if err != nil {
			return err
		}
		inv.warn(setting.Warnings...)
		word := "off"
		if setting.Enabled {
			word = "on"
		}
		return answer(inv, setting, func(out io.Writer) { fmt.Fprintln(out, word) })
	}
	set := func(use, short string, enabled bool) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: inv.run(func(ctx context.Context, _ []string) error {
			return show(autostart.Set.Do(ctx, inv.target, autostart.Setting{Enabled: enabled}))
		})}
	}
	status := &cobra.Command{Use: "status", Short: "Print on or off", Args: cobra.NoArgs,
		RunE: inv.run(func(context.Context, []string) error {
			enabled, err := platform.AutostartEnabled()
			return show(autostart.Setting{Enabled: enabled}, err)
		})}
	mend := &cobra.Command{Use: "mend", Short: "If it is on, and its program has gone, point it at this one", Args: cobra.NoArgs,
		RunE: inv.run(func(context.Context, []string) error {
			return autostart.Mend(inv.app.Paths)
		})}
	return group("autostart", "Switch launch at login", set("on", "Launch Muster at login", true),
		set("off", "Do not launch Muster at login", false), status, mend)
}

func (inv *invocation) openCommand() *cobra.Command {
	return &cobra.Command{
		Use: "open " + strings.Join(role.WindowNames, "|"), Short: "Open and raise a window",
		ValidArgs: role.WindowNames, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: inv.run(func(_ context.Context, args []string) error {
			// A window is a client of the tray.
			if !role.Answers(inv.app.Paths, role.API) && platform.HasDisplay() {
				if err := role.StartSelf("--login"); err != nil {
					return err
				}
			}
			return role.OpenWindow(inv.app.Paths, args[0])
		}),
	}
}

func (inv *invocation) quitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "quit", Short: "End the tray and close its windows; builders keep running", Args: cobra.NoArgs,
		RunE: inv.run(func(ctx context.Context, _ []string) error {
			if err := role.Quit(ctx, inv.app.Paths); err != nil {
				return err
			}
			return say(inv, struct{}{}, "The tray is not running now. Your builders are not affected.")
		}),
	}
}

// windowCommand is the role of the windows' process, which Muster starts itself.
func (inv *invocation) windowCommand(desktop Desktop) *cobra.Command {
	return &cobra.Command{
		Use: "window NAME", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: inv.run(func(ctx context.Context, args []string) error { return desktop.Window(ctx, inv.app.Paths, args[0]) }),
	}
}
