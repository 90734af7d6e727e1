package e2e

import (
	"fmt"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

func TestAllThreeSourcesShareOneNotification(t *testing.T) {
	m, codev := rig.NewCodevMachine(t)
	desktop := m.LogIn()
	desktop.StartTray()
	// Each appears in the menu with no help.
	worktree := codev.AddBuilder(m.Dir, "spir-101", "main")
	desktop.AwaitMenu("Recoverable Builders (1)")
	m.Shell("afx tower start; afx spawn 101 --resume --protocol spir")
	desktop.AwaitMenu("spir-101 · Add export · working")
	m.Shell(`sed -i 's/gates: {}/gates: {pr: {status: pending, requested_at: now}}/' ` + worktree + "/codev/projects/*/status.yaml")
	desktop.AwaitMenu("spir-101 · Add export · waiting")
	m.SpawnClaude("own")
	m.ByHand("claude -- hello")
	adopted := m.AwaitAdopted(1)[0]
	desktop.AwaitMenu(adopted.ID)

	m.Restart()
	desktop = m.LogInFully()
	desktop.StartTray()
	desktop.Press(desktop.AwaitNotice(1, "3 builders stopped — Recover?"), "Recover All")
	desktop.AwaitMenu("!Recoverable", "spir-101", "own", adopted.ID)
	m.WantOffer(fmt.Sprint(adopted.ID, ":running own:running spir-101:running"))
}
