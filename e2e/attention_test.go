package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// S1, through the desktop.
func TestAfterRecoverAllOneNoticeOffersToContinue(t *testing.T) {
	m := newMachine(t)
	m.Configure("revive_at_once = 1")
	rig.WriteFile(t, m.Dir+"/.muster.toml", `dev = "exec sleep 1000"`)
	m.Muster("trust")
	for _, id := range []string{"a", "b", "c", "rested"} {
		m.SpawnClaude(id)
		m.Say(id, "work")
	}
	m.Say("rested", "done")
	m.Muster("dev", "start", "a")
	rested := m.AwaitAttention("rested", "unread")
	m.Restart()

	d := m.LogInFully()
	d.StartTray()
	d.Press(d.AwaitNotice(1, "4 builders stopped — Recover?"), "Recover All")
	notice := d.AwaitNotice(2, "3 builders were interrupted")
	b := m.Find("rested")
	expect.Equal(t, "the one that was at rest", b.Status+" "+b.Attention.Kind, "idle unread")
	expect.Equal(t, "the change of its age", b.LastActivity.Sub(rested.LastActivity).Abs().Truncate(time.Second), 0)
	expect.Equal(t, "the dev servers", [2]bool{m.Find("a").DevServer, m.Find("b").DevServer}, [2]bool{true, false})
	d.AwaitMenu("Continue Interrupted or Failed (3)")

	d.Press(notice, "Continue")
	for _, id := range []string{"a", "b", "c"} {
		m.AwaitTyped(id, "The machine restarted in the middle of your turn.")
		m.AwaitAttention(id, "")
	}
	expect.Lacks(t, "what the other was told", m.Typed("rested"), "restarted")
	m.Refused("neither failed nor was cut off", "continue", "rested")
	expect.Equal(t, "the notifications", len(d.Notices()), 2)
}

// S8.
func TestBuildersThatCrashTogetherHaveOneNotice(t *testing.T) {
	m := newMachine(t)
	builders := m.SpawnWorkers("a", "b", "quits", "stopped", "alone")
	d := m.LogInFully()
	d.StartTray()
	d.AwaitMenu("alone")
	m.Say("quits", "quit")
	m.Muster("stop", "stopped")
	m.AwaitStatus("quits", "stopped")
	m.Signal("KILL", builders[0].PID, builders[1].PID)
	notice := d.AwaitNotice(1, "2 builders crashed")
	expect.Equal(t, "the cause", m.Find("a").Attention.Text, "It ended with status 137.")
	d.Press(notice, "Recover")
	m.AwaitStarts("b", 2)

	m.Say("alone", "crash")
	expect.Contains(t, d.AwaitNotice(2, "alone crashed").Body, "status 3")
}

// S2.
func TestAFailedTurnIsAnnouncedWithItsCause(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents())
	d := m.LogInFully()
	d.StartTray()
	d.AwaitMenu("word001")
	s.model.FailWith(429)
	m.Muster("send", "a", "this one fails")
	expect.Contains(t, d.AwaitNotice(1, "a failed").Body, "the mock refuses")
	m.Muster("dismiss", "a")
	expect.Equal(t, "its attention", m.Find("a").Attention.Kind, "")
}

func TestOpencodeAtAUsageLimitHasAnErrorWithItsResetTime(t *testing.T) {
	m := newMachine(t)
	s := newScene("opencode", m, m.UseRealAgents())
	s.model.FailWith(429)
	m.Muster("send", "a", "this one fails")
	limited := m.AwaitAttention("a", "error").Attention
	expect.Contains(t, limited.Text, "the mock refuses", "it tries again at ")
	s.restart()
	m.AtLogin().RecoverAll(1)
	expect.Equal(t, "after a restart", m.Find("a").Attention, limited)
}

func TestGeminiWaitsAtItsTrustDialogThoughItsTitleSaysReady(t *testing.T) {
	m := newMachine(t)
	m.UseRealAgents()
	m.In(m.Repository("untrusted")).Spawn("a", "--agent", "gemini", "--prompt", "hello")
	m.AwaitScreen("a", "Trust folder")
	rig.Await(t, "its title says so", func() bool {
		return strings.Contains(m.Tmux("display-message", "-p", "-t", m.Pane("a"), "#{pane_title}"), "Ready")
	})
	expect.Equal(t, "its status", m.AwaitAttention("a", "dialog").Status, "waiting")
}

// S3.
func TestAClaudeWithABackgroundCommandIsIdleAndSaysSo(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents(), "--allowedTools", "Bash")
	s.model.Call("Bash", `{"command":"sleep 1000","run_in_background":true}`)
	s.say()
	rig.Await(t, "it has background work", func() bool { return m.Find("a").Background })
	expect.Contains(t, m.Muster("list"), "idle", "background work")
}

// S9.
func TestWithNoWatchLeftTheTrayOffersAndLooksInstead(t *testing.T) {
	for _, limit := range []string{"max_inotify_instances", "max_inotify_watches"} {
		t.Run(limit, func(t *testing.T) {
			m := newMachine(t)
			m.SpawnWorkers("stopped")
			m.Restart()
			m.SpawnClaude("a")
			// A user namespace has limits of its own.
			limited := []string{
				"unshare", "--user", "--map-root-user", "sh", "-c", `echo 0 > /proc/sys/user/` + limit + ` && exec muster "$@"`, "sh",
			}
			if m.Try(append(limited, "--version")...).Status != 0 {
				t.Skip("no user namespace can be made")
			}
			expect.Contains(t, m.Try(append(limited, "doctor")...).Stdout, "files cannot be watched", "raise fs.inotify")
			d := m.LogInFully()
			d.Start(append(limited, "--login")...)
			d.AwaitNotice(1, "1 builder stopped — Recover?")
			d.AwaitMenu("Show 1 Problem")
			m.Say("a", "gate")
			d.AwaitNotice(2, "a is waiting for you")
		})
	}
}

// S10.
func TestATurnIsReadInAFocusedTerminalAndNotByAScript(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents())
	s.awaitKept()
	for _, command := range []string{"peek", "diff", "log"} {
		m.Muster(command, "a")
		expect.Equal(t, "unread after a script's "+command, m.Find("a").Unread, true)
	}
	term := m.Attach("a", "env -u TMUX")
	const focusIn, focusOut = "\x1b[I", "\x1b[O"
	term.Tmux("send-keys", "-t", term.Pane, "-l", focusIn)
	s.say()
	s.awaitKept()
	expect.Equal(t, "unread in the focused terminal", m.Find("a").Unread, false)

	term.Tmux("send-keys", "-t", term.Pane, "-l", focusOut)
	s.say()
	s.awaitKept()
	expect.Equal(t, "unread in the terminal behind another window", m.Find("a").Unread, true)
	term.Tmux("send-keys", "-t", term.Pane, "-l", focusIn)
	m.AwaitAttention("a", "")
}

func TestPeekShowsAStoppedBuildersLastWords(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents())
	s.awaitKept()
	m.Restart()
	expect.Contains(t, m.Muster("peek", "a"), "> word001", "The mock has answered.")
}
