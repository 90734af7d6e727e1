package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// examine returns each check as "name: status: detail; fix", a line each.
func examine(m *rig.Machine, status int, args ...string) (lines string) {
	m.T.Helper()
	result := m.TryMuster(append([]string{"doctor", "--json"}, args...)...)
	report := rig.Decode[struct {
		OK     bool
		Checks []struct{ Name, Status, Detail, Fix string }
	}](m, result.Stdout)
	for _, check := range report.Checks {
		lines += fmt.Sprintf("%s: %s: %s; %s\n", check.Name, check.Status, check.Detail, check.Fix)
		if (check.Fix == "") != (check.Status == "ok" || check.Status == "absent") {
			m.T.Fatalf("only a warning or a fault has a fix, and each has one: %+v", check)
		}
	}
	if result.Status != status || report.OK != (status == 0) {
		m.T.Fatalf("exit %d, want %d:\n%s%s", result.Status, status, lines, result.Stderr)
	}
	return lines
}

func TestDoctorFindsEachFaultAndGivesItsFix(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	rig.Must(t, os.Remove(m.Bin+"/claude"))
	rig.WriteFile(t, m.Bin+"/claude", "#!/bin/sh\necho '2.1.0 (Claude Code)'\n")
	expect.Contains(t, examine(m, 0), "git: ok: git version 2", "tmux: ok: tmux 3", "claude: ok: 2.1.0", "codex: absent", "login PATH: ok",
		"Codev: absent",
		"tray host: warning", "notifications: warning", "launch at login: warning: it is off", "`muster autostart on`",
		"state: ok: 1 builder", "machines: absent")

	m.Muster("autostart", "on")
	desktop := m.LogInFully()
	expect.Equal(t, "a warning on a desktop where all is well", strings.Contains(examine(desktop.Machine, 0), "warning"), false)
	expect.Contains(t, desktop.Muster("doctor"), "Xfce Notify Daemon")

	rig.WriteFile(t, m.Bin+"/git", "#!/bin/sh\necho git version 2.30.1\n")
	rig.WriteFile(t, m.Bin+"/tmux", "#!/bin/sh\n[ \"$1\" = -V ] && echo tmux 2.9a || exec /usr/bin/tmux \"$@\"\n")
	rig.WriteFile(t, m.Bin+"/gemini", "#!/bin/sh\necho Cannot find module >&2; exit 1\n")
	rig.WriteFile(t, m.Root+"/elsewhere/codex", "#!/bin/sh\necho codex-cli 0.1\n")
	entry := m.Home + "/.config/autostart/muster.desktop"
	rig.WriteFile(t, entry, strings.ReplaceAll(rig.ReadFile(entry), rig.Binary("muster"), "/gone/muster"))
	rig.WriteFile(t, m.Dir+"/.muster.toml", "setpu = 'x'")
	m.Configure("stall_after = 5")
	m.InstallCodev().Describe(m.Dir, "spir-1", "main")
	m.Shell("echo torn > ~/.agent-farm/global.db")
	m.Muster("machine", "add", "bare", "--", "sh", "-c", "no-muster")
	m.Muster("machine", "add", "fine", "--", "env", "MUSTER_HOME="+m.Root+"/fine", "muster")
	faulty := m.With("PATH=" + m.Env["PATH"] + ":" + m.Root + "/elsewhere")
	expect.Contains(t, examine(faulty, 1), "git: warning", "upgrade git to 2.38", "tmux: fault", "upgrade tmux to 3.2", "gemini: fault",
		"Cannot find module",
		"login PATH: warning: this terminal finds codex", "export PATH='"+m.Root+"/elsewhere'",
		"launch at login: fault: it names /gone/muster",
		"settings: fault", "line 1", "the nearest known key is setup", "Codev: fault", "machine bare: fault",
		"`muster machine install bare`", "machine fine: ok")
	expect.Contains(t, examine(m, 1, "--machine", "fine"), "tmux: fault", "service: absent", m.Root+"/fine")

	m.Run(rig.Need(t, "sqlite3"), m.MusterHome+"/state.db", "PRAGMA user_version = 99")
	expect.Contains(t, examine(m, 1), "state: fault", "upgrade Muster")
	expect.Contains(t, examine(m.With("MUSTER_HOME=/proc/none"), 1), "state: fault", "set MUSTER_HOME")
}
