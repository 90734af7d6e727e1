package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/feature/workspace/relink"
)

func (inv *invocation) relinkCommand() *cobra.Command {
	var request relink.Request
	command := &cobra.Command{
		Use: "relink [DIR]", Short: "Join builders to a repository that was moved or cloned again", Args: cobra.MaximumNArgs(1),
		Long: "Join builders, and the trash, to the repository at DIR or in the current folder, after it was moved or cloned again.\n" +
			"None of their work is changed.",
		RunE: inv.withView(func(ctx context.Context, seen view, args []string) error {
			request.Path = seen.folder
			if len(args) > 0 {
				request.Path = args[0]
			}
			result, err := relink.Relink.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			inv.warn(result.Warnings...)
			if err := say(inv, result, result.Summary()); err != nil || len(result.Failed) == 0 {
				return err
			}
			return errors.New(strings.Join(result.Failed, "\n"))
		}),
	}
	command.Flags().StringVar(&request.From, "from", "", "the `DIR` where it was, for a new clone in another place")
	return command
}
