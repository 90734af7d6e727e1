package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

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
		say(m, id, "work")
	}
	say(m, "rested", "done")
	m.Muster("dev", "start", "a")
	rested := m.AwaitAttention("rested", "unread")
	m.Restart()

	d := m.LogInFully()
	d.StartTray()
	d.Press(d.AwaitNotice(1, "4 builders stopped — Recover?"), "Recover All")
	notice := d.AwaitNotice(2, "3 builders were interrupted")
	b := m.Find("rested")
	equal(t, "the one that was at rest", b.Status+" "+b.Attention.Kind, "idle unread")
	equal(t, "the change of its age", b.LastActivity.Sub(rested.LastActivity).Abs().Truncate(time.Second), 0)
	equal(t, "the dev servers", [2]bool{m.Find("a").DevServer, m.Find("b").DevServer}, [2]bool{true, false})
	d.AwaitMenu("Continue Interrupted or Failed (3)")

	d.Press(notice, "Continue")
	for _, id := range []string{"a", "b", "c"} {
		awaitTyped(m, id, "The machine restarted in the middle of your turn.")
		m.AwaitAttention(id, "")
	}
	lacks(t, "what the other was told", m.Typed("rested"), "restarted")
	m.Refused("neither failed nor was cut off", "continue", "rested")
	equal(t, "the notifications", len(d.Notices()), 2)
}

// S8.
func TestBuildersThatCrashTogetherHaveOneNotice(t *testing.T) {
	m := newMachine(t)
	builders := m.SpawnWorkers("a", "b", "quits", "stopped", "alone")
	d := m.LogInFully()
	d.StartTray()
	d.AwaitMenu("alone")
	say(m, "quits", "quit")
	m.Muster("stop", "stopped")
	m.AwaitStatus("quits", "stopped")
	m.Signal("KILL", builders[0].PID, builders[1].PID)
	notice := d.AwaitNotice(1, "2 builders crashed")
	equal(t, "the cause", m.Find("a").Attention.Text, "It ended with status 137.")
	d.Press(notice, "Recover")
	m.AwaitStarts("b", 2)

	say(m, "alone", "crash")
	contains(t, d.AwaitNotice(2, "alone crashed").Body, "status 3")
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
	contains(t, d.AwaitNotice(1, "a failed").Body, "the mock refuses")
	m.Muster("dismiss", "a")
	equal(t, "its attention", m.Find("a").Attention.Kind, "")
}

func TestOpencodeAtAUsageLimitHasAnErrorWithItsResetTime(t *testing.T) {
	m := newMachine(t)
	s := newScene("opencode", m, m.UseRealAgents())
	s.model.FailWith(429)
	m.Muster("send", "a", "this one fails")
	limited := m.AwaitAttention("a", "error").Attention
	contains(t, limited.Text, "the mock refuses", "it tries again at ")
	s.restart()
	m.AtLogin().RecoverAll(1)
	equal(t, "after a restart", m.Find("a").Attention, limited)
}

func TestTimeWithTheMachineOffDoesNotCountAgainstTheLimit(t *testing.T) {
	m := newMachine(t)
	if !m.Isolated() {
		t.Skip("another start of the machine needs namespaces")
	}
	m.SpawnClaude("recent")
	m.SpawnClaude("old")
	backdate(m, "recent", 10)
	backdate(m, "old", 16)
	// The machine was last on eight days ago.
	m.Restart()
	m.Shell(`find "$MUSTER_HOME" -type f -exec touch -d '8 days ago' {} +`)
	m.WantOffer("old:stale recent")
	m.Restart()
	m.WantOffer("old:stale recent")
	equal(t, "its age in days", int(m.Offer().Recoverable[0].AgeDays), 10)
}

