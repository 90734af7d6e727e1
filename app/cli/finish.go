package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/feature/workspace/project"
)

func (inv *invocation) finishCommand() *cobra.Command {
	var request finish.Request
	command := &cobra.Command{
		Use: "finish ID…", Short: "Merge builders' branches into their base and clean the builders up, or open pull requests",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeIDs,
	}
	var undo bool
	forward := inv.runAnywhere(func(ctx context.Context, ids []string) error {
		if len(ids) > 1 {
			return inv.finishSeveral(ctx, ids, request)
		}
		return inv.finishOne(ctx, ids[0], request)
	})
	back := inv.withView(inv.undoFinish)
	command.RunE = func(command *cobra.Command, args []string) error {
		if undo && len(args) > 1 {
			return usage("--undo takes one builder; undo the latest first")
		}
		if undo {
			return back(command, args)
		}
		// An unset variable in a script must not pass for no choice.
		for name, value := range map[string]string{"into": request.Into, "branch": request.Branch} {
			if command.Flags().Changed(name) && value == "" {
				return usage("--%s takes the name of a branch", name)
			}
		}
		return forward(command, args)
	}
	flags := command.Flags()
	for method, help := range map[finish.Method]string{
		finish.Merge: "merge it (the default)", finish.Squash: "merge it as one commit",
		finish.PullRequest: "push it and open a pull request with gh; the builder stays",
	} {
		flags.BoolFunc(string(method), help, func(value string) error {
			if chosen, err := strconv.ParseBool(value); !chosen {
				return err
			}
			request.Method = method
			return nil
		})
	}
	command.MarkFlagsMutuallyExclusive(string(finish.Merge), string(finish.Squash), string(finish.PullRequest))
	flags.StringVarP(&request.Message, "message", "m", "", "the commit's message, or the pull request's title and body")
	flags.BoolVar(&request.Keep, "keep", false, "do not clean the builder up")
	flags.StringVar(&request.Into, "into", "", "land on `BRANCH` (default: the one that it began on)")
	flags.StringVar(&request.Branch, "branch", "", "land `BRANCH`, where it has work on several")
	flags.BoolVar(&request.NoVerify, "no-verify", false, "pass the repository's hooks")
	flags.BoolVar(&request.NoCheck, "no-check", false, "do not run the workspace's check")
	flags.StringVar(&request.Commit, "commit", "", "first commit its uncommitted work, with `MESSAGE`")
	flags.BoolVar(&request.DropRest, "drop-rest", false, "also clean up the other builders that were given the same task")
	flags.BoolVar(&undo, "undo", false, "take its finish back: move the base back, and restore the builder")
	for _, other := range []string{"merge", "squash", "pr", "message", "keep", "into", "branch", "no-verify", "no-check", "commit",
		"drop-rest"} {
		command.MarkFlagsMutuallyExclusive("undo", other)
	}
	return command
}

func (inv *invocation) finishOne(ctx context.Context, id string, request finish.Request) error {
	ref, seen, err := inv.findBuilder(ctx, id)
	if err != nil {
		return err
	}
	request.Ref = ref
	if request.Commit == "" && inv.attended() {
		b, _ := seen.Find(ref)
		message := cmp.Or(b.Title, "Work of "+b.ID)
		choices, _ := finish.Plan.Do(ctx, inv.target, ref) // the finish itself says what is wrong
		if len(choices.Uncommitted) > 0 &&
			inv.confirm(ctx,
				fmt.Sprintf("%s has uncommitted work (%s). Commit it as %q?", id, builder.FewOf(choices.Uncommitted), message)) {
			request.Commit = message
		}
	}
	b, _ := seen.Find(ref)
	if rivals := seen.Rivals(b); len(rivals) > 0 && !request.DropRest && inv.attended() {
		request.DropRest = inv.confirm(ctx, "Also clean up the "+builder.Count(len(rivals), "other builder")+" of its group?")
	}
	inv.offerTrustOfCheck(ctx, ref, request)
	result, err := finish.Finish.Do(ctx, inv.target, request)
	if err != nil {
		return err
	}
	inv.warn(result.Warnings...)
	words := result.Summary()
	for _, rival := range result.Rivals {
		words += "\n" + rival.ID + " had the same task; `muster cleanup " + rival.ID + "` drops it."
	}
	return say(inv, result, words)
}

// offerTrustOfCheck is offerTrust for a finish that would run a check.
func (inv *invocation) offerTrustOfCheck(ctx context.Context, ref builder.Ref, request finish.Request) {
	if request.NoCheck || request.Method == finish.PullRequest || !inv.attended() {
		return
	}
	if commands, _ := project.Review.On(ref.Machine).Do(ctx, inv.target, workspace.Folder{Path: ref.Workspace}); len(commands.Check) > 0 {
		inv.offerTrust(ctx, ref)
	}
}

// undoFinish finds its builder in the list or in the trash. One that has been purged since is taken to be this workspace's.
func (inv *invocation) undoFinish(ctx context.Context, seen view, args []string) error {
	listing, err := inv.trashed(ctx, seen)
	if err != nil {
		return err
	}
	refs := builder.Refs(seen.Builders)
	add := func(entries []cleanup.Entry) {
		for _, entry := range entries {
			if !slices.Contains(refs, entry.Ref) {
				refs = append(refs, entry.Ref)
			}
		}
	}
	add(listing.Entries)
	if !slices.ContainsFunc(refs, func(ref builder.Ref) bool { return ref.ID == args[0] }) && inv.machine == "" {
		add(inv.trashedElsewhere(ctx))
	}
	ref, err := seen.resolve(refs, args[0])
	if _, absent := errors.AsType[*builder.NotFoundError](err); absent {
		ref = builder.Ref{ID: args[0]}
		ref.Workspace, err = seen.here()
	}
	if err != nil {
		return err
	}
	undone, err := finish.Undo.Do(ctx, inv.target, ref)
	if err != nil {
		return err
	}
	inv.warn(undone.Warnings...)
	return say(inv, undone, undone.Summary())
}

func (inv *invocation) cleanupMerged(ctx context.Context, seen view, dryRun bool) error {
	batch := finish.Batch{Builders: builder.Refs(finish.Merged(inv.detailed(ctx, seen).Snapshot))}
	if dryRun {
		return answer(inv, batch, func(out io.Writer) {
			fmt.Fprintln(out, builder.Count(len(batch.Builders), "merged builder")+" would be cleaned up.")
			for _, ref := range batch.Builders {
				row(out, ref.ID, ref.Workspace)
			}
		})
	}
	swept, err := finish.CleanupMerged.Do(ctx, inv.target, batch)
	if err != nil {
		return err
	}
	inv.warn(swept.Kept...)
	return answer(inv, swept, func(out io.Writer) {
		for _, result := range swept.Cleaned {
			inv.warn(result.Warnings...)
			fmt.Fprintf(out, "Cleaned up %s. %s\n", result.ID, result.Summary())
		}
		if len(batch.Builders) == 0 {
			fmt.Fprintln(out, "No builder is merged.")
		}
	})
}
