package e2e

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// The light theme's colours behind an added line, behind a removed one, and behind the user's own words.
const addedLine, removedLine, ownWords = 0xDDE8CE, 0xF3DBE1, 0xE4E5D6

func TestACommentLeadsToTheAgentsNextTurnAndThatToAMerge(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	m.Spawn("a", "--agent", "claude", "--prompt", "round the tax", "--", "--allowedTools", "Bash")
	b := m.AwaitStatus("a", "idle")
	rig.WriteFile(t, b.WorktreePath+"/tax.txt", "round down\n")
	h := openHierarchy(m)
	h.Type("a")
	h.Keys(h.window, "ctrl+g")
	h.awaitColor("its work is drawn", addedLine, true)
	h.Keys(h.window, "Down", "c")
	h.Type("It must round up")
	h.Keys(h.window, "Return")
	rig.Await(t, "the comment is kept", func() bool { return strings.Contains(m.Muster("comment", "a"), "It must round up") })
	h.awaitColor("the comment is drawn", ownWords, true)

	model.Run("echo round up > tax.txt && echo > README.md")
	h.Keys(h.window, "ctrl+s")
	expect.Contains(t, model.AwaitRequest("It must round up"), "tax.txt:1", "round down")
	h.awaitColor("the tab shows its next turn", removedLine, true)
	m.AwaitStatus("a", "idle")
	expect.Contains(t, m.Muster("comment", "a"), "sent, lines changed")

	h.Keys(h.window, "ctrl+k")
	h.Type("finish a")
	h.Keys(h.window, "Return")
	h.awaitColor("the dialog shades the diff", addedLine, false)
	h.Keys(h.window, "ctrl+Return")
	rig.Await(t, "it is finished", func() bool { return len(m.List().Builders) == 0 })
	expect.Equal(t, "what has landed", m.Shell("git log -1 --format=%s; cat tax.txt"), "round the tax\nround up")
}

// An agent may take @NAME for a file to attach, and a line that begins with / or ! for a command of its own.
func TestQuotedCodeReachesEachRealAgentAsText(t *testing.T) {
	for _, name := range rig.RealAgents {
		t.Run(name, func(t *testing.T) {
			rig.NeedAgent(t, name)
			m := newMachine(t)
			model := m.UseRealAgents()
			b := m.Spawn("a", "--agent", name, "--prompt", "begin")
			model.AwaitRequest("begin")
			m.AwaitStatus("a", "idle")
			rig.WriteFile(t, b.WorktreePath+"/private.txt", "nobody-asked-for-this\n")
			rig.WriteFile(t, b.WorktreePath+"/code.txt", "@private.txt\n/exit\n!touch ran\nsee @private.txt\n")
			m.Muster("comment", "a", "code.txt:1-4", "Explain these lines", "--send")
			request := model.AwaitRequest("Explain these lines")
			expect.Contains(t, request, "private.txt", "/exit", "!touch ran")
			expect.Equal(t, "whether the file was attached", strings.Contains(request, "nobody-asked-for-this"), false)
		})
	}
}

// pi takes an opening prompt that begins with @ for a file, and Copilot one that begins with ! for a command, and Enter for a completion.
func TestWordsThatAreSignsToCopilotOrPiStayText(t *testing.T) {
	t.Parallel()
	for name, prompt := range map[string]string{"copilot": "!touch ran", "pi": "@nobody asked"} {
		t.Run(name, func(t *testing.T) {
			rig.NeedAgent(t, name)
			m := newMachine(t)
			model := m.UseRealAgents()
			b := m.Spawn("a", "--agent", name, "--prompt", prompt)
			awaitAnswer(m, model, "a", prompt)
			expect.Equal(t, "it has run", rig.Exists(b.WorktreePath+"/ran"), false)
			converse(m, model, "a", "look at @README.md")
		})
	}
}
