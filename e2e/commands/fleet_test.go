package commands

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestTheOthersOfAKindStartOnceTheFirstIsUp(t *testing.T) {
	m := newMachine(t)
	for _, id := range []string{"a", "b", "c"} {
		m.SpawnClaude(id)
	}
	m.Restart()
	// Each notes whether the first was up, and the last two can only come up together.
	m.OnStart("", `ls ~/.claude/sessions | grep -c json > ~/saw-$name
		until [ $name = a ] || { [ -s ~/saw-b ] && [ -s ~/saw-c ]; }; do sleep 0.05; done`)
	m.Shell("rm ~/.claude/sessions/*")
	m.RecoverAll(3)
	expect.Equal(t, "how many were up as each began", m.Shell("cat ~/saw-a ~/saw-b ~/saw-c | xargs"), "0 1 1")
}

// The watch reads only new processes, and an exec makes none.
func TestAnOldShellThatBecomesAnAgentIsAdopted(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	term := m.ByHand("read -r line; exec claude -- hello")
	began := time.Now()
	m.Serve()
	m.ByHand("claude -- hello")
	m.AwaitAdopted(1)
	rig.Await(t, "the shell is no longer new", func() bool { return time.Since(began) > 6*time.Second })
	m.Shell("for i in $(seq 100); do /bin/true; done")
	m.ByHand("claude -- hello")
	m.AwaitAdopted(2)
	term.Tmux("send-keys", "-t", term.Pane, "Enter")
	m.AwaitAdopted(3)
}
