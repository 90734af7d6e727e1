package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// C2.
func TestCodexComesBackInItsMainConversationFromASideOne(t *testing.T) {
	m := newMachine(t)
	s := newScene("codex", m, m.UseRealAgents())
	for _, side := range []string{"/side", "/side what about this"} {
		s.model.Hold(true)
		word := s.nextWord()
		m.Muster("send", "a", word)
		s.model.AwaitRequest(word)
		m.Muster("send", "a", side)
		rig.Await(t, "the title names the side conversation", func() bool {
			return !strings.Contains(m.Tmux("display-message", "-p", "-t", m.Pane("a"), "#{pane_title}"), s.first[:29])
		})
		rig.Await(t, "the main conversation is at work", func() bool {
			b := m.Find("a")
			return b.Status == "working" && b.ConversationID == s.first
		})
		m.AwaitScreen("a", "│›")
		expect.Contains(t, m.Muster("send", "a", "for the main one"), "held")
		m.Muster("discard", "a")
		s.restart()
		m.AtLogin().RecoverAll(1)
		b := m.Find("a")
		expect.Equal(t, "after "+side, b.ConversationID+" "+b.Attention.Kind, s.first+" interrupted")
	}
}

func TestAnArchivedCodexConversationComesBackOnceTheUserAgrees(t *testing.T) {
	m := newMachine(t)
	s := newScene("codex", m, m.UseRealAgents())
	s.awaitKept()
	s.command("/archive", "Yes, archive")
	s.pick("Yes, archive", []string{"Down"}, "› 2.")
	rig.Await(t, "it is archived", func() bool { return m.Try("sh", "-c", "ls ~/.codex/archived_sessions/*").Status == 0 })
	s.restart()
	expect.Equal(t, "its revive", m.AtLogin().Apply()["a"].State, "recovered")
	asked := m.AwaitQuestion("a", "This conversation is archived").Attention
	expect.Equal(t, "what it asks", asked.Kind+": "+asked.Choices[0].Label, "dialog: Unarchive and resume")
	m.Muster("answer", "a", asked.Choices[0].Key, "--to", asked.ID)
	m.AwaitStatus("a", "idle")
	expect.Equal(t, "the words", fmt.Sprint(s.say()), "[word001 word002]")
}

// C1, for a Claude that Muster did not start.
func TestAClaudeThatWasParkedByHandComesBackWithItsLaterTurns(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	m.Serve()
	term := askByHand(m, model, "claude --", "the word is aardvark")
	b := m.AwaitAdopted(1)[0]
	term.Tmux("send-keys", "-t", term.Pane, "Left")
	rig.Await(t, "the conversation has moved", func() bool { return m.Find(b.ID).ConversationID != b.ConversationID })
	rig.Await(t, "it is open again", func() bool {
		term.Tmux("send-keys", "-t", term.Pane, "Enter")
		return strings.Contains(term.Screen(), "❯ the word is aardvark")
	})
	term.Tmux("send-keys", "-t", term.Pane, "-l", "now think of a badger")
	rig.Await(t, "the next turn is kept", func() bool {
		term.Tmux("send-keys", "-t", term.Pane, "Enter")
		return strings.Contains(m.Log(b.ID), "badger\nassistant")
	})
	m.Restart()
	model.Start()
	m.AtLogin().RecoverAll(1)
	expect.Contains(t, converse(m, model, b.ID, "what were they"), "aardvark", "badger")
}

// C6, with no tray.
func TestNoAgentIsRevivedBesideOneThatWasResumedByHand(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		s := newScene(name, m, model)
		s.awaitKept()
		s.restart()
		resume := map[string]string{
			"claude":   "--resume",
			"codex":    "resume",
			"copilot":  "--resume",
			"gemini":   "--skip-trust --resume",
			"opencode": "--session",
			"pi":       "--session",
		}[name]
		term := m.In(m.Find("a").WorktreePath).ByHand(name + " " + resume + " " + s.first)
		rig.Await(t, "it is resumed by hand", func() bool { return strings.Contains(term.Screen(), "The mock has answered.") })
		refusal := "its conversation is open in another " + name
		if name == "pi" {
			refusal = "may have resumed its conversation" // its process does not show its arguments
		}
		expect.Contains(t, m.AtLogin().Apply()["a"].Error, refusal)
		m.Refused("quit that one first", "start", "a")
		expect.Equal(t, "its pane", m.Pane("a"), "")
	})
}

