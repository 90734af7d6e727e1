package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
)

type leftover struct {
	Workspace string `json:"workspace"`
	builder.Leftover
}

func (inv *invocation) leftoverCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List them, with their size and what they hold", Args: cobra.NoArgs,
		RunE: inv.withView(func(ctx context.Context, seen view, _ []string) error {
			// Not the scoped view: another workspace's builder may own a worktree of this one.
			snapshot, err := inv.app.Detailed().Snapshot(ctx)
			if seen.machine != "" {
				snapshot = inv.detailed(ctx, seen).Snapshot
				err = action.Reachable(snapshot.Machine(seen.machine))
			}
			if err != nil {
				return err
			}
			leftovers := []leftover{}
			for _, plot := range snapshot.Plots {
				for _, one := range plot.Leftovers {
					if seen.only == "" || seen.only == plot.Path {
						leftovers = append(leftovers, leftover{Workspace: plot.Path, Leftover: one})
					}
				}
			}
			return answer(inv, map[string][]leftover{"leftovers": leftovers}, func(out io.Writer) {
				for _, one := range leftovers {
					row(out, one.Path, one.Branch, builder.Size(one.Bytes), one.Holds)
				}
				if len(leftovers) == 0 {
					fmt.Fprintln(out, "No leftovers.")
				}
			})
		}),
	}
	cleanup := &cobra.Command{
		Use: "cleanup PATH", Short: "Move one to the trash", Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, _ view, args []string) error {
			result, err := cleanup.CleanupLeftover.Do(ctx, inv.target, cleanup.LeftoverRequest{Path: args[0]})
			if err != nil {
				return err
			}
			return answer(inv, result, func(out io.Writer) { printCleanup(out, result, false) })
		}),
	}
	return group("leftover", "Manage the worktrees that no builder owns", list, cleanup)
}
