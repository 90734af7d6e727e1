package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestDoctorChecksTheDesktop(t *testing.T) {
	m := newMachine(t)
	rig.Must(t, os.Remove(m.Bin+"/claude"))
	rig.WriteFile(t, m.Bin+"/claude", "#!/bin/sh\necho '2.1.0 (Claude Code)'\n")
	expect.Contains(t, m.Examine(0),
		"tray host: warning", "notifications: warning", "launch at login: warning: it is off", "`muster autostart on`")

	m.Muster("autostart", "on")
	desktop := m.LogInFully()
	expect.Lacks(t, "the report on a desktop where all is well", desktop.Examine(0), "warning")
	expect.Contains(t, desktop.Muster("doctor"), "Xfce Notify Daemon")

	entry := m.Home + "/.config/autostart/muster.desktop"
	rig.WriteFile(t, entry, strings.ReplaceAll(rig.ReadFile(entry), rig.Binary("muster"), "/gone/muster"))
	expect.Contains(t, desktop.Examine(1), "launch at login: fault: it names /gone/muster")
}
