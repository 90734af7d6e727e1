package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
)

func (inv *invocation) handoffCommand() *cobra.Command {
	var request handoff.Request
	command := &cobra.Command{
		Use: "handoff ID --to @USER [NOTE]", Short: "Hand a builder, with all its work, to a teammate", Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, note []string) error {
			request.Ref = ref
			request.Note = strings.Join(note, " ")
			request.DryRun = request.DryRun || request.Patch
			if !inv.json && !request.WhenIdle || request.DryRun {
				look := request
				look.DryRun, look.WithConversation = true, request.DryRun && request.WithConversation
				plan, err := handoff.Give.Do(ctx, inv.target, look)
				if err != nil {
					return err
				}
				listing := ref.ID + " carries, through " + plan.Remote + ":\n  " + strings.Join(plan.Contents.Lines(), "\n  ")
				if request.WithConversation {
					listing += "\n  its conversation"
				}
				if request.DryRun {
					return say(inv, plan, strings.TrimSpace(listing+"\n"+plan.Preview.Text()))
				}
				if plan.Busy == "" {
					fmt.Fprintln(inv.stdout, listing)
				}
			}
			result, err := handoff.Give.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			inv.warn(result.Warnings...)
			return say(inv, result, result.Summary())
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.To, "to", "", "the teammate, as `@USER`")
	flags.BoolVar(&request.WithConversation, "with-conversation", false, "send its conversation too")
	flags.BoolVar(&request.WhenIdle, "when-idle", false, "if it is in a turn, hand it off when that ends; takeback calls this off")
	flags.BoolVar(&request.DryRun, "dry-run", false, "only show what it would carry")
	flags.BoolVar(&request.Patch, "patch", false, "a dry run that also shows every line of the work")
	_ = command.MarkFlagRequired("to")
	return command
}

// waiterCommand is the role that waits for the end of a turn, which Muster starts itself.
func (inv *invocation) waiterCommand() *cobra.Command {
	return &cobra.Command{
		Use: handoff.WaiterRole + " WORKSPACE ID", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: inv.run(func(ctx context.Context, args []string) error {
			return inv.app.HandOffWhenIdle(ctx, builder.Ref{Workspace: args[0], ID: args[1]})
		}),
	}
}

// checkIncoming asks the remotes. The current folder's repository becomes a workspace if something waits there.
func (inv *invocation) checkIncoming(ctx context.Context, seen view) (handoff.Inbox, error) {
	var scope handoff.Scope
	if seen.only != "" {
		scope.Workspaces = []string{seen.only}
	}
	if here, err := seen.here(); err == nil && !slices.Contains(seen.Known(), here) {
		scope.Also = here
	}
	inbox, err := handoff.Check.Do(ctx, inv.target, scope)
	for _, fault := range inbox.Faults {
		inv.warn(filepath.Base(fault.Workspace) + ": " + fault.Message)
	}
	return inbox, err
}

func (inv *invocation) incomingCommand() *cobra.Command {
	return &cobra.Command{
		Use: "incoming", Short: "Ask the remotes which builders wait for you", Args: cobra.NoArgs,
		RunE: inv.withView(func(ctx context.Context, seen view, _ []string) error {
			inbox, err := inv.checkIncoming(ctx, seen)
			if err != nil {
				return err
			}
			return answer(inv, inbox, func(out io.Writer) {
				for _, entry := range inbox.Incoming {
					row(out, filepath.Base(entry.Workspace), entry.Summary())
				}
				hint := "`muster pickup ID` takes one up."
				if len(inbox.Incoming) == 0 {
					hint = "Nothing waits for you."
				}
				fmt.Fprintln(out, hint)
			})
		}),
	}
}

// chooseIncoming returns the entry with a key or an id.
func (v view) chooseIncoming(inbox handoff.Inbox, name string) (handoff.Choice, error) {
	var refs []builder.Ref
	for _, entry := range inbox.Incoming {
		if entry.Key == name {
			return handoff.Choice{Ref: entry.Ref, Key: entry.Key}, nil
		}
		refs = append(refs, entry.Ref)
	}
	ref, err := v.resolve(refs, name)
	if _, absent := errors.AsType[*builder.NotFoundError](err); absent {
		return handoff.Choice{Ref: builder.Ref{Workspace: v.only, ID: name}}, nil // the action says who has it
	}
	return handoff.Choice{Ref: ref}, err
}

