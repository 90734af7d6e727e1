package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/inspect"
	"github.com/muster-app/muster/app/worktree"
)

func (inv *invocation) peekCommand() *cobra.Command {
	return inv.builderCommand("peek", "Print a builder's last screen", func(ctx context.Context, ref builder.Ref) error {
		screen, err := inspect.Peek.Do(ctx, inv.target, ref)
		if err != nil {
			return err
		}
		return say(inv, screen, screen.Text)
	})
}

func (inv *invocation) diffCommand() *cobra.Command {
	return inv.builderCommand("diff", "Print a builder's work against its base, committed or not", func(ctx context.Context, ref builder.Ref) error {
		changes, err := inspect.Diff.Do(ctx, inv.target, ref)
		if err != nil {
			return err
		}
		if changes.Cut {
			inv.warn(fmt.Sprintf("the diff is cut at %d MiB; use git for the rest", worktree.MaxDiff>>20))
		}
		return printPatch(inv, changes, changes.Patch)
	})
}

// printPatch prints a patch exactly, except to a terminal, which a file's text must not steer.
func printPatch[T any](inv *invocation, result T, patch string) error {
	if inv.json {
		return answer(inv, result, nil)
	}
	if out, isFile := inv.exact.(*os.File); isFile && isatty.IsTerminal(out.Fd()) {
		patch = builder.Printable(patch)
	}
	_, err := io.WriteString(inv.exact, patch)
	return err
}
