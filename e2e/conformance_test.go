package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// scene is the builder "a" of a real agent, which is told one new word in each turn.
type scene struct {
	*rig.Machine
	model *rig.Model
	words int
	// first is the conversation that it began in.
	first string
}

func newScene(name string, m *rig.Machine, model *rig.Model, flags ...string) *scene {
	s := &scene{Machine: m, model: model}
	word := s.nextWord()
	m.Spawn("a", append([]string{"--agent", name, "--prompt", word, "--"}, flags...)...)
	awaitAnswer(m, model, "a", word)
	s.first = m.Find("a").ConversationID
	return s
}

func (s *scene) nextWord() string {
	s.words++
	return fmt.Sprintf("word%03d", s.words)
}

func (s *scene) lastWord() string { return fmt.Sprintf("word%03d", s.words) }

// say has one more turn, and returns all the words that the model was sent in it.
func (s *scene) say() []string {
	s.T.Helper()
	request := converse(s.Machine, s.model, "a", s.nextWord())
	return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`word\d{3}`).FindAllString(request, -1))))
}

// awaitKept waits until Muster's copy has the answer to the last word, with no tray and no command to bring that about.
func (s *scene) awaitKept() {
	s.T.Helper()
	script := `for file in $(grep -rl ` + s.lastWord() + ` "$MUSTER_HOME/conversations"); do
		sed -n '/` + s.lastWord() + `/,$p' "$file" | grep -q 'The mock has answered' && exit; done; exit 1`
	rig.Await(s.T, "the turn is kept", func() bool { return s.Try("sh", "-c", script).Status == 0 })
	rig.Await(s.T, "its keeping is over", func() bool {
		return !s.Runs(func(argv []string) bool {
			return strings.HasSuffix(argv[len(argv)-1], "report.after") || slices.Contains(argv, "keep-turn")
		})
	})
}

func (s *scene) restart() {
	s.Restart()
	s.model.Start()
}

func (s *scene) keys(keys ...string) {
	s.Tmux(append([]string{"send-keys", "-t", s.Pane("a")}, keys...)...)
}

// command enters a line, and waits until the screen shows some text.
func (s *scene) command(line, shown string) {
	s.T.Helper()
	expect.Equal(s.T, "sending "+line, s.Muster("send", "a", line), "Sent to a.")
	s.AwaitScreen("a", shown)
}

// until presses keys until the screen no longer shows some text. A dialog that is drawn may not take keys yet.
func (s *scene) until(gone string, keys ...string) {
	s.T.Helper()
	rig.Await(s.T, fmt.Sprintf("%q has gone", gone), func() bool {
		if !strings.Contains(s.Screen("a"), gone) {
			return true
		}
		s.keys(keys...)
		return s.gone(gone)
	})
}

// gone gives the screen a moment to lose some text, so that a key is not pressed twice.
func (s *scene) gone(text string) bool {
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if !strings.Contains(s.Screen("a"), text) {
			return true
		}
	}
	return false
}

// pick chooses the entry of a list that some keys lead to, once the screen shows that they have.
func (s *scene) pick(list string, keys []string, chosen string) {
	s.T.Helper()
	s.keys(keys...)
	s.AwaitScreen("a", chosen)
	s.until(list, "Enter")
}

// change is something that a user can do to a conversation.
type change struct {
	name string
	do   func(*scene)
	// drops is true if the model is not sent the turn before it afterwards.
	drops bool
}

func clearing(command string) change {
	return change{command, func(s *scene) {
		s.Muster("send", "a", command)
		rig.Await(s.T, "the screen is cleared", func() bool { return !strings.Contains(s.Screen("a"), "The mock has answered.") })
	}, true}
}

