package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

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

func doneOf(outcome lifecycle.Outcome, state string) done {
	return done{outcome.Builder, func(out io.Writer) { fmt.Fprintf(out, "%s is %s.\n", outcome.ID, state) }, outcome.Warnings}
}

func (inv *invocation) stopCommand() *cobra.Command {
	const short = "Stop builders; they are not offered for recovery"
	return inv.severalCommand("stop", short, func(ctx context.Context, ref builder.Ref) (done, error) {
		outcome, err := lifecycle.Stop.Do(ctx, inv.target, ref)
		return doneOf(outcome, "stopped"), err
	})
}

func (inv *invocation) sleepCommand() *cobra.Command {
	const short = "End idle agents' processes until a message or an attach wakes them"
	return inv.severalCommand("sleep", short, func(ctx context.Context, ref builder.Ref) (done, error) {
		outcome, err := lifecycle.Sleep.Do(ctx, inv.target, ref)
		return doneOf(outcome, "asleep"), err
	})
}

func (inv *invocation) startCommand() *cobra.Command {
	const short = "Start stopped builders in their conversations"
	var fresh bool
	command := inv.severalCommand("start", short, func(ctx context.Context, ref builder.Ref) (done, error) {
		outcome, err := lifecycle.Start.Do(ctx, inv.target, lifecycle.StartRequest{Ref: ref, Fresh: fresh})
		return doneOf(outcome, "running"), err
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
	var force, wait bool
	var how waiting
	command := &cobra.Command{
		Use: "send ID TEXT", Short: "Give a builder a message; at a dialog or a draft it is held until that clears",
		Args: cobra.MinimumNArgs(2), ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, words []string) error {
			text, err := messageOf(words)
			if err != nil {
				return err
			}
			delivery, err := lifecycle.Send.Do(ctx, inv.target, lifecycle.SendRequest{Ref: ref, Text: text, Force: force})
			if err != nil {
				if len(text) > lifecycle.MaxText || strings.TrimSpace(text) == "" {
					return err
				}
				return fmt.Errorf("%w\nYour message was:\n%s", err, text)
			}
			if wait {
				return inv.awaitReply(ctx, ref, how)
			}
			return say(inv, delivery, delivery.Summary())
		}),
	}
	command.Flags().BoolVar(&force, "force", false, "type it though the screen looks like a dialog, a draft or a shell")
	command.Flags().BoolVar(&wait, "wait", false, "wait for the turn that it begins, and print the reply")
	how.addTimeout(command)
	return command
}

// messageOf joins a message's words. A lone dash stands for standard input.
func messageOf(words []string) (string, error) {
	if len(words) != 1 || words[0] != "-" {
		return strings.Join(words, " "), nil
	}
	text, err := io.ReadAll(io.LimitReader(os.Stdin, lifecycle.MaxText+1))
	if err == nil && len(text) <= lifecycle.MaxText && !utf8.Valid(text) {
		err = errors.New("the message is not UTF-8; convert it first")
	}
	return strings.TrimPrefix(string(text), "\ufeff"), err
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
