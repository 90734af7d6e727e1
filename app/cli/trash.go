package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/source"
)

func (inv *invocation) cleanupCommand() *cobra.Command {
	var request cleanup.Request
	command := inv.severalCommand("cleanup", "Stop builders and move their worktrees to the trash",
		func(ctx context.Context, ref builder.Ref) (done, error) {
			request := request
			request.Ref = ref
			result, err := cleanup.Cleanup.Do(ctx, inv.target, request)
			// With no tray, nothing has asked whether its handoff is closed by now.
			if _, refused := errors.AsType[*action.Refusal](err); refused && ref.Machine == "" && !request.DryRun {
				if _, checkErr := handoff.Check.Do(ctx, inv.target, handoff.Scope{Workspaces: []string{ref.Workspace}}); checkErr == nil {
					result, err = cleanup.Cleanup.Do(ctx, inv.target, request)
				}
			}
			return done{result, func(out io.Writer) { printCleanup(out, result, request.DryRun) }, result.Warnings}, err
		})
	one := command.RunE
	merged := command.Flags().Bool("merged", false, "clean up every builder whose branch is merged")
	command.Use = "cleanup ID…|--merged"
	command.Args = func(command *cobra.Command, args []string) error {
		if *merged {
			return cobra.ExactArgs(0)(command, args)
		}
		return cobra.MinimumNArgs(1)(command, args)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if !*merged {
			return one(command, args)
		}
		return inv.withView(func(ctx context.Context, seen view, _ []string) error {
			return inv.cleanupMerged(ctx, seen, request.DryRun)
		})(command, args)
	}
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "only say what the worktree holds")
	command.Flags().BoolVar(&request.KeepWorktree, "keep-worktree", false, "leave the worktree where it is")
	command.MarkFlagsMutuallyExclusive("merged", "keep-worktree")
	return command
}

func printCleanup(out io.Writer, result source.Cleanup, dryRun bool) {
	switch {
	case !dryRun:
		fmt.Fprintf(out, "Cleaned up %s. %s\n", result.ID, result.Summary())
	case result.Refusal() != nil:
		fmt.Fprintf(out, "%s cannot be cleaned up now: %v.\n", result.ID, result.Refusal())
	case result.TrashPath == "":
		fmt.Fprintf(out, "%s would be taken off the list. %s\n", result.ID, result.Summary())
	default:
		fmt.Fprintf(out, "%s would go to the trash, with %s.\n", result.ID, result.Holdings.Summary())
	}
	if result.Holdings != nil {
		for _, line := range cleanup.Details(*result.Holdings) {
			row(out, line)
		}
	}
	if result.Restorable && !dryRun {
		fmt.Fprintf(out, "`muster restore %s%s` brings it back.\n", result.ID, scopeFlag(result.Ref))
	}
}

// trashed returns the entries within the command's scope.
func (inv *invocation) trashed(ctx context.Context, seen view) (cleanup.Listing, error) {
	listing, err := cleanup.List.Do(ctx, inv.target, action.None{})
	listing.Entries = slices.DeleteFunc(listing.Entries, func(entry cleanup.Entry) bool {
		elsewhere := seen.only != "" && entry.Workspace != seen.only
		if elsewhere {
			listing.Bytes -= entry.Bytes
		}
		return elsewhere
	})
	return listing, err
}

// trashedElsewhere returns the entries of the other machines that answer.
func (inv *invocation) trashedElsewhere(ctx context.Context) (entries []cleanup.Entry) {
	for _, peer := range inv.app.Fleet.Ask(ctx, "", false).Machines {
		listing, err := cleanup.List.On(peer.Name).Do(ctx, inv.target, action.None{})
		entries = append(entries, listing.Entries...)
		if err != nil {
			inv.warn(err.Error())
		}
	}
	return entries
}

