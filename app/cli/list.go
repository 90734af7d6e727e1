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
	"github.com/muster-app/muster/app/recovery"
	"github.com/muster-app/muster/app/survey"
	"github.com/muster-app/muster/app/workspace"
)

type machineState struct {
	Name string `json:"name"`
	Dark bool   `json:"dark"`
}

type listing struct {
	Builders   []builder.Builder `json:"builders"`
	Architects []builder.Builder `json:"architects"`
	Machines   []machineState    `json:"machines"`
	Problems   []builder.Problem `json:"problems"`
}

func (inv *invocation) listCommand() *cobra.Command {
	var detail bool
	command := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List every builder of every workspace", Args: cobra.NoArgs,
		RunE: inv.withView(func(ctx context.Context, seen view, _ []string) error {
			if detail {
				seen.Snapshot = survey.Once(ctx, inv.app.Store, seen.Snapshot)
			}
			result := listing{Builders: seen.Builders, Architects: seen.Architects, Machines: []machineState{{Name: builder.LocalMachine}}, Problems: seen.Problems}
			return answer(inv, result, func(out io.Writer) { printBuilders(out, seen.Snapshot) })
		}),
	}
	command.Flags().BoolVar(&detail, "detail", false, "also ask git how each branch stands to its base")
	return command
}

func printBuilders(out io.Writer, snapshot builder.Snapshot) {
	now := time.Now()
	everyone := slices.Concat(snapshot.Architects, snapshot.Builders)
	if len(everyone) == 0 {
		fmt.Fprintln(out, "No builders yet. In a git repository, run `muster spawn --prompt \"…\"`.")
	}
	for _, path := range workspace.Known(snapshot) {
		heading := path
		for _, b := range everyone {
			if b.Workspace != path {
				continue
			}
			if heading != "" {
				fmt.Fprintln(out, builder.OneLine(heading))
				heading = ""
			}
			age, _ := builder.Ago(b.LastActivity, now)
			row(out, b.ID, string(b.Status), b.Agent, age, remark(b))
		}
	}
	if n := len(recovery.Plan(snapshot, now, recovery.Policy{}).Recoverable); n > 0 {
		fmt.Fprintf(out, "\n%s can be recovered; see `muster recover`.\n", builder.Count(n, "builder"))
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
	if state := strings.Join(b.Details(), ", "); state != "" {
		return builder.Shorten(b.Title, 60) + " (" + state + ")"
	}
	return builder.Shorten(b.Title, 60)
}