func (inv *invocation) pickupCommand() *cobra.Command {
	request := handoff.PickupRequest{FromTerminal: true}
	command := &cobra.Command{
		Use: "pickup ID [-- COMMAND…]", Short: "Take up a builder that was handed to you, and start it", Args: beforeDash(1),
		RunE: inv.withView(func(ctx context.Context, seen view, args []string) error {
			request.Command = args[1:]
			ref, isHeld := seen.findHeld(args[0])
			isHeld = isHeld && request.As == ""
			switch {
			case isHeld && !request.Trust:
				return inv.review(ctx, ref)
			case isHeld:
				request.Ref = ref
			default:
				if err := inv.choosePickup(ctx, seen, args[0], &request); err != nil {
					return err
				}
			}
			outcome, err := handoff.Pickup.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			inv.warn(outcome.Warnings...)
			if len(outcome.Untrusted) > 0 {
				return say(inv, outcome.Builder, "Picked up "+outcome.ID+" in "+outcome.WorktreePath+"\n"+heldWords(outcome.Builder))
			}
			return say(inv, outcome.Builder,
				fmt.Sprintf("Picked up %s (%s) in %s\n`muster attach %[1]s` shows it.", outcome.ID, outcome.Agent, outcome.WorktreePath))
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.As, "as", "", "give it another `ID` here")
	flags.StringVar(&request.Branch, "branch", "", "give its branch another `NAME` here")
	flags.StringVar(&request.Agent, "agent", "", "run another agent than the donor did")
	flags.BoolVar(&request.Own, "own", false, "host a builder of Codev's in Muster")
	flags.BoolVar(&request.Trust, "trust", false, trustUsage)
	return command
}

const trustUsage = "agree to the settings, hooks and plugins that the work brings"

// choosePickup names the incoming handoff in a request, shows its note, and asks about its command.
func (inv *invocation) choosePickup(ctx context.Context, seen view, name string, request *handoff.PickupRequest) error {
	inbox, err := inv.checkIncoming(ctx, seen)
	if err != nil {
		return err
	}
	if request.Choice, err = seen.chooseIncoming(inbox, name); err != nil {
		return err
	}
	entry, absent := request.Find(inbox.Incoming)
	if absent != nil || inv.json {
		return nil //nolint:nilerr // the action says who has it
	}
	request.Key = entry.Key
	fmt.Fprintln(inv.stdout, entry.ThreadEntry())
	canRun := len(entry.Command) > 0 && agent.IsWhole(entry.Command) && len(request.Command)+len(request.Agent) == 0
	if canRun && inv.confirm(ctx, "It runs: "+entry.CommandLine()+"\nRun that as you?") {
		request.Command = entry.Command
	}
	return nil
}

// findHeld returns the builder with an id, if that waits for the user's trust.
func (v view) findHeld(id string) (builder.Ref, bool) {
	var refs []builder.Ref
	for _, b := range v.Builders {
		if handoff.IsHeld(b) {
			refs = append(refs, b.Ref())
		}
	}
	ref, err := v.resolve(refs, id)
	return ref, err == nil
}

func (inv *invocation) review(ctx context.Context, ref builder.Ref) error {
	shown, err := handoff.Review.Do(ctx, inv.target, ref)
	if err != nil {
		return err
	}
	if shown.Cut {
		inv.warn("the changes are too long to be shown whole; read the files themselves")
	}
	return say(inv, shown,
		shown.Patch+"\n"+listUntrusted(shown.Files)+"\n`muster pickup "+ref.ID+" --trust` agrees to them, and starts it.")
}

func heldWords(b builder.Builder) string {
	return fmt.Sprintf("It is not started. %s\n`muster pickup %s` shows how they differ, and `muster pickup %[2]s --trust` starts it.",
		listUntrusted(b.Untrusted), b.ID)
}

func listUntrusted(files []string) string {
	text := "These files would be loaded or run, and differ from your own:"
	for _, file := range files {
		text += "\n  " + builder.OneLine(file)
	}
	return text
}

func (inv *invocation) takebackCommand() *cobra.Command {
	var request handoff.TakeBackRequest
	const short = "Make a builder that you handed off yours again, with what has been pushed"
	command := inv.builderCommand("takeback", short, func(ctx context.Context, ref builder.Ref) error {
		request.Ref = ref
		result, err := handoff.TakeBack.Do(ctx, inv.target, request)
		if err != nil {
			return err
		}
		inv.warn(result.Warnings...)
		if result.Status.Running() {
			return say(inv, result, result.Summary())
		}
		if len(result.Untrusted) > 0 {
			return say(inv, result, result.Summary()+"\n"+heldWords(result.Builder))
		}
		return say(inv, result, result.Summary()+"\n`muster start "+ref.ID+"` starts it.")
	})
	command.Flags().BoolVar(&request.Trust, "trust", false, trustUsage)
	return command
}
