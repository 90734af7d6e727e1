package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/recovery"
)

func (inv *invocation) recoverCommand() *cobra.Command {
	var request recovery.Request
	var apply bool
	command := &cobra.Command{
		Use:   "recover [--apply [ID…]]",
		Short: "Show which builders can be recovered; with --apply, bring them back",
		RunE: inv.withFleet(func(ctx context.Context, seen view, ids []string) error {
			for _, peer := range seen.Machines {
				if peer.Dark {
					inv.warn(peer.Darkness() + "; its builders are not offered")
				}
			}
			if apply {
				return inv.applyRecovery(ctx, seen, request, ids)
			}
			if request.Continue || request.Fresh || request.Asleep || request.Conversation != "" || len(ids) > 0 {
				return usage("ids, --continue, --asleep, --fresh and --conversation go with --apply")
			}
			offer := recovery.Plan(seen.Snapshot, time.Now(), request.Policy)
			return answer(inv, offer.Preview(), func(out io.Writer) { printOffer(out, offer) })
		}),
		ValidArgsFunction: completeIDs,
	}
	flags := command.Flags()
	flags.BoolVar(&apply, "apply", false, "revive all that are recoverable, or those named")
	flags.BoolVar(&request.Continue, "continue", false, "also tell those that were in mid-turn to carry on")
	flags.BoolVar(&request.Asleep, "asleep", false, "start only those that were in mid-turn, and leave the rest asleep")
	flags.BoolVar(&request.Fresh, "fresh", false, "start a new conversation where the old one is gone")
	flags.StringVar(&request.Conversation, "conversation", "", "resume the conversation `ID`, for one builder whose own is a guess")
	flags.BoolVar(&request.IncludeStale, "include-stale", false, "include builders of any age")
	flags.Func("max-age", "leave out those inactive for more than `DAYS` (default: max_age_days, 7)", func(text string) error {
		days, err := config.ParseDays(text)
		request.MaxAgeDays = new(float64(days))
		return err
	})
	return command
}

func printOffer(out io.Writer, offer recovery.Offer) {
	if len(offer.Recoverable) == 0 {
		fmt.Fprintln(out, "Nothing to recover.")
	} else {
		fmt.Fprintln(out, "Recoverable:")
	}
	for _, verdict := range offer.Recoverable {
		b := verdict.Builder
		age, _ := builder.Ago(b.LastActivity, time.Now())
		words := builder.Shorten(b.Title, 60)
		if note := cmp.Or(b.LastError, b.StopNote()); note != "" {
			words += " (" + note + ")"
		}
		row(out, b.ID, b.Ref().Place(), age, words)
		for _, conversation := range b.Conversations {
			age, _ := builder.Ago(conversation.Updated, time.Now())
			row(out, "", "", age, "--conversation "+conversation.ID+": "+conversation.Opening)
		}
	}
	if len(offer.Skipped) > 0 {
		fmt.Fprintln(out, "\nLeft out:")
	}
	for _, verdict := range offer.Skipped {
		row(out, verdict.Builder.ID, verdict.Builder.Ref().Place(), string(verdict.Reason), builder.Shorten(verdict.Detail, 300))
	}
	if len(offer.Recoverable) > 0 {
		fmt.Fprintln(out, "\nThis was a dry run. Add --apply to bring them back.")
	}
	if len(offer.SkippedFor(recovery.Stale)) > 0 {
		fmt.Fprintln(out, "Add --include-stale for those left out for their age.")
	}
}

func (inv *invocation) applyRecovery(ctx context.Context, seen view, request recovery.Request, ids []string) error {
	if len(ids) == 0 {
		offer := recovery.Plan(seen.Snapshot, time.Now(), request.Policy)
		request.Builders = recovery.Refs(offer.Recoverable)
		for _, verdict := range offer.SkippedFor(recovery.Unreadable) {
			if !seen.Machine(verdict.Builder.Machine).Dark {
				inv.warn(verdict.Builder.ID + " is left alone: " + verdict.Detail)
			}
		}
	}
	for _, id := range ids {
		ref, err := seen.resolve(builder.Refs(seen.Everyone()), id)
		// An unknown id fails alone. An ambiguous one is refused before anything starts.
		if unknown, ok := errors.AsType[*builder.NotFoundError](err); ok {
			ref = unknown.Ref
		} else if err != nil {
			return err
		}
		request.Builders = append(request.Builders, ref)
	}

	var mu sync.Mutex // guards shown and the output
	var shown []builder.Ref
	show := func(result builder.Revive) {
		mu.Lock()
		defer mu.Unlock()
		if !inv.json && !result.State.Pending() && !slices.Contains(shown, result.Ref) {
			shown = append(shown, result.Ref)
			inv.printRevive(result)
		}
	}
	inv.app.OnRevive(show)
	results, err := recovery.Recover.Do(ctx, inv.target, request)
	if err != nil {
		return err
	}
	for i, result := range results.Results {
		show(result)
		results.Results[i].Machine = builder.MachineName(result.Machine)
	}
	err = answer(inv, results, func(out io.Writer) {
		if len(results.Results) == 0 {
			fmt.Fprintln(out, "Nothing to recover.")
		}
	})
	if failures := results.Failures(); len(failures) > 0 {
		return fmt.Errorf("%d of %s did not come back; %s: %s", len(failures), builder.Count(len(results.Results), "builder"),
			failures[0].ID, failures[0].Error)
	}
	return err
}

func (inv *invocation) printRevive(result builder.Revive) {
	line := fmt.Sprintf("%-9s  %s", result.State, result.ID)
	if result.Workspace != "" {
		line += " (" + result.Place() + ")"
	}
	if result.Asleep {
		line += ", asleep"
	}
	if result.Error != "" {
		line += ": " + builder.OneLine(result.Error)
	}
	fmt.Fprintln(inv.stdout, line)
	for _, warning := range result.Warnings {
		fmt.Fprintf(inv.stderr, "muster: warning: %s: %s\n", result.ID, warning)
	}
}
