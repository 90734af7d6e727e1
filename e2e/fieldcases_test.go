package e2e

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestF8CannotTellIsNotStopped(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a", "b")
	wantUnknown := func(m *rig.Machine, reason string) {
		t.Helper()
		b := m.Find("a")
		expect.Equal(t, "the status", b.Status, "unknown")
		expect.Contains(t, b.Problem, reason)
		m.WantOffer("a:unreadable b:unreadable")
		expect.Equal(t, "revives", len(m.Apply()), 0)
	}
	rig.WriteFile(t, m.Root+"/newer/tmux", "#!/bin/sh\necho 'protocol version mismatch (client 9, server 8)' >&2; exit 1\n")
	mismatched := m.With("PATH=" + m.Root + "/newer:" + m.Env["PATH"])
	wantUnknown(mismatched, "protocol version mismatch")
	mismatched.Refused("protocol version mismatch", "start", "a")

	server := m.TmuxPID()
	m.Signal("STOP", server)
	wantUnknown(m, "tmux did not answer")
	m.Signal("CONT", server)
	m.WantOffer("a:running b:running")
	expect.Equal(t, "starts", len(m.Starts("a"))+len(m.Starts("b")), 2)

	m.Restart()
	mismatched.WantOffer("a b")
}
