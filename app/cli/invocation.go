package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/muster-app/muster/app"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/workspace"
)

// invocation is one run of the command line.
type invocation struct {
	stdout, stderr io.Writer
	json           bool
	workspace      string

	// began is false while an error can only be one of usage.
	began    bool
	app      *app.App
	warnings []string
}

// run opens the machine for a command's body.
func (inv *invocation) run(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		// JSON would alter such text without a word.
		if i := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); i >= 0 {
			return fmt.Errorf("%q is not UTF-8; convert it first", args[i])
		}
		inv.began = true
		if inv.app, err = app.Open(); err != nil {
			return err
		}
		return body(command.Context(), args)
	}
}

// view is a snapshot, and the workspace that the command is scoped to.
type view struct {
	builder.Snapshot
	// only is --workspace, resolved.
	only string
}

// withView is run for a command that begins by looking.
func (inv *invocation) withView(body func(ctx context.Context, seen view, args []string) error) func(*cobra.Command, []string) error {
	return inv.run(func(ctx context.Context, args []string) error {
		snapshot, err := inv.app.Snapshot(ctx)
		if err != nil {
			return err
		}
		for _, problem := range snapshot.Problems {
			inv.warn(problem.Message)
		}
		seen := view{Snapshot: snapshot}
		if inv.workspace != "" {
			known := workspace.Known(snapshot)
			dir, err := workspace.Canonical(inv.workspace)
			if err != nil && !slices.Contains(known, dir) {
				return err
			}
			seen.only = workspace.Of(dir, known)
			elsewhere := func(b builder.Builder) bool { return b.Workspace != seen.only }
			seen.Builders, seen.Architects = slices.DeleteFunc(seen.Builders, elsewhere), slices.DeleteFunc(seen.Architects, elsewhere)
		}
		return body(ctx, seen, args)
	})
}

// withBuilder is run for a command whose first argument is an id.
func (inv *invocation) withBuilder(body func(ctx context.Context, ref builder.Ref, rest []string) error) func(*cobra.Command, []string) error {
	return inv.withView(func(ctx context.Context, seen view, args []string) error {
		ref, err := seen.resolve(builder.Refs(seen.Everyone()), args[0])
		if err != nil {
			return err
		}
		return body(ctx, ref, args[1:])
	})
}

func (v view) resolve(known []builder.Ref, id string) (builder.Ref, error) {
	scope := builder.Scope{Only: v.only}
	scope.Nearby, _ = v.here() // the current folder may be gone
	return builder.Resolve(known, id, scope)
}

// completeIDs offers the builders' ids to a shell's completion.
func completeIDs(command *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if machine, err := app.Open(); err == nil && len(args) == 0 {
		snapshot, _ := machine.Snapshot(command.Context())
		for _, b := range snapshot.Everyone() {
			ids = append(ids, cobra.CompletionWithDesc(b.ID, b.Title))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (inv *invocation) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(inv.warnings, warning) {
			inv.warnings = append(inv.warnings, warning)
		}
	}
}

// flushWarnings prints the warnings, except one that has become the command's error.
func (inv *invocation) flushWarnings(failure error) {
	if inv.app != nil {
		inv.warn(inv.app.Store.Notices()...)
	}
	for _, warning := range inv.warnings {
		if failure == nil || failure.Error() != warning {
			fmt.Fprintln(inv.stderr, "muster: warning:", warning)
		}
	}
	inv.warnings = nil
}

// answer prints a result: as JSON with --json, else through words.
func answer[T any](inv *invocation, result T, words func(out io.Writer)) error {
	if inv.json {
		encoder := json.NewEncoder(inv.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	words(table)
	if err := table.Flush(); err != nil {
		return err
	}
	lines := strings.Split(text.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	_, err := io.WriteString(inv.stdout, strings.Join(lines, "\n"))
	return err
}

// say is answer for words that are no table.
func say[T any](inv *invocation, result T, words string) error {
	if inv.json {
		return answer(inv, result, nil)
	}
	_, err := fmt.Fprintln(inv.stdout, words)
	return err
}

// confirm asks a question, if there is somebody to ask.
func (inv *invocation) confirm(question string) bool {
	if !isatty.IsTerminal(os.Stdin.Fd()) {
		return false
	}
	fmt.Fprint(inv.stderr, question+" [y/N] ")
	reply, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(reply)), "y")
}

// here returns the workspace that the command is scoped to, or else the current folder's.
func (v view) here() (string, error) {
	if v.only != "" {
		return v.only, nil
	}
	dir, err := workspace.Canonical(".")
	return workspace.Of(dir, v.Known()), err
}

// row prints one indented line of a table.
func row(out io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = builder.OneLine(cell)
	}
	fmt.Fprintln(out, "  "+strings.Join(cells, "\t"))
}
