package commands

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestHowABuilderEndedDecidesTheOffer(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	for _, id := range []string{"polite", "polite-first"} {
		m.OnStart(id, "trap 'exit 0' TERM HUP")
	}
	ids := []string{"killed", "crashed", "polite", "polite-first", "quit", "interrupted", "stopped", "running", "homeless"}
	pid := map[string]int{}
	for _, b := range m.SpawnWorkers(ids...) {
		m.AwaitScreen(b.ID, "worker ready")
		pid[b.ID] = b.PID
	}
	m.Signal("KILL", pid["killed"], pid["homeless"])
	m.Muster("send", "crashed", "crash")
	m.Signal("TERM", m.Parent(pid["polite"]))
	// A shutdown that reaches the agent first, and its supervisor only once it has exited 0.
	m.Shell(fmt.Sprintf("kill %d; while [ -e /proc/%[1]d ]; do sleep 0.01; done; kill %d",
		pid["polite-first"], m.Parent(pid["polite-first"])))
	m.Muster("send", "quit", "quit")
	m.Tmux("send-keys", "-t", m.Pane("interrupted"), "C-c")
	m.Muster("stop", "stopped")
	rig.Must(t, os.RemoveAll(m.Find("homeless").WorktreePath))
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "running" }) {
		m.AwaitStatus(id, "stopped")
	}
	const want = "crashed homeless:worktree-missing interrupted:finished killed polite polite-first quit:finished running:running " +
		"stopped:stopped-by-user"
	m.WantOffer(want)

	results := m.Apply("quit", "running", "nobody", "crashed")
	expect.Contains(t, results["quit"].Error, "muster start")
	expect.Contains(t, results["running"].Error, "it is running")
	expect.Contains(t, results["nobody"].Error, "no builder has the id")
	expect.Equal(t, "the one that could come back", results["crashed"].OK, true)
	expect.Equal(t, "starts of one that was not named", len(m.Starts("killed")), 1)
}

func TestAReusedPidIsNotAliveAndIsNeverSignalled(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	b := m.SpawnWorkers("a")[0]
	m.Restart()
	if !m.Occupy(b.PID) {
		t.Skip("choosing a pid needs a PID namespace")
	}
	m.WantOffer("a")
	m.Muster("stop", "a")
	expect.Equal(t, "the stranger is alive", m.Alive(b.PID), true)
}

func TestAnAgentThatOutlivesItsSupervisorIsNotStartedTwice(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.OnStart("a", "trap '' HUP; echo deaf; exec sleep 1000")
	b := m.Spawn("a", "--", "worker")
	m.AwaitScreen("a", "deaf")
	m.Signal("KILL", m.Parent(b.PID))
	m.AwaitStatus("a", "unknown")
	m.WantOffer("a:unreadable")
	m.Refused("is unknown", "start", "a")
	m.Muster("stop", "a")
	expect.Equal(t, "the agent is alive", m.Alive(b.PID), false)
}

func TestTheAgeLimitCountsFromTheLastActivity(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("old")
	m.SpawnClaude("busy")
	m.Restart()
	backdate(m, "old", 10)
	backdate(m, "busy", 30)
	m.Shell("touch -d '2 days ago' " + transcript(m, m.Find("busy")))

	m.WantOffer("busy old:stale")
	expect.Equal(t, "ageDays", fmt.Sprintf("%.1f", m.Offer().Recoverable[0].AgeDays), "2.0")
	m.WantOffer("busy old", "--max-age", "11")
	m.WantOffer("busy:stale old:stale", "--max-age", "1.5")
	m.WantOffer("busy old", "--max-age", "0", "--include-stale")
	expect.Contains(t, m.Apply("old")["old"].Error, "--include-stale")
	m.Configure("max_age_days = 14")
	m.RecoverAll(2)
}

func transcript(m *rig.Machine, b rig.Builder) string {
	m.T.Helper()
	found, _ := filepath.Glob(m.Home + "/*/projects/*/" + b.ConversationID + ".jsonl")
	if len(found) != 1 {
		m.T.Fatalf("%s has the transcripts %q", b.ID, found)
	}
	return found[0]
}

// backdate makes a stopped stand-in for Claude look as if it was spawned, and last active, days ago.
func backdate(m *rig.Machine, id string, days int) {
	m.T.Helper()
	m.Run("touch", "-d", fmt.Sprintf("%d days ago", days), transcript(m, m.Find(id)))
	m.Run(rig.Need(m.T, "sqlite3"), m.MusterHome+"/state.db", fmt.Sprintf(
		`UPDATE builders SET record = json_set(record, '$.created', strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ', 'now', `+
			`'-%d days')) WHERE record ->> 'id' = '%s'`,
		days, id))
}

