package viewtest

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/role"
)

func TestSleepIsOfferedWhenIdleAgentsHoldMuchMemory(t *testing.T) {
	m := newMachine(shop(replied("fix"), replied("b"), replied("c")))
	answer(m, lifecycle.WeighIdlers, lifecycle.Idlers{Builders: []builder.Ref{fix}, Memory: 3e9})
	u := open(t, m, role.HierarchyWindow)
	u.sees("hold 3.0 GB")
	u.click("Sleep Now")
	u.asks("sleep", `{"workspace":"/shop","id":"fix"}`)
	u.click("Always, After 30 Minutes")
	u.asks("set-settings", `{"values":{"sleep_after":"30m"}}`)
	u.click("Not Now")
	u.seesNo("hold 3.0 GB")
}

func TestASleeperAtAUsageLimitIsToldToContinueAtItsReset(t *testing.T) {
	b := replied("fix")
	b.Status = builder.Stopped
	b.Ending = builder.Sleeping
	b.Asleep = true
	b.Attention = &builder.Attention{ID: "x", Kind: builder.HasError, Text: "Limit reached", ResetsAt: time.Now().Add(time.Hour)}
	u := open(t, newMachine(shop(b)), role.InboxWindow)
	u.sees("asleep")
	u.click("Continue at " + b.Attention.ResetsAt.Format("15:04"))
	u.asks("continue-at-reset", `{"workspace":"/shop","id":"fix"}`)
}
