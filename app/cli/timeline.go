package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/timeline"
)

// findAny is findBuilder for a command that also serves one in the trash.
func (inv *invocation) findAny(ctx context.Context, id string) (timeline.Choice, error) {
	ref, seen, err := inv.findBuilder(ctx, id)
	if _, absent := errors.AsType[*builder.NotFoundError](err); absent {
		if entry, trashErr := inv.findTrashed(ctx, seen, id); trashErr == nil {
			return timeline.Choice{Ref: entry.Ref, Key: entry.Key}, nil
		}
	}
	return timeline.Choice{Ref: ref}, err
}

func checkpointNumber(word string) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil || n < 0 {
		return 0, usage("%q is not the number of a checkpoint; `muster checkpoints ID` lists them", word)
	}
	return n, nil
}

func (inv *invocation) checkpointsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "checkpoints ID [N]", Short: "List a builder's checkpoints, one for each turn, or print the diff of one",
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeIDs,
		RunE: inv.runAnywhere(func(ctx context.Context, args []string) error {
			choice, err := inv.findAny(ctx, args[0])
			if err != nil {
				return err
			}
			if len(args) == 2 {
				return inv.printTurn(ctx, choice, args[1])
			}
			turns, err := timeline.List.Do(ctx, inv.target, timeline.TurnsRequest{Choice: choice})
			if err != nil {
				return err
			}
			return answer(inv, turns, func(out io.Writer) { printCheckpoints(out, turns) })
		}),
	}
}

func (inv *invocation) printTurn(ctx context.Context, choice timeline.Choice, number string) error {
	n, err := checkpointNumber(number)
	if err != nil {
		return err
	}
	changes, err := timeline.Diff.Do(ctx, inv.target, timeline.TurnRequest{Choice: choice, N: n})
	if err != nil {
		return err
	}
	return printPatch(inv, changes, changes.Patch)
}

func printCheckpoints(out io.Writer, turns timeline.Turns) {
	for _, turn := range turns.Checkpoints {
		age, _ := builder.Ago(turn.At, time.Now())
		files := builder.FewOf(turn.Files)
		if len(turn.LeftOut) > 0 {
			files += " (left out: " + builder.FewOf(turn.LeftOut) + ")"
		}
		if turn.Thinned {
			files += " (thinned out)"
		}
		row(out, strconv.Itoa(turn.N), age, builder.Shorten(builder.OneLine(turn.Words()), 50), files)
	}
	fmt.Fprintln(out, turns.Room())
}

func (inv *invocation) rewindCommand() *cobra.Command {
	var request timeline.RewindRequest
	command := &cobra.Command{
		Use: "rewind ID N", Short: "Put a builder's worktree back to a checkpoint; that can itself be undone",
		Args: cobra.ExactArgs(2), ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, words []string) (err error) {
			request.Ref = ref
			if request.N, err = checkpointNumber(words[0]); err != nil {
				return err
			}
			result, err := timeline.Rewind.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			inv.warn(result.Warnings...)
			return say(inv, result, fmt.Sprintf("%s `muster rewind %s %d` undoes that.", result.Summary(), ref.ID, result.Undo))
		}),
	}
	command.Flags().BoolVar(&request.Quiet, "quiet", false, "tell its agent nothing")
	return command
}

func (inv *invocation) rebuildCommand() *cobra.Command {
	const short = "Make a worktree that has gone again, from its last checkpoint"
	return inv.builderCommand("rebuild", short, func(ctx context.Context, ref builder.Ref) error {
		result, err := timeline.Rebuild.Do(ctx, inv.target, ref)
		if err != nil {
			return err
		}
		inv.warn(result.Warnings...)
		return say(inv, result,
			fmt.Sprintf("Rebuilt the worktree of %s from checkpoint %d. `muster start %[1]s` starts it.", ref.ID, result.N))
	})
}

