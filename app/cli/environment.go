package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/research/environment"
)

func (inv *invocation) environmentCommand() *cobra.Command {
	var request environment.Request
	var binding environment.Binding
	tell := func(done string) func(environment.Changed, error) error {
		return func(changed environment.Changed, err error) error {
			if err != nil {
				return err
			}
			inv.warn(changed.Warnings...)
			return say(inv, changed, done+" "+changed.Path)
		}
	}
	create := &cobra.Command{
		Use: "create DIR", Short: "Make a research environment, or a project, and add it to the workspaces", Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, _ view, args []string) error {
			request.Path, _ = filepath.Abs(args[0]) // the action refuses one that is not absolute
			return tell("Added")(environment.Create.Do(ctx, inv.target, request))
		}),
	}
	create.Flags().StringVar(&request.Name, "name", "", "its name (default: the folder's)")
	create.Flags().StringVar(&request.Slug, "slug", "", "its slug (default: made from the name)")
	create.Flags().BoolVar(&request.Project, "project", false, "make a research project")
	bind := &cobra.Command{
		Use: "bind SLUG", Short: "Bind a research project to an environment", Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, _ view, args []string) error {
			binding.Slug = args[0]
			binding.Project = cmp.Or(binding.Project, inv.workspace, ".")
			return tell("Bound")(environment.Bind.Do(ctx, inv.target, binding))
		}),
	}
	bind.Flags().StringVar(&binding.Path, "env-path", "", "the environment's `DIR`, where it is neither open nor registered")
	bind.Flags().BoolVar(&binding.Force, "force", false, "replace a binding to another environment")
	unbind := &cobra.Command{
		Use: "unbind", Short: "Take a research project's binding away", Args: cobra.NoArgs,
		RunE: inv.withView(func(ctx context.Context, _ view, _ []string) error {
			binding.Project = cmp.Or(binding.Project, inv.workspace, ".")
			return tell("Unbound")(environment.Unbind.Do(ctx, inv.target, binding))
		}),
	}
	for _, command := range []*cobra.Command{bind, unbind} {
		command.Flags().StringVar(&binding.Project, "path", "", "the project's `DIR` (default: this folder)")
	}
	return group("env", "Manage research environments", create, bind, unbind, &cobra.Command{
		Use: "list", Short: "List the environments that are open, or that an open project is bound to", Args: cobra.NoArgs,
		RunE: inv.withView(inv.listEnvironments),
	})
}

func (inv *invocation) listEnvironments(ctx context.Context, _ view, _ []string) error {
	catalog, err := environment.List.Do(ctx, inv.target, action.None{})
	if err != nil {
		return err
	}
	inv.warn(catalog.Warnings...)
	for _, problem := range catalog.Problems {
		inv.warn(problem.Message)
	}
	return answer(inv, catalog, func(out io.Writer) {
		for _, e := range catalog.Environments {
			row(out, e.Slug, e.Name, builder.Count(e.BoundProjectCount, "project"), string(e.Source), e.Path)
		}
		if len(catalog.Environments) == 0 {
			fmt.Fprintln(out, "No environments yet. Make one with `muster env create DIR`.")
		}
	})
}
