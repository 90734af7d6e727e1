package commands

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// Failures that people have met with other tools. Those that need a desktop
// (F5 to F7, F14 and F15) are in desktop_test.go, and F12 is in trash_test.go.

func TestF1TheTranscriptIsNotWhereTheLoginWouldLook(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	moved := m.With("CLAUDE_CONFIG_DIR=" + m.Home + "/work-account").SpawnClaude("moved")
	m.SpawnClaude("usual")
	lost := m.SpawnClaude("lost")
	m.Restart()
	rig.WriteFile(t, m.Home+"/.bashrc", "export CLAUDE_CONFIG_DIR=$HOME/new-account\n")
	rig.Must(t, os.Remove(transcript(m, lost)))
	expect.Contains(t, m.Offer().Recoverable[2].Notice, "no conversation to resume")

	results := m.Apply()
	expect.Equal(t, "the results", [3]bool{results["moved"].OK, results["usual"].OK, results["lost"].OK}, [3]bool{true, true, false})
	start := m.AwaitStarts("moved", 2)
	expect.Equal(t, "its folder and id", start.Env["CLAUDE_CONFIG_DIR"]+" "+rig.After(start.Args, "--resume"),
		m.Home+"/work-account "+moved.ConversationID)
	expect.Equal(t, "the usual one's folder", m.AwaitStarts("usual", 2).Env["CLAUDE_CONFIG_DIR"], "")
	expect.Contains(t, results["lost"].Error, "no conversation to resume", "--fresh")
	expect.Equal(t, "starts of the lost one", len(m.Starts("lost")), 1)

	expect.Equal(t, "a fresh start", m.Apply("--fresh", "lost")["lost"].OK, true)
	if id := rig.After(m.AwaitStarts("lost", 2).Args, "--session-id"); id == "" || id == lost.ConversationID {
		t.Fatalf("the fresh start has the id %q", id)
	}
}

func TestF2TheConversationChangedMidRun(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	first := m.SpawnClaude("a").ConversationID
	m.Say("a", "/clear")
	m.Say("a", "in the second")
	m.Restart()
	m.RecoverAll(1)
	resumed := m.Find("a")
	if resumed.ConversationID == first || rig.After(m.AwaitStarts("a", 2).Args, "--resume") != resumed.ConversationID {
		t.Fatalf("resumed with %q; the first conversation was %s", m.Starts("a")[1].Args, first)
	}
	expect.Equal(t, "the transcript", rig.ReadFile(transcript(m, resumed)), "in the second\n")
}

func TestF3SeveralAgentsShareOneFolder(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	author := m.SpawnClaude("author")
	reviewer := m.In(author.WorktreePath).SpawnClaude("reviewer", "--no-worktree")
	expect.Equal(t, "the reviewer's place", reviewer.Workspace+" "+reviewer.WorktreePath, m.Dir+" "+author.WorktreePath)
	// A Codex that never gets as far as naming its conversation.
	rig.WriteFile(t, m.Bin+"/codex", "#!/bin/sh\nexec worker \"$@\"\n")
	m.In(author.WorktreePath).Spawn("nameless", "--no-worktree", "--agent", "codex", "--prompt", "hello")
	m.AwaitStarts("nameless", 1)
	m.Restart()

	expect.Contains(t, m.Apply()["nameless"].Error, "never said which one it was in")
	expect.Equal(t, "starts of the nameless one", len(m.Starts("nameless")), 1)
	for _, b := range []rig.Builder{author, reviewer} {
		expect.Equal(t, b.ID+"'s conversation", rig.After(m.AwaitStarts(b.ID, 2).Args, "--resume"), b.ConversationID)
		expect.Equal(t, b.ID+"'s transcript", rig.ReadFile(transcript(m, b)), "hello from "+b.ID+"\n")
	}
}

