package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/recovery"
)

type listing struct {
	Builders   []builder.Builder `json:"builders"`
	Architects []builder.Builder `json:"architects"`
	Machines   []builder.Machine `json:"machines"`
	Problems   []builder.Problem `json:"problems"`
}

func (inv *invocation) listCommand() *cobra.Command {
	var detail bool
	command := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List every builder of every workspace, on every machine", Args: cobra.NoArgs,
		RunE: inv.withFleet(func(ctx context.Context, seen view, _ []string) error {
			if detail {
				seen = inv.detailed(ctx, seen)
			}
			result := listing{Builders: seen.Builders, Architects: seen.Architects, Machines: seen.peers(), Problems: seen.Problems}
			return answer(inv, result, func(out io.Writer) { printBuilders(out, seen.Snapshot) })
		}),
	}
	command.Flags().BoolVar(&detail, "detail", false,
		"also ask git and the forge how each branch stands: to its base, to the others and as a pull request")
	return command
}

func printBuilders(out io.Writer, snapshot builder.Snapshot) {
	now := time.Now()
	if len(snapshot.Everyone()) == 0 {
		fmt.Fprintln(out, "No builders yet. In a git repository, run `muster spawn --prompt \"…\"`.")
	}
	printPlots(out, snapshot.On(""), now)
	for _, peer := range snapshot.Machines {
		if peer.Dark {
			fmt.Fprintf(out, "%s is dark: %s\n", peer.Name, peer.Trouble(now))
		}
		printPlots(out, snapshot.On(peer.Name), now)
	}
	if n := len(recovery.Plan(snapshot, now, recovery.Policy{}).Recoverable); n > 0 {
		fmt.Fprintf(out, "\n%s can be recovered; see `muster recover`.\n", builder.Count(n, "builder"))
	}
}

func printPlots(out io.Writer, machine builder.Snapshot, now time.Time) {
	everyone := slices.Concat(machine.Architects, machine.Builders)
	for _, path := range machine.Known() {
		headed := false
		for _, b := range everyone {
			if b.Workspace != path {
				continue
			}
			if !headed {
				fmt.Fprintln(out, builder.OneLine(path)+b.Ref().On())
				headed = true
			}
			age, _ := builder.Ago(b.LastActivity, now)
			if machine.Machine(b.Machine).Dark {
				row(out, b.ID, "was "+string(b.LastKnown), b.Agent, age, builder.Shorten(b.Title, 60))
			} else {
				row(out, b.ID, string(b.Shown()), b.Agent, age, remark(b))
			}
		}
	}
}

func remark(b builder.Builder) string {
	switch {
	case b.Problem != "":
		return "(" + b.Problem + ")"
	case b.Role == builder.RoleArchitect && b.LastError != "":
		return "(architect; " + b.LastError + ")"
	case b.Role == builder.RoleArchitect:
		return "(architect) " + b.Title
	}
	if b.Attention.Is(builder.HasError) {
		return builder.Shorten(b.Title, 60) + " (" + strings.Join(b.Details(), ", ") + "): " + builder.Shorten(b.Attention.Text, 100)
	}
	if state := strings.Join(b.Details(), ", "); state != "" {
		return builder.Shorten(b.Title, 60) + " (" + state + ")"
	}
	return builder.Shorten(b.Title, 60)
}
