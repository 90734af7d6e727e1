package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/locate"
)

type workspaceListing struct {
	Workspaces []workspace.Folder `json:"workspaces"`
}

func (inv *invocation) workspaceCommand() *cobra.Command {
	list := func(ctx context.Context, words func(io.Writer, workspaceListing)) error {
		seen, err := inv.look(ctx, false)
		if err != nil {
			return err
		}
		result := workspaceListing{Workspaces: []workspace.Folder{}}
		for _, path := range seen.Workspaces {
			result.Workspaces = append(result.Workspaces, workspace.Folder{Path: path})
		}
		inv.warnOf(seen.Machine(seen.machine))
		return answer(inv, result, func(out io.Writer) { words(out, result) })
	}
	change := func(use, short, done string, which action.Action[workspace.Folder, workspace.Folder]) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cobra.ExactArgs(1),
			RunE: inv.runAnywhere(func(ctx context.Context, args []string) error {
				if args[0] == "." {
					args[0], _ = locate.Canonical(".") // another machine's own would be its home
				}
				folder, err := which.Do(ctx, inv.target, workspace.Folder{Path: args[0]})
				if err != nil {
					return err
				}
				return list(ctx, func(out io.Writer, _ workspaceListing) { fmt.Fprintln(out, done, folder.Path) })
			}),
		}
	}
	return group("workspace", "Manage the ordered list of workspace folders",
		change("add DIR", "Put a folder at the end of the list", "Added", workspace.Add),
		change("remove DIR", "Take a folder off the list; the folder and its builders stay", "Removed", workspace.Remove),
		&cobra.Command{
			Use: "list", Short: "List the workspaces", Args: cobra.NoArgs,
			RunE: inv.runAnywhere(func(ctx context.Context, _ []string) error { return list(ctx, printWorkspaces) }),
		},
	)
}

func printWorkspaces(out io.Writer, listing workspaceListing) {
	for _, folder := range listing.Workspaces {
		fmt.Fprintln(out, builder.OneLine(folder.Path))
	}
	if len(listing.Workspaces) == 0 {
		fmt.Fprintln(out, "No workspaces yet. Spawning a builder adds one, as does `muster workspace add DIR`.")
	}
}
