// Package e2e tests the built program, against real git, tmux, SQLite, agents and a desktop.
package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

// newMachine gives a test a machine of its own, so that tests can run side by side.
func newMachine(t *testing.T) *rig.Machine {
	t.Helper()
	t.Parallel()
	return rig.NewMachine(t)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// after returns the word that follows a flag, or "".
func after(args []string, flag string) string {
	if i := slices.Index(args, flag); i >= 0 && i+1 < len(args) {
		return args[i+1]
	}
	return ""
}

func awaitTyped(m *rig.Machine, id, text string) {
	m.T.Helper()
	rig.Await(m.T, id+" has read "+text, func() bool { return strings.Contains(m.Typed(id), text) })
}

// say sends a line to a stand-in, and waits until it has dealt with it.
func say(m *rig.Machine, id, line string) {
	m.T.Helper()
	m.Muster("send", id, line)
	awaitTyped(m, id, line+"\n")
}

func onStart(m *rig.Machine, id, script string) {
	m.T.Helper()
	rig.WriteFile(m.T, strings.TrimSuffix(m.Home+"/on-start-"+id, "-"), script+"\n")
}
