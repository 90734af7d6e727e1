package commands

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func sleepers(m *rig.Machine) string {
	var ids []string
	for _, b := range m.List().Builders {
		if b.Asleep {
			ids = append(ids, b.ID)
		}
	}
	return strings.Join(ids, " ")
}

func TestSeveralAreStoppedAndOneThatFailsHidesNoOther(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("a")
	m.SpawnWorkers("plain")
	m.Refused("typo", "stop", "a", "typo")
	expect.Equal(t, "after a wrong id", m.Find("a").Status, "idle")
	result := m.Refused("only a built-in agent", "sleep", "plain", "a", "--json")
	expect.Contains(t, strings.Join(strings.Fields(result.Stdout), ""), `"asleep":true`, `"id":"plain","error":`)
	expect.Equal(t, "the stop", m.Muster("stop", "a", "plain", "a"), "a is stopped.\nplain is stopped.")
	m.Refused("is stopped", "send", "a", "a stop is no sleep")
	m.Refused("a has stopped", "wait", "a")
	m.Muster("start", "a", "plain")
	m.Muster("cleanup", "a", "plain")
	expect.Equal(t, "the builders", m.List().Rows(), "")
}

func TestAWaitEndsAtTheFirstOrAtAQuestion(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	a := m.SpawnClaude("a")
	m.SpawnClaude("b")
	m.Say("a", "work")
	m.Say("b", "work")
	first := m.Begin(rig.Binary("muster"), "wait", "a", "b", "--any")
	all := m.Begin(rig.Binary("muster"), "wait", "a", "b")
	m.UnkeptTurn(a, "work", "Done.", "true")
	expect.Equal(t, "the wait for any", fmt.Sprint(first()), fmt.Sprint(rig.Result{Stdout: "a has finished its turn.\n"}))
	m.TypeLine("b", "ask rm -r build")
	result := all()
	expect.Equal(t, "the wait for all", result.Status, 1)
	expect.Contains(t, result.Stdout+result.Stderr, "a has finished its turn.", "b waits for the user's answer")
	m.Refused("waits for your answer", "sleep", "b")
}

func TestAnAttachAndACommentWakeASleeper(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("a")
	m.Muster("sleep", "a")
	expect.Contains(t, m.Muster("list"), "asleep")
	m.Muster("comment", "a", "README.md:1", "Why?")
	m.Muster("comment", "a", "--send")
	m.AwaitTyped("a", "Why?")
	m.AwaitStatus("a", "idle")
	m.Muster("sleep", "a")
	terminal := m.ByHand("muster attach a")
	rig.Await(t, "it is shown", func() bool { return strings.Contains(terminal.Screen(), "conversation") })
	m.Refused("a terminal is attached", "sleep", "a")
}

func TestARecoveryStartsOnlyThoseThatCannotSleep(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnClaude("idle")
	m.SpawnClaude("busy")
	m.SpawnWorkers("plain")
	m.With("SOME_API_KEY=only-in-this-terminal").SpawnClaude("keyed")
	m.Refused("would wake without SOME_API_KEY", "sleep", "keyed")
	m.Say("busy", "work")
	m.Restart()
	expect.Contains(t, fmt.Sprint(m.Apply("--asleep")["keyed"].Warnings), "SOME_API_KEY")
	expect.Equal(t, "those asleep", sleepers(m), "idle")
	expect.Equal(t, "the starts", fmt.Sprint(len(m.Starts("idle")), len(m.Starts("busy"))), "1 2")
	m.Say("idle", "good morning")
}

func TestTheTrayPutsTheIdleToSleepAndContinuesAtAReset(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.Serve()
	limited := m.SpawnClaude("limited")
	m.SpawnClaude("busy")
	m.Say("busy", "work")
	m.Refused("has not failed at a usage limit", "continue", "limited", "--at-reset")
	failed := time.Now().UTC().Add(-2 * time.Hour)
	row := fmt.Sprintf(`{"parentUuid":null,"uuid":"u","type":"assistant","timestamp":%q,"isApiErrorMessage":true,`+
		`"message":{"content":"Limit reached · resets %s (UTC)"}}`, failed.Format(time.RFC3339), failed.Add(time.Hour).Format("3:04pm"))
	m.Shell("tee -a ~/.claude/projects/*/" + limited.ConversationID + ".jsonl <<'E'\n" + row + "\nE")

	m.Configure(`sleep_after = "1s"`)
	rig.Await(t, "it sleeps", func() bool { return sleepers(m) == "limited" })
	expect.Equal(t, "its mark", m.Find("limited").Attention.Kind, "error")
	m.Configure("")
	m.Muster("continue", "limited", "--at-reset")
	m.AwaitTyped("limited", "Your last turn failed (Limit reached")
}
