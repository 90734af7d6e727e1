package e2e

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestRealAgentsContinueACarriedConversation(t *testing.T) {
	t.Parallel()
	for _, name := range rig.RealAgents {
		t.Run(name, func(t *testing.T) {
			rig.NeedAgent(t, name)
			alice, bob, _ := rig.NewTeam(t)
			hers, his := alice.UseRealAgents(), bob.UseRealAgents()
			alice.Spawn("a", "--agent", name, "--prompt", "begin")
			awaitAnswer(alice, hers, "a", "begin")
			converse(alice, hers, "a", "the word is aardvark")
			alice.Muster("handoff", "a", "--to", "bob", "--with-conversation", "what was the word")
			there := rig.Decode[rig.Builder](bob, bob.Muster("pickup", "a", "--json")).WorktreePath
			expect.Contains(t, his.AwaitRequest("[handoff from @alice]: what was the word"), "the word is aardvark",
				"The mock has answered.", there)
		})
	}
}
