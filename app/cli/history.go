package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/app/role"
)

func (inv *invocation) runCommand() *cobra.Command {
	request := runs.Request{FromTerminal: true}
	detach := false
	command := &cobra.Command{
		Use: "run [--agent A] [--mode M] [--] GOAL", Short: "Run an agent headless on one goal, and keep the run in the history",
		Args: cobra.MinimumNArgs(1),
		RunE: inv.withView(func(ctx context.Context, seen view, words []string) error {
			request.Dir = seen.folder
			request.Goal = strings.Join(words, " ")
			run, err := runs.Start.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			if detach {
				return say(inv, run, "Started "+run.ID+". `muster history show "+run.ID+"` shows how it stands.")
			}
			return inv.followRun(ctx, run)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.Agent, "agent", "", strings.Join(headless.Names(), ", ")+" (default: the workspace's)")
	flags.StringVar((*string)(&request.Mode), "mode", string(builder.Propose), "read-only, propose or write")
	flags.BoolVar(&detach, "detach", false, "return at once, and leave it running")
	return command
}

// followRun prints a run's steps as they come, then its result. Ctrl-C cancels it; a terminal that closes does not.
func (inv *invocation) followRun(ctx context.Context, run builder.Run) error {
	hungUp := make(chan os.Signal, 1)
	signal.Notify(hungUp, syscall.SIGHUP)
	defer signal.Stop(hungUp)
	printed := 0
	lasting := context.WithoutCancel(ctx)
	show := func(whole runs.Whole) {
		for _, step := range whole.Log[max(0, len(whole.Log)-max(0, whole.Steps-printed)):] {
			if !inv.json {
				fmt.Fprintln(inv.stdout, " ", step)
			}
		}
		printed = whole.Steps
	}
	whole, err := inv.follow(ctx, run.ID, show)
	if ctx.Err() != nil && len(hungUp) == 0 {
		_, _ = runs.Cancel.Do(lasting, inv.target, runs.Choice{ID: run.ID}) // it may have ended by itself
		whole, err = inv.follow(lasting, run.ID, show)
	}
	if err != nil {
		return err
	}
	text := strings.TrimSpace(builder.Printable(whole.Summary) + "\n\n" + whole.ID + ": " + whole.Word() + " · " + runs.Facts(whole.Run))
	if whole.NoPatch != "" {
		inv.warn("its patch is not stored: " + whole.NoPatch)
	}
	if whole.Kept != "" {
		inv.warn(whole.KeptNote())
	}
	if whole.Mode.RunsPatch() && whole.FilesChanged {
		text += "\nIt has changed the files of the run in " + whole.Folder() + "."
	}
	if whole.PatchStored && whole.Outcome == builder.Proposed {
		text += fmt.Sprintf("\n`muster history patch %s` shows the patch, and `muster history apply %[1]s` applies it.", whole.ID)
	}
	if err := say(inv, whole, text); err != nil || whole.Status == builder.RunSucceeded {
		return err
	}
	lines := slices.Concat([]string{fmt.Sprintf("the run %s ended as %q", whole.ID, whole.Word())}, whole.Errors, []string{whole.Warning()})
	return errors.New(builder.Printable(strings.TrimSpace(strings.Join(lines, "\n"))))
}

// follow shows a run until it has ended. Another machine's runs are in no stream, so that one is asked each second.
func (inv *invocation) follow(ctx context.Context, id string, show func(runs.Whole)) (runs.Whole, error) {
	if builder.Elsewhere(inv.machine) == "" {
		return runs.Follow(ctx, inv.app.Paths, id, show)
	}
	for {
		whole, err := runs.Show.Do(ctx, inv.target, runs.Choice{ID: id})
		if err != nil {
			return whole, err
		}
		show(whole)
		if whole.Status != builder.RunRunning {
			return whole, nil
		}
		select {
		case <-ctx.Done():
			return whole, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// runnerCommand is the role that does one run, which Muster starts itself.
func (inv *invocation) runnerCommand() *cobra.Command {
	return &cobra.Command{
		Use: runs.RunnerRole, Hidden: true, Args: cobra.NoArgs,
		RunE: inv.run(func(ctx context.Context, _ []string) error {
			_, _ = io.WriteString(inv.stdout, role.Ready)
			return runs.Do(ctx, inv.app.Paths, os.Stdin)
		}),
	}
}

// onRunCommand returns a command that takes one run's id.
func onRunCommand[Result any](
	inv *invocation, name, short string, which runs.RunAction[Result], then func(context.Context, Result) error,
) *cobra.Command {
	return &cobra.Command{
		Use: name + " RUN", Short: short, Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, _ view, args []string) error {
			result, err := which.Do(ctx, inv.target, runs.Choice{ID: args[0], FromTerminal: true})
			if err != nil {
				return err
			}
			return then(ctx, result)
		}),
	}
}

func (inv *invocation) applyCommand() *cobra.Command {
	choice := runs.Choice{FromTerminal: true}
	command := &cobra.Command{
		Use: "apply RUN", Short: "Apply exactly a run's patch, in the worktree that it ran in", Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, _ view, args []string) error {
			choice.ID = args[0]
			proposal, err := runs.Show.Do(ctx, inv.target, runs.Choice{ID: choice.ID})
			if err != nil {
				return err
			}
			run, err := runs.Approve.Do(ctx, inv.target, choice)
			if err != nil {
				return err
			}
			if proposal.Kept != "" {
				inv.warn(proposal.KeptNote())
			}
			return inv.followRun(ctx, run)
		}),
	}
	command.Flags().BoolVar(&choice.Force, "force", false, "apply it though the history says that it is applied")
	return command
}

func (inv *invocation) rollbackCommand() *cobra.Command {
	choice := runs.Choice{FromTerminal: true}
	command := &cobra.Command{
		Use: "rollback RUN", Short: "Reverse a run's patch", Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, _ view, args []string) error {
			choice.ID = args[0]
			whole, err := runs.Show.Do(ctx, inv.target, runs.Choice{ID: choice.ID})
			if err != nil {
				return err
			}
			if !choice.Confirmed && whole.Applied && runs.MayHoldUsersEdits(whole.Run) {
				stored, err := runs.Patch.Do(ctx, inv.target, runs.Choice{ID: choice.ID})
				if err != nil {
					return err
				}
				fmt.Fprintln(inv.stderr,
					"These files changed while it ran, by its hand or by yours:\n  "+strings.Join(stored.Files, "\n  "))
				choice.Confirmed = inv.confirm(ctx, "Take all of that back?")
			}
			run, err := runs.RollBack.Do(ctx, inv.target, choice)
			if err != nil {
				return err
			}
			return inv.followRun(ctx, run)
		}),
	}
	command.Flags().BoolVarP(&choice.Confirmed, "yes", "y", false, "do not ask, though your own edits during a write run go too")
	command.Flags().BoolVar(&choice.Force, "force", false, "reverse it though the history says that it is rolled back")
	return command
}

