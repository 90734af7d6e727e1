// Package cli is the command line. A command parses, asks an action, and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app"
	"github.com/muster-app/muster/app/base/release"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/app/feature/setup/doctor"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Desktop is the roles that need a screen, which this package may not import.
type Desktop struct {
	Tray          func(ctx context.Context, machine *app.App, options role.TrayOptions) error
	Window        func(ctx context.Context, paths config.Paths, name string) error
	Notifications doctor.Notifications
}

// usageError is a mistake in the command line that only the command itself can see.
type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs a command line and returns the exit status.
func Main(args []string, stdout, stderr io.Writer, desktop Desktop) int {
	// SIGHUP too: a builder that cleans itself up loses its terminal on the way.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer platform.EndLoginShell()
	cobra.MousetrapHelpText = "" // on Windows, a double click starts the tray
	inv := &invocation{stdout: printable{stdout}, stderr: printable{stderr}, exact: stdout}
	root := inv.rootCommand(desktop)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(slow.Telling(ctx, waitTeller(inv.stderr)))
	inv.flushWarnings(err)
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("cancelled")
	}
	fmt.Fprintln(inv.stderr, "muster:", err)
	if _, misuse := errors.AsType[usageError](err); misuse || !inv.began {
		fmt.Fprintf(stderr, "Run `%s --help` for the usage.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}

// waitTeller returns what says, once for each, what a command has long been waiting for.
func waitTeller(stderr io.Writer) func(what string) {
	told := map[string]bool{"": true}
	return func(what string) {
		if !told[what] {
			told[what] = true
			fmt.Fprintf(stderr, "muster: waiting for %s; Ctrl-C cancels\n", what)
		}
	}
}

// Root returns the tree of commands, to be described and not run.
func Root() *cobra.Command { return new(invocation).rootCommand(Desktop{}) }

func (inv *invocation) rootCommand(desktop Desktop) *cobra.Command {
	var options role.TrayOptions
	root := &cobra.Command{
		Use:   "muster",
		Short: "Muster brings your coding agents back after a restart",
		Long: "Muster runs coding agents, each in a git worktree, and offers to bring them back after a restart.\n\n" +
			"With no command it runs the tray. A second start opens the window instead.",
		Version: release.Version, SilenceErrors: true, SilenceUsage: true,
		RunE: inv.run(func(ctx context.Context, _ []string) error { return desktop.Tray(ctx, inv.app, options) }),
	}
	root.SetVersionTemplate("muster {{.Version}}\n")
	root.Flags().BoolVar(&options.AtLogin, "login", false, "open no window (what launch at login runs)")
	addListenFlag(root, &options.Listen)
	root.Flags().Func("home", "use `DIR` as MUSTER_HOME, where no variable can be set", func(dir string) error {
		return os.Setenv("MUSTER_HOME", dir)
	})
	root.PersistentFlags().BoolVar(&inv.json, "json", false, "print one JSON object")
	root.PersistentFlags().StringVar(&inv.workspace, "workspace", "", "act in the workspace at `DIR`")
	root.PersistentFlags().StringVar(&inv.machine, "machine", "", "act on the machine `NAME` only; this one is local")
	root.AddCommand(
		inv.spawnCommand(), inv.listCommand(), inv.recoverCommand(),
		inv.stopCommand(), inv.startCommand(), inv.attachCommand(), inv.sendCommand(),
		inv.waitCommand(), inv.sleepCommand(), inv.skillCommand(),
		inv.inboxCommand(), inv.answerCommand(), inv.renameCommand(), inv.moveInCommand(),
		inv.continueCommand(), inv.dismissCommand(), inv.logCommand(),
		inv.cleanupCommand(), inv.restoreCommand(), inv.trashCommand(), inv.relinkCommand(),
		inv.peekCommand(), inv.diffCommand(), inv.discardCommand(), inv.courierCommand(), inv.finishCommand(), inv.leftoverCommand(),
		inv.commentCommand(), inv.commitCommand(), inv.updateCommand(), inv.pullRequestCommand(),
		inv.checkpointsCommand(), inv.rewindCommand(), inv.rebuildCommand(), inv.forkCommand(), inv.searchCommand(), inv.usageCommand(),
		inv.handoffCommand(), inv.waiterCommand(), inv.incomingCommand(), inv.pickupCommand(), inv.takebackCommand(),
		inv.runCommand(), inv.runnerCommand(), inv.historyCommand(), inv.environmentCommand(),
		inv.trustCommand(), inv.setupCommand(), inv.devCommand(),
		inv.gateCommand("approve ID", "Approve the gate of Codev's that a builder waits at", "Approved", cobra.ExactArgs(1), gate.Approve),
		inv.gateCommand("request-changes ID TEXT", "Tell a builder at a gate of Codev's what to change",
			"Asked for changes at", cobra.MinimumNArgs(2), gate.RequestChanges),
		inv.workspaceCommand(), inv.architectCommand(), inv.autostartCommand(),
		inv.machineCommand(), inv.serviceCommand(), inv.terminalCommand(),
		inv.openCommand(), inv.quitCommand(), inv.windowCommand(desktop),
		inv.serveCommand(), inv.apiKeyCommand(), inv.doctorCommand(desktop), inv.manualCommand(),
	)
	return root
}

// group returns a command that only holds others.
func group(use, short string, members ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			names := ""
			for _, member := range members {
				names += "|" + member.Name()
			}
			return usage("say what to do: %s %s", command.CommandPath(), names[1:])
		},
	}
	command.AddCommand(members...)
	return command
}
