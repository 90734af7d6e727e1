package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/platform"
)

// spawnOptions are the flags that spawn and architect add share.
type spawnOptions struct {
	request  lifecycle.SpawnRequest
	settings []string
}

func (o *spawnOptions) addTo(command *cobra.Command, names int) {
	flags := command.Flags()
	flags.StringVar(&o.request.Title, "title", "", "what it works on (default: the prompt's first line)")
	flags.StringVar(&o.request.Agent, "agent", "", strings.Join(agent.BuiltInNames(), ", ")+", or one declared in config.toml")
	flags.StringVar(&o.request.Prompt, "prompt", "", "the opening prompt, sent once")
	flags.StringVar(&o.request.Model, "model", "", "the agent's model (default: the agent's own)")
	flags.StringVar(&o.request.Mode, "mode", "", "the agent's permission mode, such as plan (default: the agent's own)")
	flags.StringVar(&o.request.Preset, "preset", "", "take the agent, the model, the mode and flags from the preset `NAME`")
	flags.StringArrayVar(&o.settings, "env", nil, "set `NAME=VALUE`, now and at every revive")
	command.Args = beforeDash(names)
}

// beforeDash takes so many names, and then a command after "--".
func beforeDash(names int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if dash := command.ArgsLenAtDash(); dash >= 0 {
			args = args[:dash]
		}
		if len(args) > names {
			return fmt.Errorf("%q is out of place; a command goes after --", args[names])
		}
		return cobra.ExactArgs(names)(command, args)
	}
}

func (inv *invocation) spawn(
	ctx context.Context, seen view, which action.Action[lifecycle.SpawnRequest, lifecycle.Outcome], options spawnOptions,
	command []string,
) error {
	for _, setting := range options.settings {
		if name, _, found := strings.Cut(setting, "="); !found || name == "" {
			return usage("--env takes NAME=VALUE, not %q", setting)
		}
	}
	request := options.request
	request.Dir = seen.folder
	request.Command = command
	request.FromTerminal = true
	request.By = inv.caller()
	request.Settings = platform.ParseEnvironment(options.settings)
	if which.Name == lifecycle.Spawn.Name && len(request.Agents()) > 1 {
		return inv.spawnGroup(ctx, request)
	}
	outcome, err := which.Do(ctx, inv.target, request)
	if err != nil && seen.machine != "" && !slices.Contains(seen.Known(), seen.folder) && inv.workspace == "" &&
		!seen.Machine(seen.machine).Dark {
		return fmt.Errorf("%w\nName a folder of %s with --workspace", err, seen.machine)
	}
	return inv.answerSpawn(outcome, err)
}

func (inv *invocation) spawnGroup(ctx context.Context, request lifecycle.SpawnRequest) error {
	group, err := lifecycle.SpawnGroup.Do(ctx, inv.target, request)
	if err != nil {
		return err
	}
	inv.warn(group.Warnings...)
	err = answer(inv, group, func(out io.Writer) {
		for _, b := range group.Builders {
			fmt.Fprintf(out, "Started %s (%s) in %s%s\n", b.ID, b.Agent, b.WorktreePath, b.Ref().On())
		}
		fmt.Fprintln(out, "`muster diff ID --against OTHER` compares two of them.")
	})
	if missing := len(request.Agents()) - len(group.Builders); missing > 0 {
		return fmt.Errorf("%s could not be spawned", builder.Count(missing, "builder"))
	}
	return err
}

func (inv *invocation) answerSpawn(outcome lifecycle.Outcome, err error) error {
	if err != nil {
		return err
	}
	inv.warn(outcome.Warnings...)
	return answer(inv, outcome.Builder, func(out io.Writer) {
		fmt.Fprintf(out, "Started %s (%s) in %s%s\n`muster attach %[1]s%[5]s` shows it.\n",
			outcome.ID, outcome.Agent, outcome.WorktreePath, outcome.Ref().On(), scopeFlag(outcome.Ref()))
	})
}

func (inv *invocation) spawnCommand() *cobra.Command {
	var options spawnOptions
	command := &cobra.Command{
		Use:   "spawn [flags] [-- COMMAND…]",
		Short: "Start a builder in a new worktree and branch",
		Example: `  muster spawn --id fix-login --prompt "Fix the redirect after login"
  muster spawn --agent codex --issue 42 -- --search       # flags for the agent
  muster spawn --agent claude,codex --prompt "…"          # one task for several
  muster spawn --id tests --no-worktree -- npm run watch  # any other command`,
	}
	command.RunE = inv.withView(func(ctx context.Context, seen view, args []string) error {
		if command.Flags().Changed("id") {
			if err := builder.CheckID(options.request.ID); err != nil {
				return err
			}
		}
		if here, err := seen.here(); err == nil && !options.request.NoSetup && !options.request.NoWorktree {
			inv.offerTrust(ctx, builder.Ref{Workspace: here})
		}
		return inv.spawn(ctx, seen, lifecycle.Spawn, options, args)
	})
	options.addTo(command, 0)
	flags := command.Flags()
	flags.StringVar(&options.request.ID, "id", "", "its name (default: made from the issue or the title)")
	flags.StringVar(&options.request.Architect, "architect", os.Getenv("MUSTER_ARCHITECT"),
		"the architect that it works for (default: the one that runs this, else main)")
	flags.StringVar(&options.request.Issue, "issue", "", "the issue that it works on, whose title and text gh supplies")
	flags.StringVar(&options.request.Base, "base", "", "begin at `REF`, and land there if it is a branch (default: HEAD)")
	flags.StringVar(&options.request.Branch, "branch", "", "work on this `EXISTING` branch instead of a new one")
	flags.BoolVar(&options.request.NoWorktree, "no-worktree", false, "run in this folder itself")
	flags.BoolVar(&options.request.NoSetup, "no-setup", false, "leave out the files and the setup commands of .muster.toml")
	return command
}

func (inv *invocation) architectCommand() *cobra.Command {
	var options spawnOptions
	add := &cobra.Command{
		Use:   "add NAME [flags] [-- COMMAND…]",
		Short: "Start an architect in the workspace's root",
		RunE: inv.withView(func(ctx context.Context, seen view, args []string) error {
			options.request.ID = args[0]
			return inv.spawn(ctx, seen, lifecycle.AddArchitect, options, args[1:])
		}),
	}
	options.addTo(add, 1)
	remove := &cobra.Command{
		Use: "remove NAME", Short: "Stop an architect and take it off the list; its builders stay", Args: cobra.ExactArgs(1),
		RunE: inv.withView(func(ctx context.Context, seen view, args []string) error {
			ref, err := seen.resolve(builder.Refs(seen.Architects), args[0])
			if err != nil {
				return err
			}
			result, err := cleanup.RemoveArchitect.Do(ctx, inv.target, ref)
			if err != nil {
				return err
			}
			return answer(inv, result, func(out io.Writer) { fmt.Fprintf(out, "Removed the architect %s.\n", ref.ID) })
		}),
	}
	return group("architect", "Manage architects: long-lived agents that come back by themselves at login", add, remove)
}
