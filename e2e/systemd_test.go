package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestEachBuilderHasAScopeOfItsOwn(t *testing.T) {
	m := newMachine(t)
	m.StartSystemd()
	a, b := m.SpawnClaude("a", "--title", "A private title"), m.SpawnClaude("b")
	scopes := []string{m.ScopeOf(m.TmuxPID()), m.ScopeOf(a.PID), m.ScopeOf(b.PID)}
	if !strings.HasPrefix(scopes[0], "muster-tmux-") || !strings.HasPrefix(scopes[1], "muster-builder-") || scopes[1] == scopes[2] {
		t.Fatalf("tmux and the builders are in %q", scopes)
	}
	shown := m.Run("systemctl", "--user", "show", "--property=Description,TimeoutStopUSec", scopes[1])
	expect.Contains(t, shown, "Description=Muster builder", "TimeoutStopUSec=5s")

	// As systemd-oomd does it.
	m.Run("systemctl", "--user", "kill", "--signal=KILL", scopes[1])
	m.AwaitStatus("a", "stopped")
	m.WantOffer("a b:running")
	expect.Equal(t, "the other builder", m.Find("b").PID, b.PID)
}

func TestABuilderThatOutlivesItsLoginReachesTheNextOnesSSHAgent(t *testing.T) {
	m := newMachine(t)
	startAgent := func(name string) (socket string, pid int) {
		socket = m.Root + "/ssh-" + name + "/agent.1"
		m.Shell("mkdir -m 700 " + m.Root + "/ssh-" + name)
		pid = m.Start("ssh-agent", "-D", "-a", socket).PID
		rig.Await(t, "the agent listens", func() bool { return rig.Exists(socket) })
		return socket, pid
	}
	old, pid := startAgent("first")
	m.With("SSH_AUTH_SOCK=" + old).SpawnWorkers("a")
	m.Signal("TERM", pid)
	rig.Await(t, "the agent has gone", func() bool { return !rig.Exists(old) })

	current, _ := startAgent("second")
	m.With("SSH_AUTH_SOCK=" + current).Shell("ssh-keygen -q -t ed25519 -N '' -C second-login -f ~/key; ssh-add ~/key")
	m.Env["SSH_AUTH_SOCK"] = current
	m.LogIn().StartTray()
	rig.Await(t, "the builder's socket leads to the new agent", func() bool {
		return strings.Contains(fmt.Sprint(m.With("SSH_AUTH_SOCK="+old).Try("ssh-add", "-l")), "second-login")
	})
}
