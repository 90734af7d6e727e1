package viewtest

import (
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/agent/headless"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/app/role"
)

func TestARunIsStartedFromAnEmptyHistory(t *testing.T) {
	u := open(t, newMachine(shop()), role.HistoryWindow)
	u.sees("No runs yet.", "Run an agent on one goal")
	u.click("New Run…")
	u.types("add a <file>")
	u.submits()
	u.asks(runs.Start.Name, `{"dir":"/shop","agent":"claude","mode":"propose","goal":"add a \u003cfile\u003e"}`)
}

func TestAProposalIsApprovedOnlyFromItsPatchAndClearedOnlyAfterAQuestion(t *testing.T) {
	proposal := builder.Run{
		ID: "one", Workspace: "/shop", Goal: "add a file", Agent: "claude", Mode: builder.Propose,
		Status: builder.RunSucceeded, Outcome: builder.Proposed, PatchStored: true, Patch: &builder.PatchStats{Files: 1, Added: 1},
	}
	answered := builder.Run{ID: "two", Workspace: "/shop", Goal: "explain it", Agent: "claude", Mode: builder.ReadOnly,
		Status: builder.RunFailed}
	m := newMachine(shop())
	answer(m, runs.List, runs.Listing{Runs: []builder.Run{answered, proposal}})
	answer(m, runs.Patch.Action, runs.Stored{Text: "diff --git a/new b/new\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+proposed\n"})
	u := open(t, m, role.HistoryWindow)
	u.sees("explain it")
	u.types("propose")
	u.seesNo("explain it")

	u.click("Approve Patch…")
	back := u.switchTo("Muster: Patch of run one")
	u.sees("proposed")
	_, early := u.take(runs.Approve.Name)
	expect.Equal(t, "it is applied before it is approved", early, false)
	u.click("Approve and Apply")
	u.asks(runs.Approve.Name, `{"id":"one"}`)
	back()

	u.choose("add a file", "Rerun")
	u.asks(runs.Rerun.Name, `{"id":"one"}`)
	u.choose("add a file", "Clear History…")
	u.sees("Clear the history?")
	u.presses(fyne.KeyReturn)
	u.seesNo("Clear the history?")
	_, cleared := u.take(runs.Clear.Name)
	expect.Equal(t, "a stray Enter clears it", cleared, false)
	u.choose("add a file", "Clear History…")
	u.click("Clear All")
	u.asks(runs.Clear.Name, "{}")
}

// W5 and W11.
func TestARunIsADocumentWithItsStepsFoldedAndItsPatchsUsesUnderIt(t *testing.T) {
	proposal := builder.Run{
		ID: "one", Workspace: "/shop", Goal: "add a file", Agent: "brass", Mode: builder.Propose, Steps: 3,
		Status: builder.RunSucceeded, Outcome: builder.Proposed,
	}
	applying := proposal
	applying.ID = "two"
	applying.Of = "one"
	applying.Mode = builder.Apply
	applying.Status = builder.RunRunning
	running := builder.Run{ID: "three", Workspace: "/shop", Goal: "go on", Status: builder.RunRunning,
		StartedAt: time.Now().Add(-time.Hour)}
	whole := runs.Whole{Run: proposal}
	whole.Summary = "It is **there**."
	whole.Log = []headless.Step{{Action: "fs.exists", Path: "a"}, {Action: "fs.exists", Path: "b"}, {Action: "sh", Command: "make"}}
	m := newMachine(shop())
	answer(m, runs.List, runs.Listing{Runs: []builder.Run{applying, proposal, running}})
	answer(m, runs.Show.Action, whole)
	u := open(t, m, role.HistoryWindow)
	u.sees("Proposed a patch", "It is there", "1h0m")
	expect.Equal(t, "how often the goal is shown", strings.Count(u.text(), "add a file"), 2)
	expect.Lacks(t, "the folded page", u.text(), "fs.exists")
	u.click("3 steps")
	u.sees("fs.exists ×2 a, b", "sh make")
}
