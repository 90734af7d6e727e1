package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/muster-app/muster/app/base/release"
)

const manualEnd = `.SH EXIT STATUS
0 for done, 1 for failed or refused, and 2 for wrong usage.
.SH ENVIRONMENT
.TP
.B MUSTER_HOME
Puts the settings, the state, the sockets and the tmux server under one folder.
.SH FILES
.TP
.I ~/.config/muster/config.toml
The settings.
.TP
.I ~/.local/share/muster
The state, the worktrees and the trash.
.SH SEE ALSO
.BR git\-worktree (1),
.BR tmux (1),
.BR ssh (1).
The guide is in
.IR share/doc/muster ,
below where Muster is installed.
`

// manualCommand prints the manual page for a package. It is one page, where cobra's own generator makes one for each command.
func (inv *invocation) manualCommand() *cobra.Command {
	return &cobra.Command{Use: "manual", Hidden: true, Args: cobra.NoArgs, Run: func(command *cobra.Command, _ []string) {
		root := command.Root()
		fmt.Fprintf(
			inv.stdout,
			".TH MUSTER 1 \"\" \"Muster %s\" \"User Commands\"\n.SH NAME\nmuster \\- bring coding agents back after a restart\n",
			release.Version,
		)
		fmt.Fprintf(inv.stdout, ".SH SYNOPSIS\n.B muster\n.RI [ command ]\n.RI [ flags ]\n.SH DESCRIPTION\n%s\n.SH OPTIONS\n",
			roff(root.Long))
		printFlags(inv.stdout, root)
		fmt.Fprintln(inv.stdout, ".SH COMMANDS")
		printCommands(inv.stdout, root)
		fmt.Fprint(inv.stdout, manualEnd)
	}}
}

func printCommands(out io.Writer, parent *cobra.Command) {
	for _, command := range parent.Commands() {
		if !command.IsAvailableCommand() || parent.Name() == "completion" {
			continue
		}
		fmt.Fprintf(out, ".SS \"%s\"\n%s.\n", roff(strings.TrimPrefix(parent.CommandPath()+" "+command.Use, "muster ")),
			roff(strings.TrimSuffix(command.Short, ".")))
		printFlags(out, command)
		printCommands(out, command)
	}
}

func printFlags(out io.Writer, command *cobra.Command) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if value, help := pflag.UnquoteUsage(flag); flag.Name != "help" {
			value = cmp.Or(map[string]string{"string": "TEXT"}[value], value)
			fmt.Fprintf(out, ".TP\n.B %s\n%s\n", roff(strings.TrimSpace("--"+flag.Name+" "+value)), roff(help))
		}
	})
}

func roff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "…", `\&...`, `"`, `\(dq`, "\n\n", "\n.PP\n", "`", `\(ga`).Replace(text)
}
