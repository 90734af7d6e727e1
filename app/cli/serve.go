package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/instance"
)

func addListenFlag(command *cobra.Command, address *string) {
	command.Flags().StringVar(address, "listen", "", "also serve the API on `127.0.0.1:PORT`, to holders of the key")
}

func (inv *invocation) serveCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use: "serve", Short: "Do what the tray does, with no desktop: watch, adopt and serve the API", Args: cobra.NoArgs,
		RunE: inv.withView(func(ctx context.Context, _ view, _ []string) error {
			private, err := instance.Listen(inv.app.Paths, instance.API)
			if errors.Is(err, instance.ErrRunning) {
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
			instance.StartLog(inv.app.Paths, "serve")
			_ = os.Chdir("/") // in a worktree, it would keep that from being cleaned up
			return inv.app.Serve(ctx, private, public)
		}),
	}
	addListenFlag(command, &address)
	return command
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
