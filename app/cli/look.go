package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/tool/git"
)

func (inv *invocation) peekCommand() *cobra.Command {
	return inv.builderCommand("peek", "Print a builder's last screen, or its last words", func(ctx context.Context, ref builder.Ref) error {
		screen, err := inspect.Peek.Do(ctx, inv.target, ref)
		if err != nil {
			return err
		}
		defer inv.markShown(ctx, ref)
		return say(inv, screen, screen.Text)
	})
}

// markShown clears a builder's unread mark if a person has been shown it, and leaves it for a script.
func (inv *invocation) markShown(ctx context.Context, ref builder.Ref) {
	// An agent's shell may have a terminal too.
	if inv.toTerminal() && !inv.json && os.Getenv("MUSTER_BUILDER") == "" {
		_, _ = inspect.MarkRead.Do(ctx, inv.target, ref) // a full disk must not keep a builder from being looked at
	}
}

func (inv *invocation) toTerminal() bool {
	out, isFile := inv.exact.(*os.File)
	return isFile && isatty.IsTerminal(out.Fd())
}

func (inv *invocation) dismissCommand() *cobra.Command {
	const short = "Clear the mark of a failed or interrupted turn, or of a pull request's news, and tell the agent nothing"
	return inv.builderCommand("dismiss", short, func(ctx context.Context, ref builder.Ref) error {
		if _, err := inspect.Dismiss.Do(ctx, inv.target, ref); err != nil {
			return err
		}
		return say(inv, ref, "Dismissed.")
	})
}

func (inv *invocation) diffCommand() *cobra.Command {
	var request inspect.DiffRequest
	command := inv.builderCommand("diff", "Print a builder's work against its base, committed or not",
		func(ctx context.Context, ref builder.Ref) error {
			request.Ref = ref
			changes, err := inspect.Diff.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			if changes.Cut {
				inv.warn(fmt.Sprintf("the diff is cut at %d MiB; use git for the rest", git.MaxDiff>>20))
			}
			defer inv.markShown(ctx, ref)
			return printPatch(inv, changes, changes.Patch)
		})
	command.Flags().BoolVar(&request.Uncommitted, "uncommitted", false, "leave out what it has committed")
	command.Flags().StringVar(&request.Against, "against", "", "compare it with the builder `OTHER`, in place of its base")
	command.MarkFlagsMutuallyExclusive("uncommitted", "against")
	return command
}

// printPatch prints a patch exactly, except to a terminal, which a file's text must not steer.
func printPatch[T any](inv *invocation, result T, patch string) error {
	if inv.json {
		return answer(inv, result, nil)
	}
	if inv.toTerminal() {
		patch = builder.Printable(patch)
	}
	_, err := io.WriteString(inv.exact, patch)
	return err
}