// choose returns the entry with this key, or the newest with this id.
func (v view) choose(entries []cleanup.Entry, name string) (cleanup.Entry, error) {
	var refs []builder.Ref
	for _, entry := range entries {
		if entry.Key == name {
			return entry, nil
		}
		refs = append(refs, entry.Ref)
	}
	if !slices.ContainsFunc(refs, func(ref builder.Ref) bool { return ref.ID == name }) {
		return cleanup.Entry{}, fmt.Errorf("%q is not in the trash; `muster trash list` shows what is", name)
	}
	ref, err := v.resolve(refs, name)
	if err != nil {
		return cleanup.Entry{}, err
	}
	return entries[slices.Index(refs, ref)], nil
}

// findTrashed returns the entry with a key or an id. It asks the other machines only if this one has none.
func (inv *invocation) findTrashed(ctx context.Context, seen view, name string) (cleanup.Entry, error) {
	listing, err := inv.trashed(ctx, seen)
	if err != nil {
		return cleanup.Entry{}, err
	}
	here := slices.ContainsFunc(listing.Entries, func(entry cleanup.Entry) bool { return entry.ID == name || entry.Key == name })
	if !here && inv.machine == "" {
		listing.Entries = inv.trashedElsewhere(ctx)
	}
	return seen.choose(listing.Entries, name)
}

func (inv *invocation) restoreCommand() *cobra.Command {
	var request cleanup.RestoreRequest
	command := &cobra.Command{
		Use: "restore ID", Short: "Bring a builder back from the trash, stopped", Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, seen view, args []string) error {
			entry, err := inv.findTrashed(ctx, seen, args[0])
			if err != nil {
				return err
			}
			request.Choice = entry.Choice()
			b, err := cleanup.Restore.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			unusable := action.HasFolder(b)
			if unusable != nil {
				inv.warn(unusable.Error())
			}
			return answer(inv, b, func(out io.Writer) {
				fmt.Fprintf(out, "Restored %s to %s%s\n", b.ID, b.WorktreePath, b.Ref().On())
				if b.Status != "" && unusable == nil {
					fmt.Fprintf(out, "`muster start %s` starts it.\n", b.ID)
				}
			})
		}),
	}
	command.Flags().StringVar(&request.As, "as", "", "give it a new `ID`, if its own is in use again")
	return command
}

func (inv *invocation) trashCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the trash, with its size", Args: cobra.NoArgs,
		RunE: inv.withView(func(ctx context.Context, seen view, _ []string) error {
			listing, err := inv.trashed(ctx, seen)
			if err != nil {
				return err
			}
			return answer(inv, listing, func(out io.Writer) { printTrash(out, listing) })
		}),
	}
	var yes, dryRun bool
	purge := &cobra.Command{
		Use:   "purge [ID…]",
		Short: "Delete entries for good: all, or those named",
		Long: "Delete entries for good: all, or those named by id or key. Each is first compared with its repository.\n" +
			"What is not proved to exist elsewhere is named, and goes only if you confirm it. Branches are kept.",
		RunE: inv.withView(func(ctx context.Context, seen view, names []string) error {
			return inv.purge(ctx, seen, names, yes, dryRun)
		}),
	}
	purge.Flags().BoolVar(&dryRun, "dry-run", false, "only say what each would lose")
	purge.Flags().BoolVarP(&yes, "yes", "y", false, "also purge entries that hold work, without asking")
	return group("trash", "Manage the worktrees of cleaned-up builders", list, purge)
}

func printTrash(out io.Writer, listing cleanup.Listing) {
	if len(listing.Entries) == 0 {
		fmt.Fprintln(out, "The trash is empty.")
		return
	}
	row(out, "ID", "WORKSPACE", "KEY", "CLEANED UP", "SIZE", "HOLDS")
	for _, entry := range listing.Entries {
		age, _ := builder.Ago(entry.CleanedAt, time.Now())
		row(out, entry.ID, filepath.Base(entry.Workspace), entry.Key, age, builder.Size(entry.Bytes), entry.State())
	}
	fmt.Fprintf(out, "The trash holds %s.\n", builder.Size(listing.Bytes))
	if slices.ContainsFunc(listing.Entries, func(entry cleanup.Entry) bool { return entry.Unlinked }) {
		fmt.Fprintln(out, "Run `muster relink` in a repository that was moved or cloned again, to join its worktrees to it.")
	}
}
