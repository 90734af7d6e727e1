package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/app/source/hosted"
	"github.com/muster-app/muster/platform"
)

// builderCommand returns a command that takes one id.
func (inv *invocation) builderCommand(name, short string, body func(ctx context.Context, ref builder.Ref) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " ID", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, _ []string) error { return body(ctx, ref) }),
	}
}

func (inv *invocation) answerOutcome(outcome lifecycle.Outcome, err error, state string) error {
	if err != nil {
		return err
	}
	inv.warn(outcome.Warnings...)
	return answer(inv, outcome.Builder, func(out io.Writer) { fmt.Fprintf(out, "%s is %s.\n", outcome.ID, state) })
}

func (inv *invocation) stopCommand() *cobra.Command {
	return inv.builderCommand("stop", "Stop a builder; it is not offered for recovery", func(ctx context.Context, ref builder.Ref) error {
		outcome, err := lifecycle.Stop.Do(ctx, inv.target, ref)
		return inv.answerOutcome(outcome, err, "stopped")
	})
}

func (inv *invocation) startCommand() *cobra.Command {
	var fresh bool
	command := inv.builderCommand("start", "Start a stopped builder in its conversation", func(ctx context.Context, ref builder.Ref) error {
		outcome, err := lifecycle.Start.Do(ctx, inv.target, lifecycle.StartRequest{Ref: ref, Fresh: fresh})
		return inv.answerOutcome(outcome, err, "running")
	})
	command.Flags().BoolVar(&fresh, "fresh", false, "start a new conversation if the old one is gone")
	return command
}

func (inv *invocation) attachCommand() *cobra.Command {
	return inv.builderCommand("attach", "Show a builder in this terminal; Ctrl-b d leaves it running", inv.attach(false))
}

func (inv *invocation) attach(dev bool) func(context.Context, builder.Ref) error {
	return func(ctx context.Context, ref builder.Ref) error {
		return inv.attachTo(ctx, lifecycle.AttachRequest{Ref: ref, Tmux: os.Getenv("TMUX"), Dev: dev})
	}
}

func (inv *invocation) attachTo(ctx context.Context, request lifecycle.AttachRequest) error {
	command, err := lifecycle.Attach.Do(ctx, inv.target, request)
	if err != nil {
		return err
	}
	if !isatty.IsTerminal(os.Stdin.Fd()) {
		return errors.New("attach needs a terminal; run it in one")
	}
	inv.flushWarnings(nil)
	inv.app.Fleet.Close()
	// Waiting inside the worktree, the client would keep it from being cleaned up.
	if err := os.Chdir("/"); err != nil {
		return err
	}
	return platform.Become(command.Argv)
}

func (inv *invocation) sendCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use: "send ID TEXT", Short: "Give a builder a message; at a dialog or a draft it is held until that clears",
		Args: cobra.MinimumNArgs(2), ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, words []string) error {
			text := strings.Join(words, " ")
			delivery, err := lifecycle.Send.Do(ctx, inv.target, lifecycle.SendRequest{Ref: ref, Text: text, Force: force})
			if err != nil {
				if len(text) > lifecycle.MaxText || strings.TrimSpace(text) == "" {
					return err
				}
				return fmt.Errorf("%w\nYour message was:\n%s", err, text)
			}
			return say(inv, delivery, delivery.Summary())
		}),
	}
	command.Flags().BoolVar(&force, "force", false, "type it though the screen looks like a dialog, a draft or a shell")
	return command
}

func (inv *invocation) discardCommand() *cobra.Command {
	return inv.builderCommand("discard", "Take back the messages that are held for a builder",
		func(ctx context.Context, ref builder.Ref) error {
			discarded, err := lifecycle.DiscardHeld.Do(ctx, inv.target, ref)
			if err != nil {
				return err
			}
			return say(inv, discarded, "Discarded:\n"+strings.Join(discarded.Messages, "\n"))
		})
}

// courierCommand is the role that delivers held messages, which Muster starts itself.
func (inv *invocation) courierCommand() *cobra.Command {
	return &cobra.Command{
		Use: hosted.CourierRole + " KEY", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: inv.run(func(ctx context.Context, args []string) error { return inv.app.Deliver(ctx, args[0]) }),
	}
}

func (inv *invocation) gateCommand(
	use, short, done string, args cobra.PositionalArgs, which action.Action[gate.Answer, gate.Outcome],
) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: args, ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, words []string) error {
			outcome, err := which.Do(ctx, inv.target, gate.Answer{Ref: ref, Text: strings.Join(words, " ")})
			if err != nil {
				return err
			}
			inv.warn(outcome.Warnings...)
			return say(inv, outcome, fmt.Sprintf("%s %s of %s.", done, outcome.Gate, ref.ID))
		}),
	}
}