// C7.
func TestAPromptAfterAnUnknownFlagIsSentOnce(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	m.Spawn("a", "--", "claude", "--enable-auto-mode", "the word is aardvark", "--max-thinking-tokens", "2000")
	awaitAnswer(m, model, "a", "the word is aardvark")
	for _, words := range []string{"think of a badger", "think of a coyote"} {
		rig.Await(t, "the turn is on the disk", func() bool { return strings.HasSuffix(m.Log("a"), "The mock has answered.") })
		m.Restart()
		model.Start()
		m.AtLogin().RecoverAll(1)
		converse(m, model, "a", words)
		expect.Equal(t, "the turns since the restart", len(model.Requests()), 1)
	}
	expect.Contains(t, m.Shell(fmt.Sprintf(`tr '\0' ' ' </proc/%d/cmdline`, m.Find("a").PID)),
		"--enable-auto-mode --max-thinking-tokens 2000 ")
}

// C8.
func TestAHeadlessRunIsNotTakenForAnAgentStartedByHand(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		m.Serve()
		askByHand(m, model, name+" "+openingFlags[name], "the word is dingo")
		b := m.AwaitAdopted(1)[0]
		m.Muster("run", "--agent", name, "--mode", "read-only", "the word is emu")
		// The watcher notes this one after it has seen the run's conversation.
		rig.Must(t, os.Symlink(rig.Checkout()+"/e2e/testdata/stand-ins/claude", m.Root+"/claude"))
		m.In(m.Dir + "/web").ByHand(m.Root + "/claude -- witness")
		m.AwaitAdopted(2)
		m.Restart()
		model.Start()
		m.AtLogin().RecoverAll(1, b.ID)
		request := converse(m, model, b.ID, "what was the word")
		expect.Contains(t, request, "dingo")
		expect.Lacks(t, "its conversation", request, "the word is emu")
	})
}

func TestARealAgentStartedByHandThatDiesInATurnIsOffered(t *testing.T) {
	forEachRealAgent(t, func(_ *testing.T, name string, m *rig.Machine, model *rig.Model) {
		m.Serve()
		model.Hold(true)
		term := m.ByHand(name + " " + openingFlags[name] + " 'the word is dingo'")
		model.AwaitRequest("dingo")
		id := m.AwaitAdopted(1)[0].ID
		term.CloseInTurn(id)
		m.WantOffer(id)
	})
}

// C10.
func TestANewConversationOutlastsTheLossOfTheAgentsReports(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents())
	clearing("/clear").do(s)
	s.say()
	s.awaitKept()
	s.restart()
	m.Shell(`truncate -s 0 "$MUSTER_HOME"/builders/*/report ~/.claude/sessions/*.json`)
	m.AtLogin().RecoverAll(1)
	expect.Equal(t, "the words", fmt.Sprint(s.say()), "[word002 word003]")
}

// C11.
func TestDiffFinishAndCleanupFollowClaudeIntoAWorktreeOfItsOwn(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents())
	given := m.Find("a").WorktreePath
	s.model.Call("EnterWorktree", `{"name":"side"}`)
	s.say()
	entered := m.Dir + "/.claude/worktrees/side"
	rig.Await(t, "Muster has followed it", func() bool { return m.Find("a").WorktreePath == entered })
	m.In(entered).Shell("echo done > work.txt; git add work.txt; git commit -qm Work; echo unsaved > notes.ignored")
	expect.Contains(t, m.Muster("diff", "a"), "+done")
	expect.Lacks(t, "the leftovers", m.Muster("leftover", "list"), "worktrees/")

	s.awaitKept()
	expect.Contains(t, m.TryMuster("cleanup", "a").Stderr, entered+", which goes to the trash too")
	expect.Equal(t, "what is left", [2]bool{rig.Exists(given), rig.Exists(entered)}, [2]bool{})
	m.Muster("restore", "a")
	expect.Equal(t, "its notes", rig.ReadFile(entered+"/notes.ignored"), "unsaved\n")
	m.Muster("finish", "a")
	expect.Equal(t, "the work on main", m.Run("git", "show", "main:work.txt"), "done")
}