// changes are, by agent, every command, key and tool that makes, forks, switches, compacts, rewinds or moves a conversation.
var changes = map[string][]change{
	"claude": {
		clearing("/clear"),
		{"/resume", func(s *scene) { s.command("/resume "+s.first, "word001") }, true},
		{"/branch", func(s *scene) { s.command("/branch", "Branched") }, false},
		{"/btw", func(s *scene) {
			s.command("/btw what now", "esc to close")
			s.until("esc to close", "Escape")
			s.AwaitStatus("a", "idle")
		}, false},
		{"Left", func(s *scene) { s.keys("Left", "Enter") }, false},
		{"/rewind", func(s *scene) {
			s.command("/rewind", "(current)")
			s.pick("Restore the code and/or", []string{"Up"}, "❯ "+s.lastWord())
			s.AwaitScreen("a", "Restore conversation")
			s.until("Restore conversation", "Enter")
			s.until(s.lastWord(), "C-u")
		}, true},
		{"/fork", func(s *scene) {
			s.command("/fork look around", "finished")
			s.AwaitStatus("a", "idle")
		}, false},
		{"/rename", func(s *scene) { s.command("/rename another name", "another name") }, false},
		{"/cd", func(s *scene) { s.command("/cd web", "Moved to") }, false},
		{"EnterWorktree", func(s *scene) {
			s.model.Call("EnterWorktree", `{"name":"side"}`)
			converse(s.Machine, s.model, "a", "enter a worktree")
		}, false},
		{"/compact", func(s *scene) { s.say(); s.command("/compact", "Compacted") }, true},
	},
	"codex": {
		clearing("/clear"),
		{"/new", func(s *scene) {
			s.command("/new", "Use current")
			s.until("Use current", "Enter")
		}, true},
		{"/resume", func(s *scene) { s.command("/resume "+s.first, "word001") }, true},
		{"/fork", func(s *scene) {
			s.command("/fork", "Use current")
			s.until("Use current", "Enter")
		}, false},
		{"Esc Esc", func(s *scene) {
			s.keys("Escape")
			s.AwaitScreen("a", "esc again")
			s.keys("Escape")
			s.AwaitScreen("a", "Browsing transcript")
			s.until("Browsing transcript", "Enter")
			s.AwaitScreen("a", "reverted to this point")
			s.until("› "+s.lastWord(), "C-u")
		}, true},
		{"/rename", func(s *scene) { s.command("/rename another name", "another name") }, false},
		{"/cd", func(s *scene) { s.command("/cd web", "Working directory changed") }, false},
		{"/worktree", func(s *scene) {
			s.command("/worktree", "Continue current conversation")
			s.until("Continue current conversation", "Enter")
			s.AwaitScreen("a", ".codex/worktrees/")
		}, false},
		{"/fork into a worktree", func(s *scene) {
			s.command("/fork", "Use current")
			s.pick("Use current", []string{"Down"}, "› 2.")
			s.AwaitScreen("a", "worktrees/")
		}, false},
		{"/compact", func(s *scene) { s.command("/compact", "ompacted") }, false},
	},
	"copilot": {
		clearing("/clear"),
		{"/resume", func(s *scene) { s.command("/resume "+s.first, "word001") }, true},
		{"/rewind", func(s *scene) {
			s.command("/rewind", "Rewind to a previous point")
			s.until("Rewind to a previous point", "Enter")
			s.AwaitScreen("a", "Conversation only")
			s.until("Conversation only", "Enter")
			s.AwaitScreen("a", "Rewound")
			s.until(s.lastWord(), "C-u")
		}, true},
		{"/fork", func(s *scene) { s.command("/fork", "Forked from") }, false},
		{"/rename", func(s *scene) { s.command("/rename another name", "another name") }, false},
		{"/cwd", func(s *scene) { s.command("/cwd web", "Changed working directory") }, false},
		{"a sub-agent", func(s *scene) {
			s.model.Call("task", `{"description":"Look","prompt":"look around","agent_type":"general-purpose","name":"it","mode":"sync"}`)
			converse(s.Machine, s.model, "a", "send somebody")
		}, false},
		clearing("/new"),
		{"/fork worktree", func(s *scene) { s.command("/fork worktree", "Created worktree") }, false},
		{"/compact", func(s *scene) { s.command("/compact", "Compaction completed") }, false},
	},
	"gemini": {
		clearing("/clear"),
		{"/resume", func(s *scene) {
			s.command("/resume", "Chat Sessions")
			s.pick("Chat Sessions", []string{"Down"}, "❯ #2")
		}, true},
		{"/rewind", func(s *scene) {
			s.command("/rewind", "Stay at current position")
			s.pick("Stay at current position", []string{"Up"}, s.lastWord())
			s.AwaitScreen("a", "Rewind conversation")
			s.until("Rewind conversation", "Enter")
			s.until(s.lastWord(), "C-u")
		}, true},
		{"/chat resume", func(s *scene) {
			// Gemini writes a checkpoint to its own transcript without the first message, so that one has no word.
			clearing("/clear").do(s)
			converse(s.Machine, s.model, "a", "let us begin")
			s.say()
			s.command("/chat save here", "checkpoint saved")
			s.say()
			s.Muster("send", "a", "/chat resume here")
			rig.Await(s.T, "the later turn has gone", func() bool { return !strings.Contains(s.Screen("a"), s.lastWord()) })
		}, true},
		{"/compress", func(s *scene) { s.command("/compress", "ompress") }, false},
	},
	"opencode": {
		clearing("/new"),
		{"/sessions", func(s *scene) {
			s.command("/sessions", "Sessions")
			s.pick("Sessions", []string{"Down"}, "Sessions")
			s.AwaitScreen("a", "word001")
		}, true},
		{"/fork", func(s *scene) {
			s.command("/fork", "Full session")
			s.until("Full session", "Enter")
		}, false},
		{"/undo", func(s *scene) {
			s.command("/undo", "reverted")
			s.until(s.lastWord(), "C-u")
		}, true},
		{"/redo", func(s *scene) {
			s.command("/undo", "reverted")
			s.until(s.lastWord(), "C-u")
			s.command("/redo", s.lastWord())
		}, false},
		{"/move", func(s *scene) {
			s.command("/move", "Move session")
			s.AwaitScreen("a", "Other")
			s.pick("Move session", []string{"Down"}, "Move session")
		}, false},
		{"/compact", func(s *scene) { s.command("/compact", "Compaction") }, true},
	},
	"pi": {
		clearing("/new"),
		{"/resume", func(s *scene) {
			s.command("/resume", "word001")
			s.pick("Resume Session", []string{"Down"}, "› word001")
		}, true},
		{"/tree", func(s *scene) {
			s.command("/tree", "Session Tree")
			s.pick("Session Tree", []string{"Up"}, "› • user: "+s.lastWord())
			s.AwaitScreen("a", "No summary")
			s.until("No summary", "Enter")
			s.AwaitScreen("a", "Navigated")
			s.until(s.lastWord(), "C-u")
		}, true},
		{"/fork", func(s *scene) {
			s.command("/fork", "Fork from Message")
			s.until("Fork from Message", "Enter")
			s.AwaitScreen("a", "Forked")
			s.until(s.lastWord(), "C-u")
		}, true},
		{"/clone", func(s *scene) { s.command("/clone", "Cloned") }, false},
		{"/name", func(s *scene) { s.command("/name another name", "name set") }, false},
		{"/import", func(s *scene) {
			s.Shell("cp ~/.pi/agent/sessions/*/*" + s.first + ".jsonl ~/taken.jsonl; sed -i 1s/" + s.first + "/taken-along/ ~/taken.jsonl")
			s.command("/import "+s.Home+"/taken.jsonl", "→ Yes")
			s.until("→ Yes", "Enter")
			s.AwaitScreen("a", "imported")
		}, true},
		{"/reload", func(s *scene) {
			// By default it keeps so much that the next command would find nothing to compact.
			s.Shell(`sed -i 's/^{/{"compaction": {"keepRecentTokens": 1},/' ~/.pi/agent/settings.json`)
			s.command("/reload", "Reloaded")
		}, false},
		{"/compact", func(s *scene) { s.say(); s.command("/compact", "ompacted") }, true},
	},
}

