package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/tend"
)

// waiting is how a command waits.
type waiting struct {
	// first returns once any one has come to rest.
	first   bool
	timeout time.Duration
}

func (w *waiting) addTimeout(command *cobra.Command) {
	command.Flags().DurationVar(&w.timeout, "timeout", 0, "give up after `D`, such as 90s or 10m")
}

type waited struct {
	Builders []builder.Builder `json:"builders"`
}

func (inv *invocation) waitCommand() *cobra.Command {
	var how waiting
	command := &cobra.Command{
		Use: "wait ID…", Short: "Wait until builders' turns are over; it exits 1 if one needs you or has stopped",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeIDs,
		RunE: inv.runAnywhere(func(ctx context.Context, ids []string) error {
			refs, err := inv.findAll(ctx, ids)
			if err != nil {
				return err
			}
			rested, trouble := inv.await(ctx, refs, how)
			return errors.Join(trouble, answer(inv, waited{Builders: rested}, func(out io.Writer) {
				for _, b := range rested {
					if tend.Trouble(b) == "" {
						fmt.Fprintf(out, "%s has finished its turn.\n", b.ID)
					}
				}
			}))
		}),
	}
	command.Flags().BoolVar(&how.first, "any", false, "return as soon as one of them has come to rest")
	how.addTimeout(command)
	return command
}

// await returns the builders that have come to rest, in the order in which they were named, and all that is wrong.
func (inv *invocation) await(ctx context.Context, refs []builder.Ref, how waiting) ([]builder.Builder, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var tooLong <-chan time.Time
	if how.timeout > 0 {
		tooLong = time.After(how.timeout)
	}
	rested := make([]builder.Builder, len(refs))
	faults := make([]error, len(refs))
	type arrival struct {
		i     int
		b     builder.Builder
		fault error
	}
	arrived := make(chan arrival, len(refs))
	for i, ref := range refs {
		if !how.first || i == 0 {
			faults[i] = fmt.Errorf("%s is still at work after %s", namesOf(refs, i, how.first), how.timeout)
		}
		go func() {
			b, err := tend.Wait.Do(ctx, inv.target, tend.WaitRequest{Ref: ref, By: inv.caller()})
			arrived <- arrival{i, b, err}
		}()
	}
	for left := len(refs); left > 0; left-- {
		select {
		case <-tooLong:
			left = 0
		case one := <-arrived:
			if how.first {
				clear(faults)
				left = 0
			}
			rested[one.i] = one.b
			faults[one.i] = errors.Join(one.fault, troubleOf(one.b))
		}
	}
	return slices.DeleteFunc(rested, func(b builder.Builder) bool { return b.ID == "" }), errors.Join(faults...)
}

func namesOf(refs []builder.Ref, i int, all bool) string {
	if all && len(refs) > 1 {
		return "each of them"
	}
	return refs[i].ID
}

func troubleOf(b builder.Builder) error {
	trouble := tend.Trouble(b)
	if trouble == "" {
		return nil
	}
	cause := b.Problem
	if b.Attention != nil && !b.Attention.Is(builder.IsUnread) {
		cause = b.Attention.Text
	}
	return errors.New(strings.TrimSuffix(b.ID+" "+trouble+": "+builder.OneLine(cause), ": "))
}

type replied struct {
	Builder builder.Builder `json:"builder"`
	Reply   string          `json:"reply"`
}

// awaitReply waits for the turn that a message has begun, and prints the reply.
func (inv *invocation) awaitReply(ctx context.Context, ref builder.Ref, how waiting) error {
	rested, err := inv.await(ctx, []builder.Ref{ref}, how)
	if err != nil {
		return fmt.Errorf("the message is sent, but %w", err)
	}
	conversation, err := inspect.Log.Do(ctx, inv.target, inspect.LogRequest{Ref: ref, Last: true})
	if err != nil {
		return fmt.Errorf("the turn is over, but %w", err)
	}
	defer inv.markShown(ctx, ref)
	reply := logText(conversation.Turns, true)
	return say(inv, replied{Builder: rested[0], Reply: reply}, reply)
}

type skill struct {
	Text string `json:"text"`
}

func (inv *invocation) skillCommand() *cobra.Command {
	return &cobra.Command{
		Use: "skill", Short: "Print the instructions with which any agent can direct builders", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return say(inv, skill{Text: agent.Skill}, strings.TrimSpace(agent.Skill))
		},
	}
}
