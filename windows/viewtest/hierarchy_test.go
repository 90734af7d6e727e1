package viewtest

import (
	"testing"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/inspect"
	machines "github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/windows/hierarchy"
)

var fix = builder.Ref{Workspace: "/shop", ID: "fix"}

const fixRequest = `{"workspace":"/shop","id":"fix"}`

func openHierarchy(t *testing.T, snapshot builder.Snapshot) *user {
	u, _ := open(t, newMachine(snapshot), role.HierarchyWindow, hierarchy.DefaultSize, hierarchy.New)
	return u
}

func TestTheHierarchyFollowsABuilderAndKeepsItWhileTheTrayIsGone(t *testing.T) {
	u := openHierarchy(t, builder.Snapshot{})
	u.sees("Start your first builder")
	u.show(shop(builder.Builder{ID: "fix", Status: builder.Working}))
	u.sees("fix", "working")
	u.show(shop(builder.Builder{ID: "fix", Status: builder.Stalled}))
	u.sees("stalled")
	u.seesNo("working")

	u.lose()
	u.sees("The connection to Muster's tray is lost", "fix", "stalled")
	u.show(shop())
	u.seesNo("is lost")
	u.seesNo("stalled")
}

func TestAMessageThatFailsCanBeEditedAndSentAgain(t *testing.T) {
	u := openHierarchy(t, shop(builder.Builder{ID: "other", Status: builder.Idle}, builder.Builder{ID: "fix", Status: builder.Idle}))
	refuse(u.machine, lifecycle.Send, "its agent has just ended")
	u.sees("other")
	u.types("fix")
	u.presses(fyne.KeyReturn)
	u.types("s")
	u.presses(fyne.KeyReturn)
	u.sees("Send a message to fix")
	u.types("hello")
	u.submits()
	u.asks("send", `{"workspace":"/shop","id":"fix","text":"hello"}`)
	u.sees("its agent has just ended")
	u.click("Edit")
	u.click("Send")
	u.asks("send", `{"workspace":"/shop","id":"fix","text":"hello"}`)
}

func TestARowShowsItsDiffAndIsThenRead(t *testing.T) {
	u := openHierarchy(t, shop(builder.Builder{ID: "fix", Status: builder.Idle, Unread: true}))
	answer(u.machine, inspect.Diff, inspect.Changes{Base: "main", Patch: "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+fixed\n"})
	u.choose("fix", "Open in Editor")
	u.asks("open", `{"workspace":"/shop","id":"fix","target":"editor"}`)
	u.choose("fix", "View Diff")
	u.asks("mark-read", fixRequest)
	u.switchTo("Muster: Diff of fix")
	u.sees("1 file, +1 −0, against main", "fixed")
}

func TestACleanupShowsWhatGoesToTheTrashAndCanBeUndone(t *testing.T) {
	u := openHierarchy(t, shop(builder.Builder{ID: "fix", Status: builder.Idle}))
	holdings := git.Holdings{Untracked: git.Paths{Count: 1, First: []string{"notes.txt"}}}
	answer(u.machine, cleanup.Cleanup, source.Cleanup{Ref: fix, TrashPath: "/trash/fix", Holdings: &holdings, Restorable: true})
	u.choose("fix", "Cleanup…")
	u.asks("cleanup", `{"workspace":"/shop","id":"fix","dryRun":true}`)
	u.sees("Clean up fix?", "Its agent will be stopped", "untracked: notes.txt")
	u.presses(fyne.KeyReturn)
	u.asks("cleanup", fixRequest)
	u.click("Undo")
	u.asks("restore", `{"workspace":"/shop","id":"fix","undo":true}`)
}

func TestABuilderIsSpawnedFromItsWorkspacesMenu(t *testing.T) {
	u := openHierarchy(t, shop())
	answer(u.machine, lifecycle.Spawn, lifecycle.Outcome{Builder: builder.Builder{Workspace: "/shop", ID: "fix"}})
	u.choose("shop", "Spawn Builder…")
	u.types("Fix it")
	u.click("codex")
	u.click("Spawn")
	u.asks("spawn", `{"dir":"/shop","agent":"codex","prompt":"Fix it"}`)
	u.sees("Started fix.")
	u.click("Open Terminal")
	u.asks("open-terminal", fixRequest)
}

func TestAnInterruptedBuilderIsToldToContinueOrDismissed(t *testing.T) {
	cut := &builder.Attention{Kind: builder.IsInterrupted, Text: "The machine restarted"}
	u := openHierarchy(t, shop(builder.Builder{ID: "fix", Status: builder.Idle, Attention: cut}))
	u.sees("interrupted")
	u.choose("fix", "Continue")
	u.asks("continue", fixRequest)
	u.choose("fix", "Dismiss")
	u.asks("dismiss", fixRequest)
}

func TestABuilderIsHandedOffAndTakenBack(t *testing.T) {
	snapshot := shop(builder.Builder{ID: "fix", Status: builder.Idle})
	snapshot.User = "alice"
	u := openHierarchy(t, snapshot)
	answer(u.machine, handoff.Give, handoff.Result{Ref: fix, Remote: "origin"})
	answer(u.machine, handoff.ListPeople, handoff.People{User: "alice", Names: []string{"carol", "bob"}})
	u.choose("fix", "Hand off to…")
	u.asks("handoff", `{"workspace":"/shop","id":"fix","to":"","dryRun":true}`)
	u.sees("Hand off fix", "Anyone who can read origin can read this")
	u.presses(fyne.KeyDown, fyne.KeyTab, fyne.KeyTab)
	u.types("mind the <gap>")
	u.submits()
	u.asks("handoff", `{"workspace":"/shop","id":"fix","to":"bob","note":"mind the \u003cgap\u003e"}`)

	u.show(shop(builder.Builder{ID: "fix", Status: builder.Stopped, HandedOffTo: "bob"}))
	u.seesNo("idle")
	u.choose("fix", "Take Back from @bob")
	u.asks("takeback", fixRequest)
}

func TestAMachineIsAddedUsedAndRemoved(t *testing.T) {
	u := openHierarchy(t, shop())
	answer(u.machine, machines.Add, builder.Machine{Name: "box"})
	answer(u.machine, machines.Remove, machines.Definition{Name: "box", Target: "me@box"})
	u.sees("shop")
	u.presses(fyne.KeyF10)
	u.click("Add Machine…")
	u.types("me@box")
	u.presses(fyne.KeyReturn)
	u.asks("add-machine", `{"name":"box","target":"me@box"}`)
	u.sees("Added box.")

	far := func(status builder.Status, peer builder.Machine) builder.Snapshot {
		snapshot := shop(builder.Builder{ID: "far", Machine: "box", Status: status})
		snapshot.Plots = append(snapshot.Plots, builder.Plot{Machine: "box", Path: "/shop"})
		snapshot.Machines = []builder.Machine{peer}
		return snapshot
	}
	u.show(far(builder.Waiting, builder.Machine{Name: "box"}))
	u.choose("far", "Stop")
	u.asks("stop", `{"machine":"box","workspace":"/shop","id":"far"}`)
	u.show(far(builder.Unknown, builder.Machine{Name: "box", Dark: true, Reason: "no route to it"}))
	u.sees("no route to it")
	u.choose("box", "Remove")
	u.asks("remove-machine", `{"name":"box"}`)
	u.click("Undo")
	u.asks("add-machine", `{"name":"box","target":"me@box"}`)
}