// C3 and S4.
func TestAReviveThatStopsAtADialogNeedsTheUserAndPausesNobody(t *testing.T) {
	m := newMachine(t)
	ids := []string{"a", "b", "c", "d"}
	for _, id := range ids {
		m.SpawnClaude(id)
		say(m, id, "work")
	}
	m.Restart()
	onStart(m, "", `echo "❯ 1. Yes, I trust this folder"; read -r answer; clear`)
	for id, result := range m.Apply("--continue") {
		equal(t, id+"'s revive", result.State, "recovered")
		contains(t, fmt.Sprint(result.Warnings), "waits at a question")
		contains(t, m.AwaitAttention(id, "dialog").Attention.Text, "I trust this folder")
	}
	press(m, "a", "")
	awaitTyped(m, "a", "The machine restarted")
}

func TestGeminiWaitsAtItsTrustDialogThoughItsTitleSaysReady(t *testing.T) {
	m := newMachine(t)
	m.UseRealAgents()
	m.In(m.Repository("untrusted")).Spawn("a", "--agent", "gemini", "--prompt", "hello")
	m.AwaitScreen("a", "Trust folder")
	rig.Await(t, "its title says so", func() bool {
		return strings.Contains(m.Tmux("display-message", "-p", "-t", m.Pane("a"), "#{pane_title}"), "Ready")
	})
	equal(t, "its status", m.AwaitAttention("a", "dialog").Status, "waiting")
}

// S3.
func TestAClaudeWithABackgroundCommandIsIdleAndSaysSo(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents(), "--allowedTools", "Bash")
	s.model.Call("Bash", `{"command":"sleep 1000","run_in_background":true}`)
	s.say()
	rig.Await(t, "it has background work", func() bool { return m.Find("a").Background })
	contains(t, m.Muster("list"), "idle", "background work")
}

// S7.
func TestStopEndsAllThatTheAgentStartedAndNothingElse(t *testing.T) {
	m := newMachine(t)
	const leave = `(nohup sleep 1000 & echo $! > ~/nohup-$name); (setsid sleep 1000 & echo $! > ~/setsid-$name)`
	onStart(m, "a", leave+`; (env -i setsid sleep 1000 & echo $! > ~/bare-a); muster send held hello`)
	onStart(m, "crashes", leave)
	onStart(m, "other", leave)
	m.SpawnWorkers("held", "crashes", "other")
	say(m, "held", "ask")
	m.SpawnWorkers("a")
	m.AwaitScreen("a", "worker ready")
	say(m, "crashes", "crash")
	m.AwaitStatus("crashes", "stopped")
	alive := func(names ...string) (living []string) {
		for _, name := range names {
			if m.Try("sh", "-c", `grep -qs sleep /proc/$(cat ~/`+name+`)/cmdline`).Status == 0 {
				living = append(living, name)
			}
		}
		return living
	}
	all := []string{"nohup-a", "setsid-a", "bare-a", "nohup-crashes", "setsid-crashes", "nohup-other", "setsid-other"}
	equal(t, "before", len(alive(all...)), len(all))
	m.Muster("stop", "a")
	m.Muster("cleanup", "crashes")
	equal(t, "after", fmt.Sprint(alive(all...)), "[nohup-other setsid-other]")
	// The message that it sent is Muster's to deliver.
	press(m, "held", "n")
	press(m, "held", "no more questions")
	awaitTyped(m, "held", "hello")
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
			contains(t, m.Try(append(limited, "doctor")...).Stdout, "files cannot be watched", "raise fs.inotify")
			d := m.LogInFully()
			d.Start(append(limited, "--login")...)
			d.AwaitNotice(1, "1 builder stopped — Recover?")
			d.AwaitMenu("Show 1 Problem")
			say(m, "a", "gate")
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
		equal(t, "unread after a script's "+command, m.Find("a").Unread, true)
	}
	term := attach(m, "a", "env -u TMUX")
	const focusIn, focusOut = "\x1b[I", "\x1b[O"
	term.tmux("send-keys", "-t", term.window, "-l", focusIn)
	s.say()
	s.awaitKept()
	equal(t, "unread in the focused terminal", m.Find("a").Unread, false)

	term.tmux("send-keys", "-t", term.window, "-l", focusOut)
	s.say()
	s.awaitKept()
	equal(t, "unread in the terminal behind another window", m.Find("a").Unread, true)
	term.tmux("send-keys", "-t", term.window, "-l", focusIn)
	m.AwaitAttention("a", "")
}

