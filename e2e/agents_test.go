package e2e

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// realAgent is what differs between the CLIs for a test.
var realAgent = map[string]struct {
	// gateFlags make it ask before it runs a command.
	gateFlags   []string
	clear, quit string
}{
	"claude":   {[]string{"--permission-mode", "manual"}, "/clear", "/exit"},
	"codex":    {[]string{"-s", "read-only", "-a", "on-request"}, "/clear", "/quit"},
	"copilot":  {nil, "/clear", "/exit"},
	"gemini":   {nil, "/clear", "/quit"},
	"opencode": {nil, "/new", "/exit"},
	"pi":       {[]string{"-e", "~/ask-first.js"}, "/new", "/quit"},
}

func forEachRealAgent(t *testing.T, test func(t *testing.T, name string, m *rig.Machine, model *rig.Model)) {
	t.Parallel()
	for _, name := range rig.RealAgents {
		t.Run(name, func(t *testing.T) {
			rig.NeedAgent(t, name)
			m := newMachine(t)
			test(t, name, m, m.UseRealAgents())
		})
	}
}

// converse sends words, and returns the first request that holds them once the turn is over.
func converse(m *rig.Machine, model *rig.Model, id, words string) string {
	m.T.Helper()
	m.Muster("send", id, words)
	return awaitAnswer(m, model, id, words)
}

func awaitAnswer(m *rig.Machine, model *rig.Model, id, words string) string {
	m.T.Helper()
	request := model.AwaitRequest(words)
	rig.Await(m.T, id+" shows the answer", func() bool {
		_, below, _ := strings.Cut(m.Screen(id), words)
		return strings.Contains(below, "The mock has answered.")
	})
	m.AwaitStatus(id, "idle")
	return request
}

func TestRealAgentsComeBackInTheirConversation(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		m.Spawn("a", append([]string{"--agent", name, "--prompt=-the word is aardvark", "--"}, realAgent[name].gateFlags...)...)
		awaitAnswer(m, model, "a", "the word is aardvark")
		rig.Await(t, "the turn is unread", func() bool { return m.Find("a").Unread })
		first := m.Find("a").ConversationID

		// A power cut in the middle of a turn.
		model.Hold(true)
		m.Muster("send", "a", "now think of a badger")
		model.AwaitRequest("now think of a badger")
		expect.Equal(t, "unread in the next turn", m.AwaitStatus("a", "working").Unread, false)
		// Claude and Copilot write their transcripts a moment after they have asked the model.
		rig.Await(t, "the turn is on the disk", func() bool {
			late := name == "claude" || name == "copilot"
			return !late || m.Try("sh", "-c", "grep -q 'think of a badger' "+transcriptsOf[name]).Status == 0
		})
		m.Restart()
		model.Start()
		m.Configure(`continue_message = "carry on please"`)
		m.AtLogin().RecoverAll(1, "--continue")
		awaitAnswer(m, model, "a", "carry on please")
		expect.Contains(t, model.Requests()[0], "the word is aardvark", "now think of a badger", "carry on please")
		expect.Equal(t, "the conversation", m.Find("a").ConversationID, first)

		// F2 with a second restart: the user clears the context, and works on.
		m.Muster("send", "a", realAgent[name].clear)
		rig.Await(t, "the screen is cleared", func() bool { return !strings.Contains(m.Screen("a"), "carry on please") })
		converse(m, model, "a", "the word is now coyote")
		m.Restart()
		model.Start()
		m.AtLogin().RecoverAll(1, "--continue")
		converse(m, model, "a", "what was the word")
		request := model.Requests()[0]
		expect.Contains(t, request, "the word is now coyote", "what was the word")
		expect.Equal(t, "old or unasked words", strings.Contains(request, "aardvark") ||
			strings.Contains(request, "carry on please"), false)

		// F13: the flags have survived, so a command still needs approval, and a message must not give it.
		model.UseTool()
		m.Muster("send", "a", "make a file")
		b := m.AwaitStatus("a", "waiting")
		expect.Contains(t, m.Muster("send", "a", "yes"), "held", "waiting at a dialog")
		expect.Contains(t, m.Muster("discard", "a"), "yes")

		// A shutdown, at which opencode exits 0.
		m.Tmux("kill-server")
		expect.Equal(t, "it was in mid-turn", m.AwaitStatus("a", "stopped").MidTurn, true)
		m.WantOffer("a")
		// Copilot outlives its npm launcher by a moment, and has the conversation open meanwhile.
		rig.Await(t, "it has ended", func() bool {
			return !m.Runs(func(argv []string) bool { return strings.HasSuffix(argv[0], "/copilot") })
		})
		m.AtLogin().RecoverAll(1)
		m.Muster("send", "a", realAgent[name].quit)
		m.AwaitStatus("a", "stopped")
		m.WantOffer("a:finished")
		expect.Equal(t, "the command ran", rig.Exists(b.WorktreePath+"/made-by-the-mock"), false)
	})
}

