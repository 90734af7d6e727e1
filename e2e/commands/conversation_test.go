package commands

import (
	"os"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAConversationIsReadAndPutBackWhateverBecomesOfItsBuilder(t *testing.T) {
	m := newMachine(t)
	b := m.SpawnClaude("a")
	path := transcript(m, b)
	rig.WriteFile(t, path, "")
	rig.AddTurn(t, path, "Which file?", "main.go")
	rig.AddTurn(t, path, "And why?", "It has the bug.")
	const whole = "user: Which file?\nassistant: main.go\nuser: And why?\nassistant: It has the bug."
	expect.Equal(t, "the conversation", m.Log("a"), whole)
	expect.Equal(t, "its last reply", m.Log("a", "--last"), "assistant: It has the bug.")

	m.Muster("stop", "a")
	rig.Must(t, os.Remove(path))
	expect.Contains(t, m.Muster("peek", "a"), "Its terminal has closed", "> And why?", "It has the bug.")
	m.Muster("cleanup", "a")
	expect.Equal(t, "the conversation in the trash", m.Log("a"), whole)
	m.Muster("restore", "a")
	expect.Contains(t, m.TryMuster("start", "a").Stderr, "Muster put its own copy back")
	expect.Contains(t, rig.ReadFile(path), "It has the bug.")
}

func TestAPlainCommandHasNoConversationToRead(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Refused("`muster peek` shows its screen", "log", "a")
	m.Refused("no builder has the id", "log", "b")
	m.Muster("stop", "a")
	m.Refused("no words of its are kept", "peek", "a")
}

func TestAConversationTravelsOnlyWhenAskedTo(t *testing.T) {
	alice, bob, remote := rig.NewTeam(t)
	path := transcript(alice, alice.SpawnClaude("a"))
	rig.AddTurn(t, path, "The word is aardvark.", "Noted.")
	expect.Lacks(t, "what would be pushed", alice.Muster("handoff", "a", "--to", "bob", "--dry-run"), "aardvark")
	alice.Muster("handoff", "a", "--to", "bob", "--with-conversation")
	expect.Contains(t, alice.Pushed(remote), "aardvark")
	bob.Muster("pickup", "a")
	expect.Contains(t, bob.Log("a"), "user: The word is aardvark.\nassistant: Noted.")
}

func TestACodevBuildersConversationIsReadCarriedAndItsCutTurnDismissed(t *testing.T) {
	alice, bob, _ := rig.NewTeam(t)
	hers, his := alice.InstallCodev(), bob.InstallCodev()
	hers.InstallAfx()
	his.InstallAfx()
	bob.Shell("mkdir .codev")
	alice.In(hers.AddBuilder(alice.Dir, "spir-1", "main")).Shell("git add . && git commit -qm Status")
	expect.Equal(t, "what it needs", alice.Find("spir-1").Attention.Kind, "interrupted")
	alice.Muster("dismiss", "spir-1")
	expect.Equal(t, "what it needs once dismissed", alice.Find("spir-1").Attention.Kind, "")

	rig.AddTurn(t, transcript(alice, alice.Find("spir-1")), "The word is dingo.", "Noted.")
	expect.Equal(t, "its last reply", alice.Log("spir-1", "--last"), "assistant: Noted.")
	alice.Muster("handoff", "spir-1", "--to", "bob", "--with-conversation")
	bob.Muster("pickup", "spir-1")
	expect.Contains(t, bob.Shell("cat ~/.claude/projects/*/*.jsonl"), "The word is dingo.")
}

func TestAnAgentStartedByHandIsReadAndItsCutTurnDismissed(t *testing.T) {
	m := newMachine(t)
	m.Serve()
	term := m.ByHand("claude -- hello")
	b := m.AwaitAdopted(1)[0]
	rig.AddTurn(t, transcript(m, b), "Which file?", "main.go")
	expect.Equal(t, "its last reply", m.Log(b.ID, "--last"), "assistant: main.go")
	term.Say("work")
	term.CloseInTurn(b.ID)
	m.Muster("dismiss", b.ID)
	expect.Equal(t, "what it needs once dismissed", m.Find(b.ID).Attention.Kind, "")
	expect.Contains(t, m.Muster("peek", b.ID), "main.go")
}