// The conformance suite: do it, say one more thing, cut the power, recover, and the model is sent what it would have been.
func TestEveryAgentComesBackAfterAnyOfItsCommands(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		s := newScene(name, m, model)
		s.say()
		var doing string
		defer func() {
			if t.Failed() {
				t.Log("that was at", doing)
			}
		}()
		for _, change := range changes[name] {
			doing = change.name
			before := s.lastWord()
			change.do(s)
			sent := s.say()
			expect.Equal(t, change.name+" has dropped the turn before it", !slices.Contains(sent, before), change.drops)
			s.awaitKept()
			s.restart()
			m.AtLogin().RecoverAll(1)
			b := m.Find("a")
			expect.Equal(t, "after "+change.name, b.Status+" "+b.Attention.Kind+": "+b.LastReply, "idle unread: The mock has answered.")
			resent := s.say()
			expect.Equal(t, "the words after "+change.name, fmt.Sprint(resent), fmt.Sprint(append(sent, s.lastWord())))
		}
	})
}

// transcriptsOf is a shell's pattern for the files that hold an agent's conversations.
var transcriptsOf = map[string]string{
	"claude":   "~/.claude/projects/*/*.jsonl",
	"codex":    "~/.codex/sessions/*/*/*/*.jsonl",
	"copilot":  "~/.copilot/session-state/*/events.jsonl",
	"gemini":   "~/.gemini/tmp/*/chats/*.jsonl",
	"opencode": "~/.local/share/opencode/opencode.db",
	"pi":       "~/.pi/agent/sessions/*/*.jsonl",
}

