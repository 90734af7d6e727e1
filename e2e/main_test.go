// Package e2e tests the built program, against real git, tmux, SQLite, agents and a desktop.
package e2e

import (
	"os"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m, "")) }

// newMachine gives a test a machine of its own, so that tests can run side by side.
func newMachine(t *testing.T) *rig.Machine {
	t.Helper()
	t.Parallel()
	return rig.NewMachine(t)
}
