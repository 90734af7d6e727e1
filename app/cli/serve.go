package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/app/role"
)

func addListenFlag(command *cobra.Command, address *string) {
	command.Flags().StringVar(address, "listen", "", "also serve the API on `127.0.0.1:PORT`, to holders of the key")
}

func (inv *invocation) serveCommand() *cobra.Command {
	var address string
	var onPipe bool
	command := &cobra.Command{
		Use: "serve", Short: "Do what the tray does, with no desktop: watch, adopt and serve the API", Args: cobra.NoArgs,
		RunE: inv.run(func(ctx context.Context, _ []string) error {
			if onPipe {
				return inv.servePipe(ctx)
			}
			if _, err := inv.look(ctx, false); err != nil {
				return err
			}
			private, err := role.Listen(inv.app.Paths, role.API)
			if errors.Is(err, role.ErrRunning) {
				return errors.New("a tray or another `muster serve` already serves the API; end that one first")
			}
			if err != nil {
				return err
			}
			defer private.Close()
			public, err := inv.app.ListenTCP(address, inv.stdout)
			if err != nil {
				return err
			}
			inv.flushWarnings(nil)
			role.StartLog(inv.app.Paths, "serve")
			_ = os.Chdir("/") // in a worktree, it would keep that from being cleaned up
			return inv.app.Serve(ctx, private, public)
		}),
	}
	addListenFlag(command, &address)
	command.Flags().BoolVar(&onPipe, machine.PipeFlag[2:], false, "serve one other machine's Muster, on standard input and output")
	command.MarkFlagsMutuallyExclusive("listen", machine.PipeFlag[2:])
	return command
}

func (inv *invocation) servePipe(ctx context.Context) error {
	if isatty.IsTerminal(os.Stdin.Fd()) {
		return errors.New("this needs a pipe, and has a terminal; take -t out of the machine's command")
	}
	// A state that cannot be read is the reason that the other side shows.
	if _, err := inv.app.Store.Read(ctx); err != nil {
		return err
	}
	// Handled, a write to a lost connection fails; otherwise it would end the process in the middle of an action.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if home, err := os.UserHomeDir(); err != nil || os.Chdir(home) != nil {
		_ = os.Chdir("/")
	}
	return inv.app.ServePipe(ctx, os.Stdin, inv.exact)
}

func (inv *invocation) apiKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "api-key", Short: "Print the key that requests over --listen need", Args: cobra.NoArgs,
		RunE: inv.run(func(ctx context.Context, _ []string) error {
			key, err := api.Key(ctx, inv.app.Paths)
			if err != nil {
				return err
			}
			return answer(inv, map[string]string{"key": key}, func(out io.Writer) { fmt.Fprintln(out, key) })
		}),
	}
}