func TestEveryAgentGetsItsTranscriptBack(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		s := newScene(name, m, model)
		damages := [][2]string{
			{"missing", `rm "$file"*`},
			{"cut short", `truncate -s $(($(grep -abo "$word" "$file" | head -1 | cut -d: -f1) - 20)) "$file"`},
			{"replaced", `rm -f "$file"-*; yes '{"something":"else"}' | head -9999 >"$file"`},
		}
		if name == "opencode" {
			damages[1][1] = `sqlite3 "$file" "PRAGMA foreign_keys = ON; ` +
				`DELETE FROM message WHERE id >= (SELECT message_id FROM part WHERE data LIKE '%$word%')"`
		}
		for _, damage := range damages {
			sent := s.say()
			s.awaitKept()
			s.restart()
			m.Shell("file=$(ls -S " + transcriptsOf[name] + " | head -1) word=" + s.lastWord() + "; " + damage[1])
			expect.Contains(t, m.Log("a"), "user: word001\nassistant: The mock has answered.",
				"user: "+s.lastWord()+"\nassistant: The mock has answered.")
			revive := m.AtLogin().Apply()["a"]
			expect.Contains(t, revive.Error+fmt.Sprint(revive.Warnings), "its transcript was "+damage[0])
			resent := s.say()
			expect.Equal(t, "the words after it was "+damage[0], fmt.Sprint(resent), fmt.Sprint(append(sent, s.lastWord())))
		}
		expect.Equal(t, "what stood there", m.Shell(`find ~ -name '*.displaced' -exec grep -l '^{"something' {} + | wc -l`), "1")

		// The copy outlasts a cleanup, and goes at a purge.
		m.Muster("cleanup", "a")
		m.Shell("rm " + transcriptsOf[name] + "*")
		expect.Equal(t, "its last reply", m.Log("a", "--last"), "assistant: The mock has answered.")
		m.Muster("trash", "purge", "a", "--yes")
		expect.Equal(t, "the copies", m.Shell(`ls "$MUSTER_HOME/conversations"`), "")
	})
}