func (inv *invocation) historyCommand() *cobra.Command {
	var all, finished bool
	scoped := func(body func(context.Context, runs.Scope) error) func(*cobra.Command, []string) error {
		return inv.withView(func(ctx context.Context, seen view, _ []string) error {
			if all {
				return body(ctx, runs.Scope{})
			}
			here, err := seen.here()
			if err != nil {
				return err
			}
			return body(ctx, runs.Scope{Workspace: here})
		})
	}
	command := &cobra.Command{
		Use:   "history",
		Short: "List the workspace's headless runs or its finished builders, newest first",
		Args:  cobra.NoArgs,
		RunE: scoped(func(ctx context.Context, scope runs.Scope) error {
			if finished {
				return inv.listFinished(ctx, scope.Workspace)
			}
			return inv.listRuns(ctx, scope)
		}),
	}
	command.Flags().BoolVar(&finished, "builders", false, "list the builders that are over, with how each ended")
	command.PersistentFlags().BoolVar(&all, "all", false, "list or clear the runs of every workspace")
	command.AddCommand(
		onRunCommand(inv, "show", "Print a run's details as Markdown", runs.Show, func(_ context.Context, whole runs.Whole) error {
			return say(inv, whole, builder.Printable(whole.Markdown(headless.MaxSteps)))
		}),
		onRunCommand(inv, "patch", "Print a run's patch", runs.Patch, func(_ context.Context, stored runs.Stored) error {
			return printPatch(inv, stored, cmp.Or(string(stored.Bytes), stored.Text))
		}),
		onRunCommand(inv, "rerun", "Run its goal again in the same mode, or its patch", runs.Rerun, inv.followRun),
		inv.applyCommand(), inv.rollbackCommand(),
		onRunCommand(inv, "discard", "Erase one run, with its patch and its kept files", runs.Discard,
			func(_ context.Context, run builder.Run) error {
				return say(inv, run, "Discarded "+run.ID+".")
			}),
		onRunCommand(inv, "cancel", "End a run, and all that it started", runs.Cancel, func(_ context.Context, run builder.Run) error {
			return say(inv, run, strings.TrimSpace(run.ID+" is "+string(run.Status)+". "+run.Warning()))
		}),
		&cobra.Command{Use: "clear", Short: "Erase the workspace's runs and their patches", Args: cobra.NoArgs,
			RunE: scoped(func(ctx context.Context, scope runs.Scope) error {
				cleared, err := runs.Clear.Do(ctx, inv.target, scope)
				if err != nil {
					return err
				}
				return say(inv, cleared, "Erased "+builder.Count(cleared.Removed, "run")+".")
			})},
	)
	return command
}

func (inv *invocation) listRuns(ctx context.Context, scope runs.Scope) error {
	listing, err := runs.List.Do(ctx, inv.target, scope)
	if err != nil {
		return err
	}
	inv.warn(listing.Problems...)
	return answer(inv, listing, func(out io.Writer) {
		for _, run := range listing.Runs {
			row(out, run.ID, runs.Word(run), filepath.Base(run.Workspace), builder.Shorten(builder.OneLine(run.Goal), 50), runs.Facts(run))
		}
		if len(listing.Runs) == 0 {
			fmt.Fprintln(out, "No runs yet. Start one with `muster run \"…\"`.")
		}
	})
}