// F3, and the agent that nobody has spoken to yet.
func TestRealAgentsThatShareAFolderKeepTheirOwnConversations(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		// Claude's hooks must also work beside settings of the user's own.
		flags := map[string][]string{"claude": {"--", "--settings", `{"model":"haiku"}`}}[name]
		m.Spawn("author", append([]string{"--no-worktree", "--agent", name, "--prompt", "I am the author"}, flags...)...)
		awaitAnswer(m, model, "author", "I am the author")
		m.Spawn("reviewer", "--no-worktree", "--agent", name)
		m.Muster("send", "author", realAgent[name].clear)
		rig.Await(t, "the screen is cleared", func() bool { return !strings.Contains(m.Screen("author"), "I am the author") })
		converse(m, model, "author", "I write the code")
		converse(m, model, "reviewer", "I read the code")
		m.Spawn("silent", "--no-worktree", "--agent", name)
		m.AwaitStatus("silent", "idle")

		m.Tmux("kill-server")
		for _, id := range []string{"author", "reviewer", "silent"} {
			m.AwaitStatus(id, "stopped")
		}
		m.Restart()
		model.Start()
		for id, result := range m.AtLogin().Apply() {
			expect.Equal(t, id+"'s error", result.Error, "")
		}
		for id, want := range map[string][2]bool{"author": {true, false}, "reviewer": {false, true}, "silent": {false, false}} {
			request := converse(m, model, id, "who are you, "+id)
			expect.Equal(t, id+" remembers",
				[2]bool{strings.Contains(request, "I write the code"), strings.Contains(request, "I read the code")},
				want)
		}
	})
}

func TestARealClaudeThatWasInterruptedIsNotToldToContinue(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	model.UseTool()
	m.Spawn("a", "--prompt", "make a file", "--", "--permission-mode", "manual")
	m.AwaitStatus("a", "waiting")
	m.AwaitScreen("a", "Do you want to proceed?")
	m.Tmux("send-keys", "-t", m.Pane("a"), "Escape")
	m.AwaitStatus("a", "idle")
	m.Tmux("kill-server")
	expect.Equal(t, "it was in mid-turn", m.AwaitStatus("a", "stopped").MidTurn, false)
}

func TestARealClaudesToolHookReportsAnAnsweredGate(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	for id, flags := range map[string][]string{"by-settings": nil, "by-plugin": {"--settings", `{"model":"haiku"}`}} {
		model.UseTool()
		m.Spawn(id, append([]string{"--prompt", "make a file", "--", "--permission-mode", "manual"}, flags...)...)
		conversation := m.AwaitStatus(id, "waiting").ConversationID
		m.AwaitScreen(id, "Do you want to proceed?")
		want, pane := strings.ReplaceAll("waiting ID\nworking ID\nidle ID", "ID", conversation), m.Pane(id)
		rig.Await(t, "the hooks have reported "+want, func() bool {
			m.Tmux("send-keys", "-t", pane, "Enter") // a dialog that is drawn may not take keys yet
			return strings.Contains(m.Shell(`find "$MUSTER_HOME" -name report -exec cat {} +`), want)
		})
	}
}

func TestAMessageIsHeldAtARealTrustDialog(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	untrusted := m.In(m.Repository("untrusted"))
	for _, name := range []string{"claude", "codex", "gemini"} {
		untrusted.Spawn(name, "--agent", name)
		m.AwaitScreen(name, "rust")
		m.AwaitStatus(name, "waiting")
		expect.Contains(t, m.Muster("send", name, "yes, "+name), "held", "question")
		expect.Equal(t, "held messages", m.Find(name).HeldMessages, 1)
	}
	expect.Equal(t, "turns", len(model.Requests()), 0)
	m.Tmux("send-keys", "-t", m.Pane("codex"), "Enter")
	awaitAnswer(m, model, "codex", "yes, codex")
}

// In Claude, Left on an empty prompt moves the conversation into its daemon, unless that is switched off.
func TestAKeyInClaudeLeavesNoTurnBehind(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	m.Spawn("a", "--agent", "claude", "--prompt", "the word is aardvark")
	awaitAnswer(m, model, "a", "the word is aardvark")
	expect.Lacks(t, "its screen", m.Screen("a"), "← for agents")
	m.Tmux("send-keys", "-t", m.Pane("a"), "Left", "Enter")
	converse(m, model, "a", "now think of a badger")
	rig.Await(t, "the turn is on the disk", func() bool {
		return m.Try("grep", "-rq", "think of a badger", m.Home+"/.claude/projects").Status == 0
	})
	m.Restart()
	model.Start()
	m.AtLogin().RecoverAll(1)
	expect.Contains(t, converse(m, model, "a", "what were they"), "aardvark", "badger")
}

func TestCodexComesBackThoughItHasAnUpdate(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	m.Spawn("a", "--agent", "codex", "--prompt", "the word is aardvark")
	awaitAnswer(m, model, "a", "the word is aardvark")
	m.Restart()
	rig.WriteFile(t, m.Home+"/.codex/version.json", `{"latest_version": "99.0.0", "last_checked_at": "2099-01-01T00:00:00Z"}`)
	model.Start()
	m.AtLogin().RecoverAll(1)
	expect.Contains(t, converse(m, model, "a", "what was the word"), "aardvark")
}

// No hook of Copilot's runs at any of these, and nothing here asks Muster to look.
func TestTheTraySeesWhatCopilotDoesNotReport(t *testing.T) {
	m := newMachine(t)
	s := newScene("copilot", m, m.UseRealAgents())
	m.Serve()
	stream := m.Stream("")

	s.model.Hold(true)
	m.Muster("send", "a", "on second thoughts")
	stream.AwaitStatus("a", "working")
	s.model.AwaitRequest("on second thoughts")
	s.keys("Escape")
	m.AwaitScreen("a", "esc again")
	s.keys("Escape")
	stream.AwaitStatus("a", "idle")
	s.until("on second thoughts", "C-u")
	s.model.Hold(false)

	s.ask("touch allowed")
	stream.AwaitStatus("a", "waiting")
	s.model.Hold(true)
	s.pressAtDialog("Enter")
	stream.AwaitStatus("a", "working")

	s.model.FailWith(400)
	s.model.Hold(false)
	stream.AwaitBuilder("a", "has failed", func(b rig.Builder) bool { return b.Status == "idle" && b.Attention.Kind == "error" })
}