func TestEveryAgentSaysHowItsTurnWent(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		s := newScene(name, m, model, realAgent[name].gateFlags...)
		expect.Equal(t, "its reply", m.AwaitAttention("a", "unread").Attention.Text, "The mock has answered.")

		// Prose is no dialog, and a draft is neither sent nor lost.
		model.Say("The mock has answered. Now press Enter to continue.")
		s.say()
		s.keys("-l", "half a thought")
		m.AwaitScreen("a", "half a thought")
		expect.Contains(t, m.Muster("send", "a", "a whole message"), "held", "draft")
		rig.Await(t, "the draft is sent", func() bool {
			s.keys("Enter") // hard on the heels of other keys, it counts as a part of a paste
			return slices.ContainsFunc(model.Requests(), func(request string) bool { return strings.Contains(request, "half a thought") })
		})
		expect.Lacks(t, "the draft's turn", model.AwaitRequest("half a thought"), "a whole message")
		awaitAnswer(m, model, "a", "a whole message")

		// A failure stays, with its cause.
		model.FailWith(400)
		m.Muster("send", "a", "this one fails")
		failed := m.AwaitAttention("a", "error")
		expect.Contains(t, failed.Attention.Text, "the mock refuses")
		model.FailWith(0)
		for range 2 {
			s.restart()
			m.AtLogin().RecoverAll(1)
			b := m.Find("a")
			expect.Equal(t, "the failure after a restart", b.Attention, failed.Attention)
			expect.Equal(t, "its last activity", b.LastActivity, failed.LastActivity)
		}
		m.Muster("continue", "a")
		awaitAnswer(m, model, "a", "Your last turn failed")

		// So does a turn that is cut off, with its command.
		model.Hold(true)
		model.Run("touch half-done")
		m.Muster("send", "a", "run it")
		if name != "claude" {
			expect.Equal(t, "its status just after a message", m.Find("a").Status, "working")
		}
		model.Hold(false)
		m.AwaitAttention("a", "permission")
		rig.Await(t, "the command is known", func() bool { return strings.Contains(m.Find("a").Attention.Text, "touch half-done") })
		for range 2 {
			s.restart()
			expect.Equal(t, "it was in mid-turn", m.Find("a").MidTurn, true)
			m.AtLogin().RecoverAll(1)
			b := m.Find("a")
			expect.Equal(t, "after a restart", b.Status+" "+b.Attention.Kind, "idle interrupted")
		}
		expect.Equal(t, "continuing", m.Muster("continue", "--all"), "Told a to continue.")
		expect.Contains(t, awaitAnswer(m, model, "a", "The machine restarted"), "`touch half-done`")
		m.AwaitAttention("a", "unread")
	})
}

// C4.
func TestEveryAgentComesBackThroughAWrapper(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		wrapper := map[string]string{
			"claude":   `mkdir -p ~/other; cp -n ~/.claude.json ~/other; export CLAUDE_CONFIG_DIR=~/other`,
			"codex":    `mkdir -p ~/other; cp -n ~/.codex/config.toml ~/other; export CODEX_HOME=~/other`,
			"copilot":  `mkdir -p ~/other; cp -n ~/.copilot/config.json ~/other; export COPILOT_HOME=~/other`,
			"gemini":   `mkdir -p ~/other/.gemini; cp -n ~/.gemini/*.json ~/other/.gemini; export GEMINI_CLI_HOME=~/other`,
			"opencode": `export XDG_DATA_HOME=~/other OPENCODE_DB=opencode-stable.db`,
			"pi":       `mkdir -p ~/other; cp -n ~/.pi/agent/*.json ~/other; export PI_CODING_AGENT_DIR=~/other`,
		}[name]
		rig.WriteFile(t, m.Bin+"/wrapped", "#!/bin/bash\n"+wrapper+"\n"+name+` "$@"`+"\n")
		m.Run("chmod", "+x", m.Bin+"/wrapped")
		m.Configure("[agents." + name + "]\ncommand = [\"wrapped\"]\n")
		s := newScene(name, m, model)
		sent := s.say()
		s.awaitKept()
		s.restart()
		m.AtLogin().RecoverAll(1)
		resent := s.say()
		expect.Equal(t, "the words", fmt.Sprint(resent), fmt.Sprint(append(sent, s.lastWord())))
	})
}
