package e2e

import (
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

func TestATrayTakesOverFromServe(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	server := m.Serve()
	desktop := m.LogInFully()
	desktop.StartTray()
	desktop.AwaitNotice(1, "1 builder stopped — Recover?")
	m.Signal("TERM", server.PID)
	rig.Await(t, "serve has ended", server.Ended)
	m.ByHand("claude -- hello")
	m.AwaitAdopted(1)
}
