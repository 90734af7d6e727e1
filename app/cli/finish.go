package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/review/finish"
)

func (inv *invocation) finishCommand() *cobra.Command {
	var request finish.Request
	command := inv.builderCommand("finish", "Merge a builder's branch into its base, then clean the builder up",
		func(ctx context.Context, ref builder.Ref) error {
			request.Ref = ref
			result, err := finish.Finish.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			inv.warn(result.Warnings...)
			return say(inv, result, result.Summary())
		})
	var undo bool
	forward := command.RunE
	back := inv.withView(inv.undoFinish)
	command.RunE = func(command *cobra.Command, args []string) error {
		if undo {
			return back(command, args)
		}
		// An unset variable in a script must not pass for no choice.
		for name, value := range map[string]string{"into": request.Into, "branch": request.Branch} {
			if command.Flags().Changed(name) && value == "" {
				return usage("--%s takes the name of a branch", name)
			}
		}
		return forward(command, args)
	}
	flags := command.Flags()
	for method, help := range map[finish.Method]string{
		finish.Merge: "merge it (the default)", finish.Squash: "merge it as one commit",
		finish.PullRequest: "push it and open a pull request with gh",
	} {
		flags.BoolFunc(string(method), help, func(value string) error {
			if chosen, err := strconv.ParseBool(value); !chosen {
				return err
			}
			request.Method = method
			return nil
		})
	}
	command.MarkFlagsMutuallyExclusive(string(finish.Merge), string(finish.Squash), string(finish.PullRequest))
	flags.StringVarP(&request.Message, "message", "m", "", "the commit's message, or the pull request's title and body")
	flags.BoolVar(&request.Keep, "keep", false, "do not clean the builder up")
	flags.StringVar(&request.Into, "into", "", "land on `BRANCH` (default: the one that it began on)")
	flags.StringVar(&request.Branch, "branch", "", "land `BRANCH`, where it has work on several")
	flags.BoolVar(&request.NoVerify, "no-verify", false, "pass the repository's hooks")
	flags.BoolVar(&undo, "undo", false, "take its finish back: move the base back, and restore the builder")
	for _, other := range []string{"merge", "squash", "pr", "message", "keep", "into", "branch", "no-verify"} {
		command.MarkFlagsMutuallyExclusive("undo", other)
	}
	return command
}

// undoFinish finds its builder in the list or in the trash. One that has been purged since is taken to be this workspace's.
func (inv *invocation) undoFinish(ctx context.Context, seen view, args []string) error {
	listing, err := inv.trashed(ctx, seen)
	if err != nil {
		return err
	}
	refs := builder.Refs(seen.Builders)
	add := func(entries []cleanup.Entry) {
		for _, entry := range entries {
			if !slices.Contains(refs, entry.Ref) {
				refs = append(refs, entry.Ref)
			}
		}
	}
	add(listing.Entries)
	if !slices.ContainsFunc(refs, func(ref builder.Ref) bool { return ref.ID == args[0] }) && inv.machine == "" {
		add(inv.trashedElsewhere(ctx))
	}
	ref, err := seen.resolve(refs, args[0])
	if _, absent := errors.AsType[*builder.NotFoundError](err); absent {
		ref = builder.Ref{ID: args[0]}
		ref.Workspace, err = seen.here()
	}
	if err != nil {
		return err
	}
	undone, err := finish.Undo.Do(ctx, inv.target, ref)
	if err != nil {
		return err
	}
	inv.warn(undone.Warnings...)
	return say(inv, undone, undone.Summary())
}

func (inv *invocation) cleanupMerged(ctx context.Context, seen view, dryRun bool) error {
	batch := finish.Batch{Builders: builder.Refs(finish.Merged(inv.detailed(ctx, seen).Snapshot))}
	if dryRun {
		return answer(inv, batch, func(out io.Writer) {
			fmt.Fprintln(out, builder.Count(len(batch.Builders), "merged builder")+" would be cleaned up.")
			for _, ref := range batch.Builders {
				row(out, ref.ID, ref.Workspace)
			}
		})
	}
	swept, err := finish.CleanupMerged.Do(ctx, inv.target, batch)
	if err != nil {
		return err
	}
	inv.warn(swept.Kept...)
	return answer(inv, swept, func(out io.Writer) {
		for _, result := range swept.Cleaned {
			inv.warn(result.Warnings...)
			fmt.Fprintf(out, "Cleaned up %s. %s\n", result.ID, result.Summary())
		}
		if len(batch.Builders) == 0 {
			fmt.Fprintln(out, "No builder is merged.")
		}
	})
}
