package viewtest

import (
	"testing"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/runs"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/historywindow"
)

func TestARunIsStartedFromAnEmptyHistory(t *testing.T) {
	u, _ := open(t, newMachine(shop()), role.HistoryWindow, historywindow.DefaultSize, historywindow.New)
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
	u, _ := open(t, m, role.HistoryWindow, historywindow.DefaultSize, historywindow.New)
	u.sees("explain it")
	u.types("propose")
	u.seesNo("explain it")

	u.click("Approve Patch…")
	back := u.switchTo("Muster: Diff of run one")
	u.sees("proposed")
	_, early := u.take(runs.Approve.Name)
	expect.Equal(t, "it is applied before it is approved", early, false)
	u.click("Approve and Apply")
	u.asks(runs.Approve.Name, `{"id":"one"}`)
	back()

	u.choose("add a file", "Rerun")
	u.asks(runs.Rerun.Name, `{"id":"one"}`)
	u.click("Clear History…")
	u.sees("Clear the history?")
	u.presses(fyne.KeyReturn)
	u.seesNo("Clear the history?")
	_, cleared := u.take(runs.Clear.Name)
	expect.Equal(t, "a stray Enter clears it", cleared, false)
	u.click("Clear History…")
	u.click("Clear All")
	u.asks(runs.Clear.Name, "{}")
}