func TestF4TheLaunchContextIsPartOfTheBuilder(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	tuned := m.In(m.Dir+"/web").With("ANTHROPIC_MODEL=small", "CLAUDECODE=1").
		Spawn("tuned", "--env", "COLOUR=green", "--", "claude", "--model", "opus", "--dangerously-skip-permissions", "hello")
	m.AwaitStatus("tuned", "idle")
	plain := m.SpawnClaude("plain")
	expect.Equal(t, "the opening prompt", rig.After(m.Starts("tuned")[0].Args, "--"), "hello")
	rig.WriteFile(t, m.Home+"/.bashrc", "export ANTHROPIC_MODEL=large OPENCODE_PERMISSION=allow\n")

	hooks := rig.After(m.Starts("plain")[0].Args, "--settings")
	for round := 2; round <= 3; round++ {
		m.Restart()
		m.In("/").RecoverAll(2)
		start := m.AwaitStarts("tuned", round)
		expect.Equal(t, "the folder", start.Dir, tuned.WorktreePath+"/web")
		expect.Equal(t, "the arguments", strings.Join(start.Args, " "),
			"--model opus --dangerously-skip-permissions --settings "+hooks+" --resume "+tuned.ConversationID)
		expect.Equal(t, "the settings", start.Env["ANTHROPIC_MODEL"]+" "+start.Env["COLOUR"]+" "+start.Env["CLAUDECODE"], "small green ")
		start = m.AwaitStarts("plain", round)
		expect.Equal(t, "the plain one's arguments", strings.Join(start.Args, " "), "--settings "+hooks+" --resume "+plain.ConversationID)
		expect.Equal(t, "the plain one's settings", start.Env["ANTHROPIC_MODEL"]+start.Env["OPENCODE_PERMISSION"]+start.Env["COLOUR"], "")
	}
}

func TestF9LoginGivesABarePath(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	// tmux, the agent and its interpreter are where only .bashrc looks, and have moved since the spawn.
	rig.WriteFile(t, m.Root+"/v1/agent", "#!/usr/bin/env own-interpreter\nexec own-tool\n")
	rig.WriteFile(t, m.Root+"/v1/own-interpreter", "#!/bin/sh\nexec /bin/sh \"$@\"\n")
	rig.WriteFile(t, m.Root+"/v1/own-tool", "#!/bin/sh\nexec "+m.Bin+"/worker\n")
	rig.WriteFile(t, m.Root+"/v1/tmux", "#!/bin/sh\n: > \"$HOME/own-tmux-ran\"\nexec /usr/bin/tmux \"$@\"\n")
	m.With("PATH="+m.Root+"/v1:/usr/bin:/bin").Spawn("a", "--", "agent")
	m.AwaitStarts("a", 1)
	m.Restart()
	m.Shell("mv ../v1 ../v2; mkdir ../bare; rm ../home/own-tmux-ran")
	rig.WriteFile(t, m.Home+"/.bashrc", "case $- in *i*) ;; *) return ;; esac\necho Welcome\nPATH="+m.Root+"/v2:$PATH\n")
	atLogin := m.With("PATH=" + m.Root + "/bare")

	m.Shell("mv ../v2/own-interpreter ..")
	expect.Contains(t, atLogin.Apply()["a"].Error, "own-interpreter was not found", m.Root+"/v2")
	m.WantOffer("a")
	m.Shell("mv ../own-interpreter ../v2")
	atLogin.RecoverAll(1)
	m.AwaitStarts("a", 2)
	expect.Equal(t, "the shell's tmux ran", rig.Exists(m.Home+"/own-tmux-ran"), true)
}

func TestF10NamesThatTmuxRewrites(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m = m.In(m.Repository("shop.example.io"))
	ids := []string{"api.v2", "api_v2", "api-v2", "api", "API", "日本語"}
	m.SpawnWorkers(ids...)
	m.Refused("cannot be an id", "spawn", "--id", "api:v2", "--", "worker")
	expect.Equal(t, "worktrees", strings.Count(m.Run("git", "worktree", "list"), "\n"), len(ids))
	for _, id := range ids {
		m.Say(id, "for "+id)
		expect.Equal(t, "typed into "+id, m.Typed(id), "for "+id+"\n")
		expect.Contains(t, m.Attach(id, "").Screen(), "for "+id+"\n")
	}
	m.Muster("stop", "api_v2")
	m.Restart()
	expect.Equal(t, "results", len(m.Apply("api.v2")), 1)
	m.WantOffer("API api api-v2 api.v2:running api_v2:stopped-by-user 日本語")
}