// C12.
func TestDirenvsVariablesComeBackWhereItAllowsTheFolder(t *testing.T) {
	m := newMachine(t)
	direnv := rig.Need(t, "direnv")
	rig.WriteFile(t, m.Dir+"/.envrc", "export SHOP_DATABASE=orders\n")
	m.Run(direnv, "allow")
	m.Run(direnv, "exec", ".", "muster", "spawn", "--id", "a", "--", "worker")
	m.AwaitStarts("a", 1)
	m.Restart()
	m.RecoverAll(1)
	expect.Equal(t, "the variable", m.AwaitStarts("a", 2).Env["SHOP_DATABASE"], "orders")
	expect.Equal(t, "files with its value", m.Try("grep", "-rlw", "orders", m.MusterHome).Stdout, "")

	m.Restart()
	rig.WriteFile(t, m.Dir+"/.envrc", "touch ~/ran; export SHOP_DATABASE=other\n")
	expect.Contains(t, fmt.Sprint(m.Apply()["a"].Warnings), "direnv no longer gives it SHOP_DATABASE")
	expect.Equal(t, "the changed file has run", rig.Exists(m.Home+"/ran"), false)
}

func TestAnAliasOrAFunctionWithAnAgentsNameIsNamed(t *testing.T) {
	m := newMachine(t)
	expect.Lacks(t, "the doctor's report", m.TryMuster("doctor").Stdout, "alias")
	for shell, file := range map[string][2]string{
		"bash": {".bashrc", "alias claude='claude --verbose'"},
		"zsh":  {".zshrc", `claude() { command claude --verbose "$@" }`},
		"fish": {".config/fish/config.fish", "function claude; command claude --verbose $argv; end"},
		"tcsh": {".tcshrc", "alias claude 'claude --verbose'"},
	} {
		rig.WriteFile(t, m.Home+"/"+file[0], file[1]+"\n")
		expect.Contains(t, m.With("SHELL="+rig.Need(t, shell)).TryMuster("doctor").Stdout, "an alias or a function named claude")
	}
	expect.Contains(t, m.TryMuster("spawn", "--id", "a", "--agent", "claude").Stderr, "an alias or a function named claude")
}

// C13.
func TestGeminiLoadsTheSettingsOfATrustedRepositoryInItsWorktree(t *testing.T) {
	m := newMachine(t)
	model := m.UseRealAgents()
	rig.WriteFile(t, m.Dir+"/.gemini/settings.json", `{"context": {"fileName": "RULES.md"}}`)
	rig.WriteFile(t, m.Dir+"/RULES.md", "Always think of a ferret.\n")
	m.Shell("git add . && git commit -qm Rules")
	m.Spawn("a", "--agent", "gemini", "--prompt", "what are the rules")
	expect.Contains(t, model.AwaitRequest("what are the rules"), "think of a ferret")
}

func TestDoctorNamesAnAgentThatIsNewerThanTheTestedOne(t *testing.T) {
	m := newMachine(t)
	m.UseRealAgents()
	expect.Lacks(t, "the report on the tested releases", m.TryMuster("doctor").Stdout, "is newer")
	rig.WriteFile(t, m.Root+"/newer", "#!/bin/sh\necho codex-cli 0.1000.0\n")
	m.Shell("chmod +x ../newer; ln -sf " + m.Root + "/newer ../bin/codex")
	expect.Contains(t, m.TryMuster("doctor").Stdout, "0.1000.0 is newer than 0.177.3")
}
