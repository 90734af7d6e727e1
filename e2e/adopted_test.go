package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// openingFlags give a real agent its first message on the command line.
var openingFlags = map[string]string{
	"claude": "--", "codex": "--no-daemon --", "copilot": "-i", "gemini": "-i", "opencode": "--prompt", "pi": "--",
}

func askByHand(m *rig.Machine, model *rig.Model, command, words string) rig.Terminal {
	m.T.Helper()
	term := m.ByHand(fmt.Sprintf("%s '%s'", command, words))
	model.AwaitRequest(words)
	rig.Await(m.T, "the terminal shows the answer", func() bool { return strings.Contains(term.Screen(), "The mock has answered.") })
	return term
}

func TestRealAgentsStartedByHandComeBack(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		m.Serve()
		askByHand(m, model, name+" "+openingFlags[name], "the word is dingo")
		b := m.AwaitAdopted(1)[0]
		expect.Equal(t, "the agent", b.Agent, name)
		m.Restart()
		model.Start()
		m.AtLogin().RecoverAll(1)
		converse(m, model, b.ID, "what was the word")
		expect.Contains(t, model.Requests()[0], "the word is dingo")
	})
}

// By default Codex works in a daemon, so two in one folder cannot be told apart.
func TestWhereARealConversationIsAGuessTheUserChooses(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	m.Serve()
	askByHand(m, model, "codex --", "I write the code")
	askByHand(m, model, "codex --", "I read the code")
	type choice struct{ ID, Opening string }
	var choices []choice
	var first string
	rig.Await(t, "the first has two conversations to choose from", func() bool {
		builders := rig.Decode[struct {
			Builders []struct {
				ID            string
				Conversations []choice
			}
		}](m, m.Muster("list", "--json")).Builders
		if len(builders) == 2 && len(builders[1].Conversations) > 0 {
			first, choices = builders[0].ID, builders[0].Conversations
		}
		return len(choices) == 2
	})
	m.Restart()
	model.Start()
	for _, verdict := range m.Offer().Recoverable {
		expect.Contains(t, verdict.Notice, "is a guess")
	}
	expect.Contains(t, m.AtLogin().Apply()[first].Error, "--conversation")
	m.Refused("is not among", "recover", "--apply", first, "--conversation", "another")

	expect.Equal(t, "the older choice", choices[1].Opening, "I write the code")
	m.AtLogin().RecoverAll(1, first, "--conversation", choices[1].ID)
	request := converse(m, model, first, "who are you")
	expect.Equal(t, "it remembers", [2]bool{strings.Contains(request, "I write the code"), strings.Contains(request, "I read the code")},
		[2]bool{true, false})
}
