package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// unasked are the flags with which each agent runs a command with no question, and outside any sandbox.
var unasked = map[string][]string{
	"claude": {"--allowedTools", "Bash", "--permission-mode", "manual"}, "codex": {"-s", "danger-full-access", "-a", "never"},
	"copilot": {"--allow-all"}, "gemini": {"--approval-mode", "yolo"}, "opencode": {"--auto"},
}

func TestEveryAgentIsWaitedForSleepsAndWakes(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		// From the moment of its spawn, long before its first turn has begun.
		model.Say("The first reply.")
		m.Spawn("a", append([]string{"--agent", name, "--prompt", "word001", "--"}, unasked[name]...)...)
		m.Muster("wait", "a")
		expect.Equal(t, "its reply", m.Log("a", "--last"), "assistant: The first reply.")

		model.Hold(true)
		m.Muster("send", "a", "word002")
		m.Refused("still at work after 1s", "wait", "a", "--timeout", "1s")
		m.Refused("middle of a turn", "sleep", "a")
		rig.WriteFile(t, m.Bin+"/leave-running", "#!/bin/sh\nsetsid -f sleep 4321 </dev/null >/dev/null 2>&1\nsleep 0.2\n")
		if name == "codex" {
			// The mock's own call asks for more rights, which Codex refuses where it may not ask.
			model.Call("exec_command", `{"cmd":"`+m.Bin+`/leave-running"}`)
		} else {
			model.Run(m.Bin + "/leave-running")
		}
		model.Hold(false)
		m.Muster("wait", "a")
		m.Refused("work in the background: sleep", "sleep", "a")
		m.KillAll(func(argv []string) bool { return strings.Join(argv, " ") == "sleep 4321" })

		s := &scene{Machine: m, model: model}
		s.keys("-l", "half a thought")
		m.AwaitScreen("a", "half a thought")
		m.Refused("holds a draft", "sleep", "a")
		s.until("half a thought", "C-u")

		before := m.Find("a")
		m.Muster("sleep", "a")
		expect.Equal(t, "its process lives", m.Alive(before.PID), false)
		s.restart()
		b := m.Find("a")
		expect.Equal(t, "after a restart", fmt.Sprintln(b.Status, b.Asleep, b.Attention.Kind, b.LastReply),
			"stopped true unread The mock has answered.\n")
		expect.Equal(t, "those that are offered", len(m.Offer().Recoverable), 0)

		model.Say("Awake again.")
		expect.Equal(t, "the reply that wakes it", m.AtLogin().Shell("echo word003 | muster send a - --wait"), "Awake again.")
		expect.Contains(t, model.AwaitRequest("word003"), "word001", "word002")
		expect.Equal(t, "its conversation", m.Find("a").ConversationID, before.ConversationID)
	})
}

func TestEveryArchitectIsInstructedAndKeepsItsUsersInstructions(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		m.Shell(`echo 'Own aardvark rule.' | tee CLAUDE.md GEMINI.md AGENTS.md
			sed -i '1i developer_instructions = "Own badger rule."' ~/.codex/config.toml
			echo 'Own coyote rule.' > ~/.pi/agent/APPEND_SYSTEM.md`)
		before := m.Shell("git status --porcelain")
		m.Muster("architect", "add", "main", "--agent", name, "--prompt", "word001")
		request := awaitAnswer(m, model, "main", "word001")
		expect.Contains(t, request, "Directing builders with Muster", "Do not answer a builder", "Own aardvark rule.")
		expect.Equal(t, "Codex's own instructions are there", strings.Contains(request, "Own badger rule."), name == "codex")
		expect.Equal(t, "pi's own instructions are there", strings.Contains(request, "Own coyote rule."), name == "pi")
		expect.Equal(t, "the user's files", m.Shell("git status --porcelain"), before)
	})
}

func TestAnArchitectSpawnsWaitsReadsAndIsTold(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	m.Configure("architect_limit = 3")
	m.Serve()
	m.Muster(append([]string{"architect", "add", "main", "--agent", "claude", "--prompt", "hello", "--"}, unasked["claude"]...)...)
	m.Muster("wait", "main")
	model.Run(`for id in x y z over; do muster spawn --id $id --agent claude --prompt "task-$id"; done 2>&1
		muster wait x y z; for id in x y z; do echo "$id-said $(muster log $id --last)"; done`)
	m.Muster("send", "main", "get going", "--wait")
	expect.Contains(t, model.AwaitRequest("z-said The mock"), "x has finished its turn", "x-said The mock has answered.",
		"y-said The mock has answered.", "has 3 builders running, which is its limit")
	expect.Lacks(t, "what a builder is told", model.AwaitRequest("task-x"), "Directing builders")

	// What it has not waited for reaches it as one message, and not into its draft.
	m.Tmux("send-keys", "-t", m.Pane("main"), "-l", "half a thought")
	m.AwaitScreen("main", "half a thought")
	model.Hold(true)
	m.Muster("send", "x", "once more")
	m.Muster("send", "y", "once more")
	model.Hold(false)
	rig.Await(t, "its message is held", func() bool { return m.Find("main").HeldMessages == 1 })
	m.Tmux("send-keys", "-t", m.Pane("main"), "C-u")
	told := model.AwaitRequest("From Muster, about your builders: x has finished its turn. y has finished its turn. `muster")
	expect.Lacks(t, "the architect's conversation", told, "half a thought", "z has finished its turn. `muster")
}

func TestClaudeWithATimerStaysAwake(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents(), "--permission-mode", "manual")
	s.model.Call("CronCreate", `{"cron":"7 3 * * *","prompt":"look again"}`)
	s.say()
	m.Refused("has set a timer with CronCreate", "sleep", "a")
}

func TestCodexAtAUsageLimitNamesItsReset(t *testing.T) {
	m := newMachine(t)
	s := newScene("codex", m, m.UseRealAgents())
	s.model.FailWith(429)
	m.Refused("a has failed", "send", "a", "this one fails", "--wait")
	reset := m.Find("a").Attention.ResetsAt
	expect.Equal(t, "the hours until its reset", time.Until(reset).Round(time.Hour), 3*time.Hour)
	m.Muster("continue", "a", "--at-reset")
	expect.Equal(t, "when it continues", m.Find("a").ContinuesAt, reset)
}
