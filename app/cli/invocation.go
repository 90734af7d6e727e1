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
	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
)

// invocation is one run of the command line.
type invocation struct {
	// stdout and stderr pass nothing that could steer a terminal, since the text may be another machine's. exact passes all.
	stdout, stderr, exact io.Writer
	json                  bool
	workspace, machine    string

	// began is false while an error can only be one of usage.
	began bool
	app   *app.App
	// target takes a request to the machine that it names, or else to that of --machine.
	target   action.Machine
	warnings []string
}

type printable struct{ io.Writer }

func (p printable) Write(text []byte) (int, error) {
	_, err := io.WriteString(p.Writer, builder.Printable(string(text)))
	return len(text), err
}

// run opens the machine for the body of a command that acts only on this one.
func (inv *invocation) run(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if builder.Elsewhere(inv.machine) != "" {
			return usage("`%s` acts on this machine only; leave out --machine", command.CommandPath())
		}
		return inv.runAnywhere(body)(command, args)
	}
}

// runAnywhere is run for a command that takes --machine.
func (inv *invocation) runAnywhere(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		// JSON would alter such text without a word.
		if i := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); i >= 0 {
			return fmt.Errorf("%q is not UTF-8; convert it first", args[i])
		}
		inv.began = true
		if inv.app, err = app.Open(); err != nil {
			return err
		}
		defer inv.app.Fleet.Close()
		other := builder.Elsewhere(inv.machine)
		inv.target = inv.app.Fleet.On(other)
		if other != "" {
			if err := inv.app.Fleet.Check(other); err != nil {
				return err
			}
		}
		return body(command.Context(), args)
	}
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
		inv.warn(inv.app.Warnings()...)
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
		encoder := json.NewEncoder(inv.exact)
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

// attended reports whether a person is there to be offered something.
func (inv *invocation) attended() bool { return isatty.IsTerminal(os.Stdin.Fd()) && !inv.json }

// confirm asks a question, if there is somebody to ask.
func (inv *invocation) confirm(ctx context.Context, question string) bool {
	if !isatty.IsTerminal(os.Stdin.Fd()) {
		return false
	}
	fmt.Fprint(inv.stderr, question+" [y/N] ")
	replies := make(chan string, 1)
	go func() {
		reply, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		replies <- reply
	}()
	select {
	case reply := <-replies:
		return strings.HasPrefix(strings.ToLower(strings.TrimSpace(reply)), "y")
	case <-ctx.Done():
		fmt.Fprintln(inv.stderr)
		return false
	}
}

// row prints one indented line of a table.
func row(out io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = builder.OneLine(cell)
	}
	fmt.Fprintln(out, "  "+strings.Join(cells, "\t"))
}
