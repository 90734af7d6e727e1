package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/inspect"
	"github.com/muster-app/muster/app/worktree"
)

func (inv *invocation) peekCommand() *cobra.Command {
	return inv.builderCommand("peek", "Print a builder's last screen", func(ctx context.Context, ref builder.Ref) error {
		screen, err := inspect.Peek.Do(ctx, inv.app, ref)
		if err != nil {
			return err
		}
		return say(inv, screen, screen.Text)
	})
}

func (inv *invocation) diffCommand() *cobra.Command {
	return inv.builderCommand("diff", "Print a builder's work against its base, committed or not", func(ctx context.Context, ref builder.Ref) error {
		changes, err := inspect.Diff.Do(ctx, inv.app, ref)
		if err != nil {
			return err
		}
		if changes.Cut {
			inv.warn(fmt.Sprintf("the diff is cut at %d MiB; use git for the rest", worktree.MaxDiff>>20))
		}
		if inv.json {
			return answer(inv, changes, nil)
		}
		if out, isFile := inv.stdout.(*os.File); isFile && isatty.IsTerminal(out.Fd()) {
			changes.Patch = strings.ReplaceAll(changes.Patch, "\x1b", "^[") // a file's text must not steer the terminal
		}
		_, err = io.WriteString(inv.stdout, changes.Patch)
		return err
	})
}
