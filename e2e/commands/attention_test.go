package commands

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestTimeWithTheMachineOffDoesNotCountAgainstTheLimit(t *testing.T) {
	expect.Thorough(t)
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
	expect.Equal(t, "its age in days", int(m.Offer().Recoverable[0].AgeDays), 10)
}

// S7.
func TestStopEndsAllThatTheAgentStartedAndNothingElse(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	const leave = `(nohup sleep 1000 & echo $! > ~/nohup-$name); (setsid sleep 1000 & echo $! > ~/setsid-$name)`
	m.OnStart("a", leave+`; (env -i setsid sleep 1000 & echo $! > ~/bare-a); muster send held hello`)
	m.OnStart("crashes", leave)
	m.OnStart("other", leave)
	m.SpawnWorkers("held", "crashes", "other")
	m.Say("held", "ask")
	m.SpawnWorkers("a")
	m.AwaitScreen("a", "worker ready")
	m.Say("crashes", "crash")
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
	expect.Equal(t, "before", len(alive(all...)), len(all))
	m.Muster("stop", "a")
	m.Muster("cleanup", "crashes")
	expect.Equal(t, "after", fmt.Sprint(alive(all...)), "[nohup-other setsid-other]")
	// The message that it sent is Muster's to deliver.
	m.TypeLine("held", "n")
	m.TypeLine("held", "no more questions")
	m.AwaitTyped("held", "hello")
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
	expect.Equal(t, "its reply", m.AwaitStatus("spir-1", "idle").LastReply, "All done.")

	m.Muster("stop", "spir-1")
	m.Run("rm", path)
	expect.Equal(t, "its conversation", m.Log("spir-1"), "assistant: All done.")
	expect.Contains(t, m.TryMuster("start", "spir-1").Stderr, "its transcript was missing")
	expect.Contains(t, rig.ReadFile(path), "All done.")

	task := codev.AddBuilder(m.Dir, "task-awej", "main")
	rig.WriteFile(t, task+"/codev/projects/builder-task-awej-task-awej/status.yaml", "id: builder-task-awej\nprotocol: air\nphase: pr\n"+
		"gates: {pr: {status: pending, requested_at: '2026-01-01'}}\nupdated_at: '2026-01-01'\n")
	b := m.Find("task-awej")
	expect.Equal(t, "the task's phase and gate", b.Phase+" "+b.Gate, "pr pr")
	m.WantOffer("spir-1:running task-awej:unsupported")
}

// S12.
func TestAStartNamesTheCauseWhenTheProgramHasGone(t *testing.T) {
	expect.Thorough(t)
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
	expect.Contains(t, post("start"), m.Root+"/moved")
}

func TestConversationsAreKeptOnlyWhileTheUserWantsThat(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	b := m.SpawnClaude("a")
	m.Muster("stop", "a")
	kept := func() string { return m.Try("grep", "-rl", "hello from a", m.MusterHome+"/conversations").Stdout }
	expect.Equal(t, "the copy's mode", m.Run("stat", "-c", "%a", strings.TrimSpace(kept())), "600")

	m.Configure("keep_conversations = false")
	m.Muster("list")
	expect.Equal(t, "the copies", kept(), "")
	m.Muster("start", "a")
	m.Muster("stop", "a")
	expect.Equal(t, "the copies", kept(), "")
	m.Run("rm", transcript(m, b))
	m.Refused("no conversation to resume", "start", "a")
}

// C3 and S4.
func TestAReviveThatStopsAtADialogNeedsTheUserAndPausesNobody(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	ids := []string{"a", "b", "c", "d"}
	for _, id := range ids {
		m.SpawnClaude(id)
		m.Say(id, "work")
	}
	m.Restart()
	m.OnStart("", `clear; echo "❯ 1. Yes, I trust this folder"; read -r answer; clear`)
	for id, result := range m.Apply("--continue") {
		expect.Equal(t, id+"'s revive", result.State, "recovered")
		expect.Contains(t, fmt.Sprint(result.Warnings), "waits at a question")
		expect.Contains(t, m.AwaitAttention(id, "dialog").Attention.Text, "I trust this folder")
	}
	m.TypeLine("a", "")
	m.AwaitTyped("a", "The machine restarted")
}