func TestF11TheUsersTmuxConfiguration(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	const numbering = "set -g base-index 1\nset -g pane-base-index 1\n"
	rig.WriteFile(t, m.Home+"/.tmux.conf", numbering+"set -g @mine yes\n")
	rig.WriteFile(t, m.MusterHome+"/tmux.conf", numbering)
	b := m.SpawnWorkers("a")[0]
	side := m.Tmux("split-window", "-P", "-F", "#{pane_id}", "-t", m.Pane("a"), "cat > "+m.Home+"/side")
	expect.Equal(t, "the active pane", m.Tmux("display-message", "-p", "-t", side, "#{pane_active} #{window_index}.#{pane_index}"), "1 1.2")
	expect.Equal(t, "the pid", m.Find("a").PID, b.PID)
	m.Say("a", "to the agent")

	var term rig.Terminal
	for _, prefix := range []string{"env -u TMUX", ""} { // a plain terminal, then inside tmux
		m.Tmux("select-pane", "-t", side)
		term = m.Attach("a", prefix)
		term.Tmux("send-keys", "-t", term.Pane, "typed after '"+prefix+"'", "Enter")
		m.AwaitTyped("a", "typed after '"+prefix+"'")
	}
	before := term.Tmux("show-options", "-g") + term.Tmux("list-sessions", "-F", "#S")

	m.Signal("KILL", b.PID)
	m.AwaitStatus("a", "stopped")
	m.RecoverAll(1)
	m.Say("a", "after the revive")
	m.Muster("stop", "a")
	expect.Equal(t, "the panes left", m.Tmux("list-panes", "-a", "-F", "#{pane_id}"), side)
	expect.Equal(t, "typed into the side pane", rig.ReadFile(m.Home+"/side"), "")
	expect.Equal(t, "the user's server", term.Tmux("show-options", "-g")+term.Tmux("list-sessions", "-F", "#S"), before)
}

func TestF13AMessageMeetsADialog(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("gated")
	m.SpawnWorkers("asking", "shell", "dead")
	m.Say("gated", "gate")
	m.Say("asking", "ask")
	m.AwaitScreen("asking", "[y/N]")
	m.Say("shell", "shell")
	m.AwaitScreen("shell", "bash-")
	m.Say("dead", "crash")
	m.AwaitStatus("dead", "stopped")

	text := fmt.Sprintf("touch %s/ran", m.Home)
	for id, reason := range map[string]string{"gated": "waiting at a dialog", "asking": "Delete everything?"} {
		expect.Contains(t, m.Muster("send", id, text), "held", reason)
		expect.Equal(t, "typed into "+id, strings.Contains(m.Screen(id), "touch"), false)
		expect.Contains(t, m.Muster("discard", id), text)
	}
	for id, reason := range map[string]string{"shell": "a shell (bash)", "dead": "is stopped"} {
		expect.Contains(t, m.Refused(reason, "send", id, text).Stderr, text)
		expect.Equal(t, "typed into "+id, strings.Contains(m.Screen(id), "touch"), false)
	}
	m.Muster("send", "--force", "asking", "n")
	m.AwaitTyped("asking", "n\n")
	expect.Equal(t, "the lines read", slices.Equal(strings.Fields(m.Typed("asking")), []string{"ask", "n"}), true)
}

func TestF8CannotTellIsNotStopped(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnWorkers("a", "b")
	wantUnknown := func(m *rig.Machine, reason string) {
		t.Helper()
		b := m.Find("a")
		expect.Equal(t, "the status", b.Status, "unknown")
		expect.Contains(t, b.Problem, reason)
		m.WantOffer("a:unreadable b:unreadable")
		expect.Equal(t, "revives", len(m.Apply()), 0)
	}
	rig.WriteFile(t, m.Root+"/newer/tmux", "#!/bin/sh\necho 'protocol version mismatch (client 9, server 8)' >&2; exit 1\n")
	mismatched := m.With("PATH=" + m.Root + "/newer:" + m.Env["PATH"])
	wantUnknown(mismatched, "protocol version mismatch")
	mismatched.Refused("protocol version mismatch", "start", "a")

	server := m.TmuxPID()
	m.Signal("STOP", server)
	wantUnknown(m, "tmux did not answer")
	m.Signal("CONT", server)
	m.WantOffer("a:running b:running")
	expect.Equal(t, "starts", len(m.Starts("a"))+len(m.Starts("b")), 2)

	m.Restart()
	mismatched.WantOffer("a b")
}