func (inv *invocation) forkCommand() *cobra.Command {
	request := timeline.ForkRequest{FromTerminal: true}
	command := inv.builderCommand("fork", "Make a new builder with a builder's files and conversation",
		func(ctx context.Context, ref builder.Ref) error {
			request.Ref = ref
			if ref.Machine == "" {
				request.By = inv.caller()
			}
			outcome, err := timeline.Fork.Do(ctx, inv.target, request)
			return inv.answerSpawn(outcome, err)
		})
	flags := command.Flags()
	flags.StringVar(&request.NewID, "id", "", "the new builder's name (default: ID-fork)")
	flags.Func("at", "begin at the checkpoint `N` (default: the present)", func(word string) error {
		n, err := checkpointNumber(word)
		request.At = &n
		return err
	})
	flags.StringVar(&request.Agent, "agent", "", "go on in another agent")
	flags.StringVar(&request.Model, "model", "", "the agent's model")
	flags.StringVar(&request.Mode, "mode", "", "the agent's permission mode")
	flags.StringVar(&request.Prompt, "prompt", "", "its first message")
	return command
}

func (inv *invocation) searchCommand() *cobra.Command {
	var request timeline.SearchRequest
	command := &cobra.Command{
		Use: "search TEXT…", Short: "Find builders past and present, and runs, by what was said, by title or by a file that they changed",
		RunE: inv.withFleet(func(ctx context.Context, seen view, words []string) error {
			request.Text = strings.Join(words, " ")
			request.Workspace = seen.only
			if (request.Text == "") == (request.File == "") && !request.Rebuild {
				return usage("give some words, or else --file PATH")
			}
			found, err := inv.searchEverywhere(ctx, seen, request)
			if err != nil {
				return err
			}
			return answer(inv, found, func(out io.Writer) { printMatches(out, found.Matches) })
		}),
	}
	command.Flags().StringVar(&request.File, "file", "", "find those that have changed `PATH`")
	command.Flags().BoolVar(&request.Rebuild, "rebuild", false, "make the index anew first")
	return command
}

func (inv *invocation) searchEverywhere(ctx context.Context, seen view, request timeline.SearchRequest) (timeline.Matches, error) {
	if inv.machine != "" {
		return timeline.Search.Do(ctx, inv.target, request)
	}
	found, faults, err := timeline.SearchAll(ctx, inv.target, seen.Machines, request)
	inv.warn(faults...)
	return found, err
}

func printMatches(out io.Writer, matches []timeline.Match) {
	if len(matches) == 0 {
		fmt.Fprintln(out, "Nothing matches.")
	}
	for _, match := range matches {
		age, _ := builder.Ago(match.At, time.Now())
		row(out, match.ID, match.Place(), match.StateWords(), age, builder.Shorten(match.Snippet, 120))
	}
}

// listFinished is `history --builders`.
func (inv *invocation) listFinished(ctx context.Context, workspace string) error {
	finished, err := timeline.ListFinished.Do(ctx, inv.target, action.None{})
	if err != nil {
		return err
	}
	finished.Builders = slices.DeleteFunc(finished.Builders,
		func(one timeline.Past) bool { return workspace != "" && one.Workspace != workspace })
	return answer(inv, finished, func(out io.Writer) {
		fmt.Fprintln(out, builder.Count(len(finished.Builders), "finished builder")+".")
		for _, one := range finished.Builders {
			age, _ := builder.Ago(one.At, time.Now())
			row(out, one.ID, one.Place(), one.Ended.Words(), age, builder.Shorten(one.Title, 60))
		}
	})
}

func (inv *invocation) usageCommand() *cobra.Command {
	const short = "Print a builder's tokens, context and cost, as far as its agent reports them, and its memory"
	return inv.builderCommand("usage", short, func(ctx context.Context, ref builder.Ref) error {
		used, err := inspect.Usage.Do(ctx, inv.target, ref)
		if err != nil {
			return err
		}
		return say(inv, used, cmp.Or(strings.Join(used.Words(), ", "), "Nothing is reported."))
	})
}
