package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// awaitCheckpoint waits for the one that the agent's own hook makes after a prompt, with no tray running.
func awaitCheckpoint(m *rig.Machine, id, prompt string) (found rig.Checkpoint) {
	m.T.Helper()
	rig.Await(m.T, "the turn has its checkpoint", func() bool {
		all := m.Checkpoints(id)
		found = all[len(all)-1]
		return found.Prompt == prompt
	})
	return found
}

// The conformance suite for a fork: in its own CLI and in the next one, the model is sent the words up to that turn, and no later ones.
func TestEveryAgentIsForkedAndRewound(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		s := newScene(name, m, model)
		awaitCheckpoint(m, "a", s.lastWord())
		inside := m.In(m.Find("a").WorktreePath)
		inside.Shell("echo early > early.txt")
		s.say()
		early := awaitCheckpoint(m, "a", s.lastWord())
		expect.Equal(t, "the turn", fmt.Sprint(early.N, early.Files, early.Reply), "2 [early.txt]The mock has answered.")
		inside.Shell("echo late > late.txt")
		s.say()
		awaitCheckpoint(m, "a", s.lastWord())
		used := rig.Decode[map[string]float64](m, m.Muster("usage", "a", "--json"))
		expect.Equal(t, fmt.Sprint("tokens, context and memory are in ", used), min(used["tokens"], used["context"], used["memory"]) > 0,
			true)

		all := rig.RunnableAgents()
		next := all[(slices.Index(all, name)+1)%len(all)]
		for _, in := range []string{name, next} {
			id := "in-" + in
			m.Muster("fork", "a", "--at", "2", "--id", id, "--agent", in, "--prompt", "go on "+id)
			request := awaitAnswer(m, model, id, "go on "+id)
			expect.Contains(t, request, "word001", "word002")
			expect.Lacks(t, "what the fork in "+in+" is sent", request, "word003")
			expect.Equal(t, "its files", m.In(m.Find(id).WorktreePath).Shell("git status --porcelain"), "?? early.txt")
			m.Muster("stop", id)
		}

		m.Muster("rewind", "a", "2")
		told := awaitAnswer(m, model, "a", "late.txt")
		expect.Contains(t, told, "I have rewound", "word003")
		expect.Lacks(t, "the first builder's conversation", told, "go on in-")
		expect.Equal(t, "its files", inside.Shell("git status --porcelain"), "?? early.txt")
		expect.Contains(t, m.Muster("search", "word003"), "word003")
	})
}
