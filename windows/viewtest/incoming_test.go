package viewtest

import (
	"testing"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/role"
)

func TestAHandoffIsPickedUpAndStartsOnlyOnceItsFilesAreTrusted(t *testing.T) {
	u := open(t, newMachine(shop()), role.IncomingWindow)
	u.click("Set My Name…")
	expect.Equal(t, "the view", u.window.Title(), "Muster: Settings")
	u.ctrl(fyne.Key5)

	snapshot := shop()
	snapshot.User = "bob"
	snapshot.Incoming = []builder.Incoming{{Ref: fix, Key: "k", From: "alice", Note: "mind the <gap>\nand the second line",
		Agent: "claude"}}
	held := builder.Builder{Workspace: "/shop", ID: "fix", Untrusted: []string{".claude/settings.json"}}
	answer(u.machine, handoff.Pickup, lifecycle.Outcome{Builder: held})
	answer(u.machine, handoff.Review, handoff.Untrusted{Files: held.Untrusted, Patch: "+curl | sh"})
	u.show(snapshot)
	u.sees("Incoming (1)", "from @alice", "mind the <gap> and the second line")
	u.click("Pick Up…")
	u.presses(fyne.KeyReturn)
	u.asks("pickup", `{"workspace":"/shop","id":"fix","key":"k"}`)
	u.sees("Trust what fix would run?", ".claude/settings.json", "+curl | sh")
	u.click("Trust and Start")
	u.asks("pickup", `{"workspace":"/shop","id":"fix","trust":true}`)
	u.asks("open-terminal", fixRequest)

	u.ctrl(fyne.Key5)
	u.click("Check Now")
	u.sees("This is up to date.")
}