func TestAReviveHappensOnceAndAFewAtATime(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	ids := []string{"a", "b", "c", "d", "e", "f"}
	for _, id := range ids {
		m.SpawnClaude(id)
	}
	m.Restart()
	m.Configure("revive_at_once = 2")
	// Each waits, in the midst of starting, until the test lets it go on.
	m.OnStart("", `touch "$HOME/starting-$name"; ls "$HOME" | grep -c ^starting- >> "$HOME/at-once"
until [ -e "$HOME/go" ]; do sleep 0.05; done; rm "$HOME/starting-$name"`)
	var group sync.WaitGroup
	results := make([]rig.Result, 6)
	for i := range results {
		// Each begins at another builder, so that only a shared limit can hold them back.
		group.Go(func() { results[i] = m.TryMuster(slices.Concat([]string{"recover", "--apply"}, ids[i:], ids[:i])...) })
	}
	rig.Await(t, "two are starting", func() bool { return strings.Count(rig.ReadFile(m.Home+"/at-once"), "\n") >= 2 })
	rig.WriteFile(t, m.Home+"/go", "")
	group.Wait()

	expect.Equal(t, "the most at once", slices.Max(strings.Fields(rig.ReadFile(m.Home+"/at-once"))), "2")
	for _, id := range ids {
		m.AwaitStarts(id, 2)
	}
	expect.Equal(t, "results of asking again", len(m.Apply()), 0)
}

func TestOneFailureShowsItsCauseAndStopsNobody(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	for _, id := range []string{"expired", "fine", "bows-out", "well", "astray"} {
		m.SpawnClaude(id)
	}
	conversation := m.Find("astray").ConversationID
	m.Restart()
	m.OnStart("expired", "echo 'Your sign-in has expired'; exit 7")
	m.OnStart("bows-out", "exit 0")
	m.OnStart("astray", "wrong_conversation=00000000-0000-4000-8000-000000000000")

	results := m.Apply()
	expect.Contains(t, results["expired"].Error, "status 7", "Your sign-in has expired")
	expect.Contains(t, results["bows-out"].Error, "ended as soon as")
	expect.Contains(t, results["astray"].Error, "instead of "+conversation)
	m.WantOffer("astray bows-out expired fine:running well:running")
	expect.Contains(t, m.Offer().Recoverable[0].LastError, "Your sign-in has expired")

	for _, id := range []string{"expired", "bows-out", "astray"} {
		m.OnStart(id, "")
	}
	m.RecoverAll(3)
	expect.Equal(t, "the conversation", m.Find("astray").ConversationID, conversation)
}

func TestThreeFailuresInARowPauseTheQueue(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnWorkers("a", "b", "c", "d", "e")
	m.Restart()
	for _, id := range []string{"a", "b", "c"} {
		m.OnStart(id, "exit 1")
	}
	results := m.Apply()
	expect.Equal(t, "the states", fmt.Sprint(results["c"].State, " ", results["d"].State, " ", results["e"].State), "failed paused paused")
	expect.Equal(t, "starts of a paused one", len(m.Starts("d")), 1)
	m.WantOffer("a b c d e")

	// The three must not bar the others for ever.
	m.Apply()
	m.WantOffer("a b c d:running e:running")
}

func TestContinueReachesOnlyThoseInMidTurn(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Configure(`continue_message = "carry on"`)
	m.SpawnClaude("busy")
	m.SpawnClaude("resting")
	m.SpawnWorkers("plain")
	m.Say("busy", "work")
	m.Restart()
	// A failed attempt must not forget that the turn was cut.
	m.OnStart("busy", "exit 1")
	m.Apply("--continue", "busy")
	m.OnStart("busy", "")

	m.RecoverAll(3, "--continue")
	m.AwaitTyped("busy", "work\nThe machine restarted in the middle of your turn. carry on\n")
	expect.Equal(t, "typed into the others", m.Typed("resting")+m.Typed("plain"), "")
}

func TestAConversationWithNoMessageStartsAnew(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Spawn("blank", "--agent", "claude")
	m.AwaitStatus("blank", "idle")
	m.Restart()
	result := m.Apply()["blank"]
	expect.Equal(t, "ok", result.OK, true)
	expect.Contains(t, fmt.Sprint(result.Warnings), "is in a new one")
}

func TestAKilledReviveStartsNothingLater(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnWorkers("a", "witness")
	m.Signal("KILL", m.Find("a").PID)
	m.AwaitStatus("a", "stopped")
	// This tmux holds back the command that opens a pane until its caller is dead.
	rig.WriteFile(t, m.Root+"/slow/tmux", `#!/bin/sh
case "$*" in *supervisor.sh*)
	touch "$HOME/held"; until [ -e "$HOME/go" ]; do sleep 0.05; done
	/usr/bin/tmux "$@" >/dev/null 2>&1; touch "$HOME/done"; exit ;;
esac
exec /usr/bin/tmux "$@"
`)
	reviver := m.With("PATH="+m.Root+"/slow:"+m.Env["PATH"]).Start(rig.Binary("muster"), "recover", "--apply")
	rig.Await(t, "the command is held", func() bool { return rig.Exists(m.Home + "/held") })
	m.Signal("KILL", reviver.PID)
	rig.Await(t, "the reviver is dead", reviver.Ended)
	rig.WriteFile(t, m.Home+"/go", "")
	rig.Await(t, "the late pane has come and gone", func() bool {
		return rig.Exists(m.Home+"/done") && strings.Count(m.Tmux("list-panes", "-a", "-F", "#{pane_dead}"), "0") == 1
	})

	expect.Equal(t, "starts", len(m.Starts("a")), 1)
	m.RecoverAll(1)
	m.AwaitStarts("a", 2)
}

func TestAnAgentThatReportsNothingIsRecoveredWithAWarning(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("a")
	m.Restart()
	m.OnStart("a", "echo Welcome; exec sleep 1000")
	result := m.Apply()["a"]
	expect.Equal(t, "ok", result.OK, true)
	expect.Contains(t, fmt.Sprint(result.Warnings), "has not confirmed its conversation")
}