// S11.
func TestABuilderOfCodevsRestsAtItsPromptAndATaskShowsItsGate(t *testing.T) {
	m := newMachine(t)
	m.Configure(`stall_after = "1s"`)
	codev := m.InstallCodev()
	codev.InstallAfx()
	codev.AddBuilder(m.Dir, "spir-1", "main")
	m.RecoverAll(1)
	path := transcript(m, m.AwaitAttention("spir-1", "stalled"))
	rig.WriteFile(t, path,
		fmt.Sprintf(`{"parentUuid":null,"uuid":"1","type":"assistant","timestamp":%q,"message":{"content":"All done."}}`+"\n",
			time.Now().Format(time.RFC3339)))
	equal(t, "its reply", m.AwaitStatus("spir-1", "idle").LastReply, "All done.")

	m.Muster("stop", "spir-1")
	m.Run("rm", path)
	equal(t, "its conversation", m.Log("spir-1"), "assistant: All done.")
	contains(t, m.TryMuster("start", "spir-1").Stderr, "its transcript was missing")
	contains(t, rig.ReadFile(path), "All done.")

	task := codev.AddBuilder(m.Dir, "task-awej", "main")
	rig.WriteFile(t, task+"/codev/projects/builder-task-awej-task-awej/status.yaml", "id: builder-task-awej\nprotocol: air\nphase: pr\n"+
		"gates: {pr: {status: pending, requested_at: '2026-01-01'}}\nupdated_at: '2026-01-01'\n")
	b := m.Find("task-awej")
	equal(t, "the task's phase and gate", b.Phase+" "+b.Gate, "pr pr")
	m.WantOffer("spir-1:running task-awej:unsupported")
}

// S12.
func TestAStartNamesTheCauseWhenTheProgramHasGone(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Muster("stop", "a")
	m.Run("cp", rig.Binary("muster"), m.Root+"/moved")
	m.Start(m.Root+"/moved", "serve")
	post := func(action string) string {
		body := fmt.Sprintf(`{"workspace":%q,"id":"a"}`, m.Dir)
		return m.Try("curl", "-s", "--unix-socket", m.MusterHome+"/run/api.sock", "--json",
			body, "http://localhost/api/actions/"+action).Stdout
	}
	rig.Await(t, "the API is served", func() bool { return post("mark-read") != "" })
	m.Run("rm", m.Root+"/moved")
	contains(t, post("start"), m.Root+"/moved")
}

func TestConversationsAreKeptOnlyWhileTheUserWantsThat(t *testing.T) {
	m := newMachine(t)
	b := m.SpawnClaude("a")
	m.Muster("stop", "a")
	kept := func() string { return m.Try("grep", "-rl", "hello from a", m.MusterHome+"/conversations").Stdout }
	equal(t, "the copy's mode", m.Run("stat", "-c", "%a", strings.TrimSpace(kept())), "600")

	m.Configure("keep_conversations = false")
	m.Muster("list")
	equal(t, "the copies", kept(), "")
	m.Muster("start", "a")
	m.Muster("stop", "a")
	equal(t, "the copies", kept(), "")
	m.Run("rm", transcript(m, b))
	m.Refused("no conversation to resume", "start", "a")
}

func TestPeekShowsAStoppedBuildersLastWords(t *testing.T) {
	m := newMachine(t)
	s := newScene("claude", m, m.UseRealAgents())
	s.awaitKept()
	m.Restart()
	contains(t, m.Muster("peek", "a"), "> word001", "The mock has answered.")
}
