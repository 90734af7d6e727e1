package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/setup/service"
	"github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/platform"
)

func (inv *invocation) machineCommand() *cobra.Command {
	add := &cobra.Command{
		Use: "add NAME SSH-TARGET | NAME -- COMMAND…", Short: "Show another machine's builders with this one's",
		Example: `  muster machine add box me@box.example.org
  muster machine add lab -- docker exec -i lab muster`,
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash < 0 && len(args) == 2 || dash == 1 && len(args) > 1 {
				return nil
			}
			return errors.New("give a name and an SSH target, or a name, -- and a command that runs muster there")
		},
	}
	add.RunE = inv.run(func(ctx context.Context, args []string) error {
		definition := machine.Definition{Name: args[0], Command: args[1:]}
		if add.ArgsLenAtDash() < 0 {
			definition.Target = args[1]
			definition.Command = nil
		}
		peer, err := machine.Add.Do(ctx, inv.target, definition)
		return inv.answerMachine(peer, err, "Added "+peer.Name+".")
	})
	named := func(use, short string, body func(context.Context, machine.Choice) error) *cobra.Command {
		return &cobra.Command{Use: use + " NAME", Short: short, Args: cobra.ExactArgs(1),
			RunE: inv.run(func(ctx context.Context, args []string) error {
				return body(ctx, machine.Choice{Name: args[0]})
			})}
	}
	remove := named("remove", "Take a machine off the list; its builders go on running there",
		func(ctx context.Context, chosen machine.Choice) error {
			removed, err := machine.Remove.Do(ctx, inv.target, chosen)
			if err != nil {
				return err
			}
			return say(inv, removed, "Removed "+chosen.Name+". Its builders go on running there.")
		})
	reconnect := named("reconnect", "Connect to a machine afresh, now", func(ctx context.Context, chosen machine.Choice) error {
		peer, err := machine.Reconnect.Do(ctx, inv.target, chosen)
		if err == nil && peer.Dark {
			err = errors.New(peer.Darkness())
		}
		return inv.answerMachine(peer, err, "Connected to "+peer.Name+".")
	})
	list := &cobra.Command{Use: "list", Short: "List the machines, and how each stands", Args: cobra.NoArgs,
		RunE: inv.withFleet(func(_ context.Context, seen view, _ []string) error {
			return answer(inv, map[string][]builder.Machine{"machines": seen.peers()}, func(out io.Writer) { printMachines(out, seen) })
		})}
	return group("machine", "Manage the other machines whose builders are shown", add, list, remove, reconnect, inv.installCommand())
}

// answerMachine warns of a machine that is on the list, but does not answer as it should.
func (inv *invocation) answerMachine(peer builder.Machine, err error, done string) error {
	if err != nil {
		return err
	}
	inv.warnOf(peer)
	return say(inv, peer, done)
}

func (inv *invocation) warnOf(peer builder.Machine) {
	if peer.Dark {
		inv.warn(peer.Darkness())
	} else if peer.Notice != "" {
		inv.warn(peer.Name + ": " + peer.Notice)
	}
}

// machines returns the machines that the view is of, this one first.
func (v view) peers() []builder.Machine {
	if v.machine != "" {
		return v.Machines
	}
	return append([]builder.Machine{{Name: builder.LocalMachine}}, v.Machines...)
}

func printMachines(out io.Writer, seen view) {
	for _, peer := range seen.peers() {
		builders := builder.Count(len(seen.On(builder.Elsewhere(peer.Name)).Builders), "builder")
		switch {
		case peer.Name == builder.LocalMachine:
			row(out, peer.Name, "this machine", builders, seen.Host)
		case peer.Dark:
			row(out, peer.Name, "dark", builders, peer.Via, peer.Trouble(time.Now()))
		default:
			row(out, peer.Name, "connected", builders, peer.Via, peer.Notice)
		}
	}
	if len(seen.Machines) == 0 {
		fmt.Fprintln(out, "No other machines yet. Add one with `muster machine add NAME me@host`.")
	}
}

func (inv *invocation) installCommand() *cobra.Command {
	var request machine.InstallRequest
	var withService bool
	command := &cobra.Command{
		Use:   "install NAME",
		Short: "Copy the headless muster to a machine, and offer its service",
		Args:  cobra.ExactArgs(1),
	}
	command.RunE = inv.run(func(ctx context.Context, args []string) error {
		request.Name = args[0]
		if request.From != "" {
			request.From, _ = filepath.Abs(request.From) // it fails to open if this does
		}
		installed, err := machine.Install.Do(ctx, inv.target, request)
		if err != nil {
			return err
		}
		inv.warnOf(installed.Machine)
		words := "Installed muster on " + request.Name + ", as " + installed.Path + "."
		const purpose = "adopts agents and brings architects back while this machine is away"
		if !command.Flags().Changed("service") && !installed.Dark && !inv.json {
			withService = inv.confirm(ctx, "Also run `muster serve` there as a user service? It "+purpose+".")
		}
		if !withService {
			return say(inv, installed, words+"\n`muster service on --machine "+request.Name+"` starts a service there that "+purpose+".")
		}
		outcome, err := service.Set.On(request.Name).Do(ctx, inv.target, service.Setting{Enabled: true})
		if err != nil {
			return fmt.Errorf("muster is installed as %s, but %w", installed.Path, err)
		}
		inv.warn(outcome.Warnings...)
		return say(inv, installed, words+" Its service is running.")
	})
	command.Flags().StringVar(&request.From, "from", "", "copy the program at `PATH` (default: the headless build that came with this one)")
	command.Flags().BoolVar(&withService, "service", false, "also start its user service, without asking")
	return command
}

func (inv *invocation) serviceCommand() *cobra.Command {
	set := func(use, short string, enabled bool) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs,
			RunE: inv.runAnywhere(func(ctx context.Context, _ []string) error {
				outcome, err := service.Set.Do(ctx, inv.target, service.Setting{Enabled: enabled})
				if err != nil {
					return err
				}
				inv.warn(outcome.Warnings...)
				return say(inv, outcome, use)
			})}
	}
	return group("service", "Switch the user service that runs `muster serve` on a server",
		set("on", "Start it, now and at every boot", true), set("off", "End it; builders are not touched", false))
}

// terminalCommand is the role that another machine's terminal runs here.
func (inv *invocation) terminalCommand() *cobra.Command {
	return &cobra.Command{Use: machine.TerminalRole + " WORD", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: inv.run(func(ctx context.Context, args []string) error {
			showing, err := machine.DecodeShowing(args[0])
			if err != nil {
				return err
			}
			// A server may not know the laptop's terminal, and tmux then refuses it.
			if _, unknown := errors.AsType[*exec.ExitError](exec.CommandContext(ctx, "tput", "longname").Run()); unknown {
				_ = os.Setenv("TERM", "xterm-256color")
			}
			if showing.Shell != "" {
				return platform.Become(platform.InFolder(showing.Shell, platform.UserShell(), "-l"))
			}
			return inv.attachTo(ctx, lifecycle.AttachRequest{Ref: showing.Attach.Ref, Dev: showing.Attach.Dev})
		})}
}
