package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
)

func (inv *invocation) renameCommand() *cobra.Command {
	var request lifecycle.RenameRequest
	command := &cobra.Command{
		Use: "rename ID [NEW-ID] [--title TEXT]", Short: "Give a builder another id or title; its branch and folder keep their names",
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, words []string) error {
			request.Ref = ref
			request.NewID = strings.Join(words, "")
			if request.NewID+request.Title == "" {
				return usage("give a new id, --title, or both")
			}
			b, err := lifecycle.Rename.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			return say(inv, b, strings.TrimSuffix("It is now "+b.ID+" · "+b.Title, " · "))
		}),
	}
	command.Flags().StringVar(&request.Title, "title", "", "what it works on")
	return command
}

func (inv *invocation) moveInCommand() *cobra.Command {
	var cancel bool
	command := inv.builderCommand("move-in", "Take a hand-started agent over, at the end of its turn",
		func(ctx context.Context, ref builder.Ref) error {
			outcome, err := lifecycle.MoveIn.Do(ctx, inv.target, lifecycle.MoveRequest{Ref: ref, Cancel: cancel})
			if err != nil {
				return err
			}
			inv.warn(outcome.Warnings...)
			return say(inv, outcome.Builder, lifecycle.MoveWords(outcome.Builder))
		})
	command.Flags().BoolVar(&cancel, "cancel", false, "leave it where it is after all")
	return command
}
