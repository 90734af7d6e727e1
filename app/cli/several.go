package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app/builder"
)

// caller returns the builder or the architect whose agent runs this command, if one does and the command stays on this machine.
func (inv *invocation) caller() builder.Ref {
	if builder.Elsewhere(inv.machine) != "" || os.Getenv("MUSTER_BUILDER") == "" {
		return builder.Ref{}
	}
	return builder.Ref{Workspace: os.Getenv("MUSTER_WORKSPACE"), ID: os.Getenv("MUSTER_BUILDER")}
}

// findAll returns the builders with some ids, each once. A wrong id is refused before anything is done to the others.
func (inv *invocation) findAll(ctx context.Context, ids []string) (refs []builder.Ref, err error) {
	first, seen, err := inv.findBuilder(ctx, ids[0])
	refs = append(refs, first)
	for _, id := range ids[1:] {
		if err != nil {
			break
		}
		ref, unknown := seen.resolve(builder.Refs(seen.Everyone()), id)
		if unknown != nil {
			ref, seen, err = inv.findBuilder(ctx, id)
		}
		if !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs, err
}

// done is what a command has done to one builder.
type done struct {
	// result is for --json, and print for a person.
	result   any
	print    func(io.Writer)
	warnings []string
}

type failedOne struct {
	builder.Ref
	Error string `json:"error"`
}

// several is the answer for more than one id.
type several struct {
	Results  []any       `json:"results"`
	Failures []failedOne `json:"failures"`
}

// severalCommand returns a command that takes one id or more, and works on a few at once. One that fails hides no other.
func (inv *invocation) severalCommand(name, short string, work func(context.Context, builder.Ref) (done, error)) *cobra.Command {
	const atOnce = 3
	return &cobra.Command{
		Use: name + " ID…", Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeIDs,
		RunE: inv.runAnywhere(func(ctx context.Context, ids []string) error {
			refs, err := inv.findAll(ctx, ids)
			if err != nil {
				return err
			}
			all := make([]done, len(refs))
			errs := make([]error, len(refs))
			var group errgroup.Group
			group.SetLimit(atOnce)
			for i, ref := range refs {
				group.Go(func() error {
					all[i], errs[i] = work(ctx, ref)
					return nil
				})
			}
			_ = group.Wait() // each error is in its place
			if len(ids) > 1 {
				return inv.answerSeveral(refs, all, errs)
			}
			if errs[0] != nil {
				return errs[0]
			}
			inv.warn(all[0].warnings...)
			return answer(inv, all[0].result, all[0].print)
		}),
	}
}

func (inv *invocation) answerSeveral(refs []builder.Ref, all []done, errs []error) error {
	result := several{Results: []any{}, Failures: []failedOne{}}
	for i, one := range all {
		if errs[i] != nil {
			result.Failures = append(result.Failures, failedOne{Ref: refs[i], Error: errs[i].Error()})
			continue
		}
		result.Results = append(result.Results, one.result)
		for _, warning := range one.warnings {
			inv.warn(fmt.Sprint(refs[i].ID, ": ", warning))
		}
	}
	err := answer(inv, result, func(out io.Writer) {
		for i, one := range all {
			if errs[i] == nil {
				one.print(out)
			}
		}
	})
	return errors.Join(append(errs, err)...)
}
