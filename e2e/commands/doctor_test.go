package commands

import (
	"os"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestDoctorFindsEachFaultAndGivesItsFix(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	rig.Must(t, os.Remove(m.Bin+"/claude"))
	rig.WriteFile(t, m.Bin+"/claude", "#!/bin/sh\necho '2.1.0 (Claude Code)'\n")
	expect.Contains(t, m.Examine(0), "git: ok: git version 2", "tmux: ok: tmux 3", "claude: ok: 2.1.0", "codex: absent", "login PATH: ok",
		"Codev: absent",
		"service: absent",
		"state: ok: 1 builder", "machines: absent")

	rig.WriteFile(t, m.Bin+"/git", "#!/bin/sh\necho git version 2.30.1\n")
	rig.WriteFile(t, m.Bin+"/tmux", "#!/bin/sh\n[ \"$1\" = -V ] && echo tmux 2.9a || exec /usr/bin/tmux \"$@\"\n")
	rig.WriteFile(t, m.Bin+"/gemini", "#!/bin/sh\necho Cannot find module >&2; exit 1\n")
	rig.WriteFile(t, m.Root+"/elsewhere/codex", "#!/bin/sh\necho codex-cli 0.1\n")
	rig.WriteFile(t, m.Dir+"/.muster.toml", "setpu = 'x'")
	m.Configure("stall_after = 5")
	m.InstallCodev().Describe(m.Dir, "spir-1", "main")
	m.Shell("echo torn > ~/.agent-farm/global.db")
	m.Muster("machine", "add", "bare", "--", "sh", "-c", "no-muster")
	m.Muster("machine", "add", "fine", "--", "env", "MUSTER_HOME="+m.Root+"/fine", "muster")
	faulty := m.With("PATH=" + m.Env["PATH"] + ":" + m.Root + "/elsewhere")
	expect.Contains(t, faulty.Examine(1), "git: warning", "upgrade git to 2.38", "tmux: fault", "upgrade tmux to 3.2", "gemini: fault",
		"Cannot find module",
		"login PATH: warning: this terminal finds codex", "export PATH='"+m.Root+"/elsewhere'",
		"settings: fault", "line 1", "the nearest known key is setup", "Codev: fault", "machine bare: fault",
		"`muster machine install bare`", "machine fine: ok")
	expect.Contains(t, m.Examine(1, "--machine", "fine"), "tmux: fault", "service: absent", m.Root+"/fine")

	m.Run(rig.Need(t, "sqlite3"), m.MusterHome+"/state.db", "PRAGMA user_version = 99")
	expect.Contains(t, m.Examine(1), "state: fault", "upgrade Muster")
	expect.Contains(t, m.With("MUSTER_HOME=/proc/none").Examine(1), "state: fault", "set MUSTER_HOME")
}
