package commands

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// C9.
func TestAgentsStartedByHandThatDieTogetherOrInATurnAreOffered(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Serve()
	busy := m.ByHand("claude -- hello")
	busy.Say("work")
	first := m.AwaitAdopted(1)[0].ID
	busy.CloseInTurn(first)
	m.WantOffer(first)
	m.RecoverAll(1)
	expect.Equal(t, "once it is back", m.Find(first).Attention.Kind, "interrupted")

	m.ByHand("claude -- one")
	other := m.ByHand("claude -- two")
	m.AwaitAdopted(2)
	other.Tmux("kill-server")
	rig.Await(t, "both are offered", func() bool { return len(m.Offer().Recoverable) == 2 })
}

func TestAnAgentThatIsSlowToEndAfterAHangUpIsOffered(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Serve()
	m.OnStart("", `trap 'touch ~/.claude/sessions/hung-up; sleep 5; exit' HUP EXIT`)
	term := m.ByHand("claude -- hello")
	term.Say("work")
	id := m.AwaitAdopted(1)[0].ID
	term.CloseInTurn(id)
	m.WantOffer(id)
}
