package viewtest

import (
	"context"
	"errors"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/setup/settings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	machines "github.com/muster-app/muster/app/machine"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
)

var fix = builder.Ref{Workspace: "/shop", ID: "fix"}

const fixRequest = `{"workspace":"/shop","id":"fix"}`

func openHierarchy(t *testing.T, snapshot builder.Snapshot) *user {
	return open(t, newMachine(snapshot), role.HierarchyWindow)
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

func TestACleanupShowsWhatGoesToTheTrashAndCanBeUndone(t *testing.T) {
	u := openHierarchy(t, shop(builder.Builder{ID: "fix", Status: builder.Idle}))
	holdings := git.Holdings{Untracked: git.Paths{Count: 1, First: []string{"notes.txt"}}}
	answer(u.machine, cleanup.Cleanup, source.Cleanup{Ref: fix, TrashPath: "/trash/fix", Holdings: &holdings, Restorable: true})
	u.choose("fix", "Clean Up…")
	u.asks("cleanup", `{"workspace":"/shop","id":"fix","dryRun":true}`)
	u.sees("Clean up fix?", "Its agent will be stopped", "untracked: notes.txt")
	u.presses(fyne.KeyReturn)
	u.asks("cleanup", fixRequest)
	u.sees("Undo")
	u.shortcut(&fyne.ShortcutUndo{})
	u.asks("restore", `{"workspace":"/shop","id":"fix","undo":true}`)
}

func TestABuilderIsSpawnedFromItsWorkspacesMenu(t *testing.T) {
	u := openHierarchy(t, shop())
	answer(u.machine, lifecycle.Spawn, lifecycle.Outcome{Builder: builder.Builder{Workspace: "/shop", ID: "fix"}})
	careful := config.Preset{Agent: "codex", Model: "small", Mode: "read-only", Flags: config.Words{"--search"}}
	answer(u.machine, settings.ListPresets, settings.Presets{Presets: map[string]config.Preset{"careful": careful}})
	u.choose("shop", "Spawn Builder…")
	u.types("Fix it")
	u.presses(fyne.KeyEscape)
	u.ctrl(fyne.KeyN)
	u.sees("Fix it")
	u.click("Presets")
	u.click("careful")
	u.sees("codex", "small", "--search")
	u.click("Accept edits")
	u.click("Presets")
	u.click("Save These as a Preset…")
	u.types("bold one")
	u.presses(fyne.KeyReturn)
	u.asks("save-preset", `{"name":"bold-one","agent":"codex","model":"small","mode":"workspace-write","flags":["--search"]}`)
	u.click("Spawn")
	u.asks("spawn", `{"dir":"/shop","agent":"codex","prompt":"Fix it","command":["--search"],"model":"small","mode":"workspace-write"}`)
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
	u.presses(fyne.KeyReturn)
	u.sees("Hand off fix")
	u.presses(fyne.KeyTab, fyne.KeyTab)
	u.types("mind the <gap>")
	u.click("@bob")
	u.presses(fyne.KeyTab)
	u.submits()
	u.asks("handoff", `{"workspace":"/shop","id":"fix","to":"bob","note":"mind the \u003cgap\u003e"}`)

	u.show(shop(builder.Builder{ID: "fix", Status: builder.Stopped, HandedOffTo: "bob"}))
	u.seesNo("idle")
	u.choose("fix", "Take Back from @bob…")
	u.sees("Work that they have not pushed stays behind")
	u.click("Take Back")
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

func TestSeveralBuildersAreStoppedTogetherAndOneFailureHidesNoOther(t *testing.T) {
	u := openHierarchy(t, shop(
		builder.Builder{ID: "fix", Status: builder.Idle}, builder.Builder{ID: "stuck", Status: builder.Working},
		builder.Builder{ID: "over", Status: builder.Stopped, Ending: builder.Finished},
	))
	answerWith(u.machine, lifecycle.Stop, func(ref builder.Ref) (lifecycle.Outcome, error) {
		if ref.ID == "stuck" {
			return lifecycle.Outcome{}, errors.New("it does not end")
		}
		return lifecycle.Outcome{}, nil
	})
	u.sees("stuck")
	u.shortcut(&fyne.ShortcutSelectAll{})
	u.sees("3 builders selected", "Clean Up 3…")
	u.click("Stop 2…")
	u.click("Stop")
	u.sees("Stopped 1 builder. stuck: it does not end.")
}

func TestAFoldedWorkspaceStaysFoldedAndIsStillSearched(t *testing.T) {
	snapshot := shop(builder.Builder{ID: "fix", Title: "Mend it", Status: builder.Idle})
	snapshot.Plots = append(snapshot.Plots, builder.Plot{Path: "/optics", Setup: builder.Setup{Environment: true}})
	u := openHierarchy(t, snapshot)
	u.choose("shop", "Fold")
	expect.Lacks(t, "the board", u.text(), "Mend it", "optics", "main")
	u.window.Close()
	u.machine = newMachine(snapshot)
	u.desk.Machine = u.machine
	u.openWindow(role.HierarchyWindow)
	u.sees("shop")
	expect.Lacks(t, "the next window's board", u.text(), "Mend it")
	u.types("fix")
	u.sees("Mend it", "Conversation")
}

func TestABuilderIsRenamedAndAHandStartedOneMovesIn(t *testing.T) {
	u := openHierarchy(t,
		shop(builder.Builder{ID: "fix", Status: builder.Working, InUsersTerminal: true, RunsIn: "kitty", ConversationID: "c"}))
	answer(u.machine, lifecycle.Rename, builder.Builder{Workspace: "/shop", ID: "fix"})
	u.sees("in kitty")
	u.choose("fix", "Rename…")
	u.types("Mend it")
	u.presses(fyne.KeyReturn)
	u.asks("rename", `{"workspace":"/shop","id":"fix","newId":"fix","title":"Mend it"}`)
	u.choose("fix", "Move into Muster…")
	u.presses(fyne.KeyReturn)
	u.asks("move-in", fixRequest)
}

func TestAWorkspaceIsChosenInTheDesktopsPickerOrElseByItsPath(t *testing.T) {
	u := openHierarchy(t, shop(builder.Builder{ID: "fix", Status: builder.Idle}))
	u.sees("fix")
	u.ctrl(fyne.KeyO)
	u.sees("The folder's path.")
	u.types("/typed")
	u.presses(fyne.KeyReturn)
	u.asks("add-workspace", `{"path":"/typed"}`)
	u.desk.Picker = func(context.Context, string, string) (string, error) { return "/picked", nil }
	u.ctrl(fyne.KeyO)
	u.asks("add-workspace", `{"path":"/picked"}`)
}
