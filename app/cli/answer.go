package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	answers "github.com/muster-app/muster/app/feature/answer"
)

func (inv *invocation) answerCommand() *cobra.Command {
	var request answers.Request
	command := &cobra.Command{
		Use: "answer ID [CHOICE | --text TEXT]", Short: "Answer what a builder asks, or with no answer print its question",
		Example: `  muster answer fix-login                       # its question, its choices and the id for --to
  muster answer fix-login allow --to 3f9a1c07d2b4
  muster answer fix-login --text "Use the staging database instead"`,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeIDs,
	}
	command.RunE = inv.withBuilder(func(ctx context.Context, ref builder.Ref, words []string) error {
		flags := command.Flags()
		switch {
		case len(words) > 0 && flags.Changed("text"):
			return usage("give either a choice or --text")
		case flags.Changed("to") && request.To == "":
			return usage("--to is empty; give the id of the attention that you answer")
		case len(words) == 0 && !flags.Changed("text") && flags.Changed("to"):
			return usage("give a choice or --text")
		case len(words) == 0 && !flags.Changed("text"):
			return inv.printQuestion(ctx, ref)
		}
		request.Ref = ref
		request.Choice = strings.Join(words, "")
		outcome, err := answers.Answer.Do(ctx, inv.target, request)
		if err != nil {
			return err
		}
		inv.warn(outcome.Warnings...)
		return say(inv, outcome, outcome.Summary())
	})
	command.Flags().StringVar(&request.Text, "text", "", "answer in your own words; a request for permission is then refused")
	command.Flags().StringVar(&request.To, "to", "", "answer only if its attention still has this `ID`")
	return command
}

func (inv *invocation) printQuestion(ctx context.Context, ref builder.Ref) error {
	attention, err := answers.Question.Do(ctx, inv.target, ref)
	if err != nil {
		return err
	}
	return answer(inv, attention, func(out io.Writer) {
		switch {
		case attention.Command != "":
			fmt.Fprintf(out, "It asks to run:\n\n%s\n\n", attention.Command)
		case attention.Dialog != "":
			fmt.Fprintf(out, "%s\n\n", attention.Dialog)
		case attention.Plan != "":
			fmt.Fprintf(out, "%s\n\n", strings.TrimSpace(attention.Plan))
		default:
			fmt.Fprintf(out, "%s\n\n", strings.TrimSpace(attention.Text+"\n\n"+attention.Change))
		}
		for _, choice := range attention.Choices {
			fmt.Fprintln(out, strings.TrimRight("  "+choice.Key+"  "+choice.Label+"  "+choice.Detail, " "))
		}
		if len(attention.Choices) > 0 {
			fmt.Fprintf(out, "\n`muster answer %s CHOICE --to %s%s` answers it.\n", ref.ID, attention.ID, scopeFlag(ref))
		}
	})
}

// inboxEntry is a builder.Need in JSON.
type inboxEntry struct {
	builder.Ref
	Title     string            `json:"title"`
	Attention builder.Attention `json:"attention"`
}

func (inv *invocation) inboxCommand() *cobra.Command {
	return &cobra.Command{
		Use: "inbox", Short: "List all that needs you, the most urgent first", Args: cobra.NoArgs,
		RunE: inv.withFleet(func(_ context.Context, seen view, _ []string) error {
			entries := []inboxEntry{}
			for _, need := range seen.narrowed().Inbox() {
				entries = append(entries, inboxEntry{Ref: need.Ref, Title: need.Title, Attention: need.Attention})
			}
			return answer(inv, map[string][]inboxEntry{"inbox": entries}, func(out io.Writer) {
				if len(entries) == 0 {
					fmt.Fprintln(out, "Nothing needs you.")
				}
				for _, entry := range entries {
					age, _ := builder.Ago(entry.Attention.Since, time.Now())
					row(out, entry.ID, entry.Place(), entry.Attention.Kind.Word(), age, builder.Shorten(entry.Attention.Text, 100))
				}
			})
		}),
	}
}
