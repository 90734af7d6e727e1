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

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/tend"
)

func (inv *invocation) logCommand() *cobra.Command {
	var request inspect.LogRequest
	command := &cobra.Command{
		Use: "log ID", Short: "Print a builder's conversation, also if it is stopped or in the trash",
		Args: cobra.ExactArgs(1), ValidArgsFunction: completeIDs,
		RunE: inv.runAnywhere(func(ctx context.Context, args []string) error {
			choice, err := inv.findAny(ctx, args[0])
			if err != nil {
				return err
			}
			request.Ref = choice.Ref
			request.Key = choice.Key
			if inTrash := choice.Key != ""; !inTrash {
				defer inv.markShown(ctx, choice.Ref)
			}
			conversation, err := inspect.Log.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			return say(inv, conversation, logText(conversation.Turns, request.Last))
		}),
	}
	command.Flags().BoolVar(&request.Last, "last", false, "print only its last reply")
	return command
}

func logText(turns []inspect.Turn, bare bool) string {
	if len(turns) == 0 {
		return "Nothing has been said yet."
	}
	if bare {
		return turns[0].Text
	}
	var parts []string
	for _, turn := range turns {
		parts = append(parts, fmt.Sprintf("── %s, %s\n%s", turn.Role, turn.At.Local().Format("2 Jan 15:04"), strings.TrimSpace(turn.Text)))
	}
	return strings.Join(parts, "\n\n")
}

type continued struct {
	Results []lifecycle.Continued `json:"results"`
}

func (inv *invocation) continueCommand() *cobra.Command {
	var all, atReset bool
	command := &cobra.Command{
		Use: "continue ID… | --all", Short: "Tell interrupted or failed builders to carry on", ValidArgsFunction: completeIDs,
		RunE: inv.withFleet(func(ctx context.Context, seen view, ids []string) error {
			if all == (len(ids) > 0) {
				return usage("give either ids or --all")
			}
			refs, err := inv.toContinue(seen, ids)
			if err != nil {
				return err
			}
			if atReset {
				return inv.continueAtReset(ctx, refs)
			}
			return inv.printContinued(lifecycle.ContinueAll(ctx, inv.target, refs))
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "every running builder that is interrupted or has failed")
	command.Flags().BoolVar(&atReset, "at-reset", false, "not now, but when its usage limit is reset; the tray must be running then")
	return command
}

func (inv *invocation) continueAtReset(ctx context.Context, refs []builder.Ref) error {
	all := make([]done, len(refs))
	errs := make([]error, len(refs))
	for i, ref := range refs {
		b, err := tend.ContinueAtReset.Do(ctx, inv.target, tend.ResetRequest{Ref: ref})
		errs[i] = err
		all[i] = done{result: b, print: func(out io.Writer) {
			fmt.Fprintf(out, "%s continues at %s.\n", b.ID, builder.Clock(b.ContinuesAt, time.Now()))
		}}
	}
	return inv.answerSeveral(refs, all, errs)
}

func (inv *invocation) toContinue(seen view, ids []string) (refs []builder.Ref, err error) {
	if len(ids) == 0 {
		for _, b := range seen.Builders {
			if b.Status == builder.Stopped && b.Attention.Is(builder.IsInterrupted) {
				inv.warn("some that were interrupted are still stopped; `muster recover --apply --continue` brings them back")
			}
		}
		return lifecycle.Continuable(seen.Snapshot), nil
	}
	for _, id := range ids {
		ref, err := seen.resolve(builder.Refs(seen.Everyone()), id)
		// An unknown id fails alone. An ambiguous one is refused before anybody is told.
		if unknown, ok := errors.AsType[*builder.NotFoundError](err); ok {
			ref = unknown.Ref
		} else if err != nil {
			return nil, err
		}
		if !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

func (inv *invocation) printContinued(results []lifecycle.Continued) error {
	var failures []error
	for _, result := range results {
		if !result.OK {
			failures = append(failures, errors.New(result.Error))
		}
	}
	err := answer(inv, continued{Results: results}, func(out io.Writer) {
		if len(results) == 0 {
			fmt.Fprintln(out, "No running builder is interrupted or has failed.")
		}
		for _, result := range results {
			if result.Held != "" {
				fmt.Fprintln(out, result.Summary())
			} else if result.OK {
				fmt.Fprintf(out, "Told %s to continue.\n", result.ID)
			}
		}
	})
	return errors.Join(append(failures, err)...)
}
