package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/finish"
)

func (inv *invocation) finishCommand() *cobra.Command {
	var request finish.Request
	command := inv.builderCommand("finish", "Merge a builder's branch into its base, then clean the builder up", func(ctx context.Context, ref builder.Ref) error {
		request.Ref = ref
		result, err := finish.Finish.Do(ctx, inv.target, request)
		if err != nil {
			return err
		}
		inv.warn(result.Warnings...)
		return say(inv, result, result.Summary())
	})
	flags := command.Flags()
	for method, help := range map[finish.Method]string{
		finish.Merge: "merge it (the default)", finish.Squash: "merge it as one commit", finish.PullRequest: "push it and open a pull request with gh",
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
	return command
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
