// Package commands tests the headless program's commands, with real git and tmux and stand-ins for the agents.
package commands

import (
	"os"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m, "headless")) }

// newMachine gives a test a machine of its own, so that tests can run side by side.
func newMachine(t *testing.T) *rig.Machine {
	t.Helper()
	t.Parallel()
	return rig.NewMachine(t)
}
