package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/feature/workspace/project"
)

func (inv *invocation) trustCommand() *cobra.Command {
	var show, revoke bool
	command := &cobra.Command{
		Use: "trust", Short: "Show a workspace's setup, teardown, dev and check commands, and let them run", Args: cobra.NoArgs,
		Long: "Show a workspace's setup, teardown, dev and check commands, and let them run for as long as their text stays the same.",
		RunE: inv.withView(func(ctx context.Context, seen view, _ []string) error {
			here, err := seen.here()
			if err != nil {
				return err
			}
			commands, err := project.Review.Do(ctx, inv.target, workspace.Folder{Path: here})
			if err == nil && !show {
				commands, err = project.Trust.Do(ctx, inv.target, project.TrustRequest{Path: here, Digest: commands.Digest, Revoke: revoke})
			}
			if err != nil {
				return err
			}
			if commands.Digest == "" {
				return say(inv, commands, here+" has no commands.")
			}
			verdict := "These are not trusted."
			if commands.Trusted {
				verdict = "These are trusted."
			}
			return say(inv, commands, commands.String()+verdict)
		}),
	}
	command.Flags().BoolVar(&show, "show", false, "only show them")
	command.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	command.MarkFlagsMutuallyExclusive("show", "revoke")
	return command
}

// offerTrust asks somebody at a terminal about a workspace's commands. Its faults are left to the action that follows.
func (inv *invocation) offerTrust(ctx context.Context, ref builder.Ref) {
	if !inv.attended() {
		return
	}
	commands, err := project.Review.On(ref.Machine).Do(ctx, inv.target, workspace.Folder{Path: ref.Workspace})
	if err == nil && !commands.Trusted &&
		inv.confirm(ctx, ref.Workspace+ref.On()+" has commands to run as you:\n"+commands.String()+"Trust them?") {
		_, _ = project.Trust.On(ref.Machine).Do(ctx, inv.target, project.TrustRequest{Path: ref.Workspace, Digest: commands.Digest})
	}
}

func (inv *invocation) setupCommand() *cobra.Command {
	return inv.builderCommand("setup", "Run the workspace's setup in a builder's worktree again",
		func(ctx context.Context, ref builder.Ref) error {
			inv.offerTrust(ctx, ref)
			result, err := project.Setup.Do(ctx, inv.target, ref)
			if err != nil {
				return err
			}
			inv.warn(result.Warnings...)
			return say(inv, result, result.Output+"The worktree of "+ref.ID+" is set up.")
		})
}

func (inv *invocation) devCommand() *cobra.Command {
	start := inv.builderCommand("start", "Run the workspace's dev command in a builder's worktree",
		func(ctx context.Context, ref builder.Ref) error {
			inv.offerTrust(ctx, ref)
			if _, err := project.StartDev.Do(ctx, inv.target, ref); err != nil {
				return err
			}
			return say(inv, ref, "Started, with its ports from $PORT on. `muster dev attach "+ref.ID+"` shows it.")
		})
	stop := inv.builderCommand("stop", "Stop it", func(ctx context.Context, ref builder.Ref) error {
		if _, err := project.StopDev.Do(ctx, inv.target, ref); err != nil {
			return err
		}
		return say(inv, ref, "The dev server of "+ref.ID+" is stopped.")
	})
	return group("dev", "Manage a builder's dev server", start, stop,
		inv.builderCommand("attach", "Show it in this terminal", inv.attach(true)))
}
