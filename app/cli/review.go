package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/branch"
	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/app/feature/review/pulls"
)

func (inv *invocation) commentCommand() *cobra.Command {
	var send bool
	var resolve []int
	command := &cobra.Command{
		Use: "comment ID [FILE:LINE[-LINE] TEXT]", Short: "Comment on a builder's lines, list the comments, or send them to its agent",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeIDs,
		RunE: inv.withBuilder(func(ctx context.Context, ref builder.Ref, words []string) error {
			if len(words) > 0 {
				added, err := inv.addComment(ctx, ref, words)
				if err != nil {
					return err
				}
				if !send {
					return say(inv, added, fmt.Sprintf("Kept comment %d on %s. `muster comment %s --send` sends all that are new.",
						added.Number, added.Place(), ref.ID))
				}
			}
			if send {
				sent, err := comment.Send.Do(ctx, inv.target, ref)
				if err != nil {
					return err
				}
				return say(inv, sent, sent.Summary())
			}
			return inv.listComments(ctx, ref, resolve)
		}),
	}
	command.Flags().BoolVar(&send, "send", false, "give the agent the comments that it has not had, as one message")
	command.Flags().IntSliceVar(&resolve, "resolve", nil, "resolve the comments with these `NUMBERS`")
	command.MarkFlagsMutuallyExclusive("send", "resolve")
	return command
}

var linePlace = pattern.Lazy(`^(?s)(.+):(\d{1,9})(?:-(\d{1,9}))?$`)

func (inv *invocation) addComment(ctx context.Context, ref builder.Ref, words []string) (comment.Comment, error) {
	place := linePlace().FindStringSubmatch(words[0])
	if place == nil || len(words) < 2 {
		return comment.Comment{}, usage("give the place and then the text, as in: muster comment %s src/app.go:12-15 'Why?'", ref.ID)
	}
	request := comment.Request{Ref: ref, File: place[1], Text: strings.Join(words[1:], " ")}
	request.Line, _ = strconv.Atoi(place[2])
	request.EndLine, _ = strconv.Atoi(place[3])
	return comment.Add.Do(ctx, inv.target, request)
}

// listComments lists those that are open, once some have been resolved.
func (inv *invocation) listComments(ctx context.Context, ref builder.Ref, resolve []int) error {
	for _, number := range resolve {
		if _, err := comment.Edit.Do(ctx, inv.target, comment.Change{Ref: ref, Number: number, Resolved: true}); err != nil {
			return err
		}
	}
	listing, err := comment.List.Do(ctx, inv.target, ref)
	if err != nil {
		return err
	}
	return answer(inv, listing, func(out io.Writer) {
		fmt.Fprintln(out, ref.ID+" has "+builder.Count(len(listing.Comments), "open comment")+".")
		for _, one := range listing.Comments {
			row(out, strconv.Itoa(one.Number), one.Place(), one.State(), builder.Shorten(one.Text, 100))
		}
	})
}

func (inv *invocation) commitCommand() *cobra.Command {
	var request branch.CommitRequest
	command := inv.builderCommand("commit", "Commit all of a builder's work, with the repository's hooks",
		func(ctx context.Context, ref builder.Ref) error {
			request.Ref = ref
			committed, err := branch.Commit.Do(ctx, inv.target, request)
			if err != nil {
				return err
			}
			inv.warn(committed.Warnings...)
			return say(inv, committed, committed.Summary())
		})
	command.Flags().StringVarP(&request.Message, "message", "m", "", "the commit's message")
	command.Flags().BoolVar(&request.NoVerify, "no-verify", false, "pass the repository's hooks")
	_ = command.MarkFlagRequired("message") // it fails only for a flag that is not there
	return command
}

func (inv *invocation) updateCommand() *cobra.Command {
	var request branch.UpdateRequest
	command := inv.builderCommand("update", "Bring a builder's base into its branch, if that is clean",
		func(ctx context.Context, ref builder.Ref) error {
			request.Ref = ref
			updated, err := branch.Update.Do(ctx, inv.target, request)
			unresolved := func() bool { return err == nil && len(updated.Conflicts) > 0 && updated.Asked == nil }
			if unresolved() && !inv.json && inv.confirm(ctx, updated.Summary()+" Ask its agent to resolve that?") {
				request.Ask = true
				updated, err = branch.Update.Do(ctx, inv.target, request)
			}
			if err != nil {
				return err
			}
			inv.warn(updated.Warnings...)
			if !unresolved() {
				return say(inv, updated, updated.Summary())
			}
			return errors.Join(answer(inv, updated, func(io.Writer) {}),
				fmt.Errorf("%s `muster update %s --ask` asks its agent to resolve that", updated.Summary(), ref.ID))
		})
	flags := command.Flags()
	flags.BoolVar(&request.Ask, "ask", false, "at a conflict, ask its agent to resolve it")
	flags.BoolVar(&request.Rebase, "rebase", false, "move its commits onto the base, in place of a merge")
	flags.BoolVar(&request.RewritePushed, "rewrite-pushed", false, "let --rebase move commits that a remote has")
	flags.BoolVar(&request.NoVerify, "no-verify", false, "pass the repository's hooks")
	return command
}

func (inv *invocation) pullRequestCommand() *cobra.Command {
	var send bool
	command := inv.builderCommand("pr", "Show a builder's pull request, with its checks and its review",
		func(ctx context.Context, ref builder.Ref) error {
			pull, err := pulls.Show.Do(ctx, inv.target, ref)
			if err != nil {
				return err
			}
			if send {
				delivery, err := pulls.Send.Do(ctx, inv.target, ref)
				if err != nil {
					return err
				}
				return say(inv, delivery, delivery.Summary())
			}
			if pull.Stale != "" {
				inv.warn("this is the last answer, since " + pull.Stale)
			}
			lines := []string{pull.Words(), pull.URL}
			if len(pull.Failed) > 0 {
				lines = append(lines, "Failing: "+strings.Join(pull.Failed, ", "))
			}
			return say(inv, pull, strings.Join(lines, "\n"))
		})
	command.Flags().BoolVar(&send, "send", false, "give its agent the failing logs' ends and the open comments")
	return command
}
