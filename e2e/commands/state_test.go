package commands

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestADamagedDatabaseIsSetAsideAndRebuilt(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	conversation := m.SpawnClaude("a").ConversationID
	m.SpawnWorkers("stopped", "trashed")
	m.Spawn("here", "--no-worktree", "--", "worker")
	m.Muster("stop", "stopped")
	m.Muster("cleanup", "trashed")
	m.Restart()
	database := m.MusterHome + "/state.db"
	whole := rig.ReadFile(database)

	for name, damaged := range map[string]string{
		"garbage": "this is no database", "cut short": whole[:5000], "bad pages": whole[:4096] + strings.Repeat("\xff", len(whole)-4096),
	} {
		rig.WriteFile(t, database, damaged)
		expect.Contains(t, m.TryMuster("list").Stderr, "set aside", "rebuilt")
		aside, _ := filepath.Glob(database + ".damaged-*[0-9]")
		expect.Equal(t, name+" is kept as it was", len(aside) == 1 && rig.ReadFile(aside[0]) == damaged, true)
		rig.Must(t, os.Remove(aside[0]))
		m.WantOffer("a here stopped:stopped-by-user")
		expect.Equal(t, "stderr afterwards", m.TryMuster("list").Stderr, "")
	}

	// With Muster's own copies gone too, each worktree still has its record.
	m.Shell("cd ../muster && rm -r state.db builders workspaces.json")
	m.WantOffer("a stopped:stopped-by-user")
	m.Muster("restore", "trashed")
	m.RecoverAll(1)
	expect.Equal(t, "the conversation", rig.After(m.AwaitStarts("a", 2).Args, "--resume"), conversation)
	expect.Equal(t, "the workspaces", m.Muster("workspace", "list"), m.Dir)
}

func TestOneBuildersDamagedFilesHideNoOther(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnWorkers("a")
	run, _ := filepath.Glob(m.MusterHome + "/builders/*/run.json")
	m.SpawnWorkers("b")
	rig.WriteFile(t, run[0], "{\x00")
	m.WantOffer("a:unreadable b:running")
	m.Restart()
	m.RecoverAll(2)
}

func TestANewerStateIsRefusedUntouched(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	m.Run(rig.Need(t, "sqlite3"), m.MusterHome+"/state.db", "PRAGMA user_version = 99")
	const look = "cd ../muster; ls; sha256sum state.db builders/*/*"
	before := m.Shell(look)
	for _, line := range []string{"list", "recover --apply", "spawn -- worker", "cleanup a", "--login"} {
		m.Refused("written by a newer Muster", strings.Fields(line)...)
	}
	expect.Equal(t, "the state", m.Shell(look), before)
}

func TestStateIsPrivate(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	rig.Must(t, os.Mkdir(m.MusterHome, 0o755))
	m.SpawnClaude("a")
	expect.Equal(
		t, "open to others",
		m.Shell("cd ../muster; find . -path './worktrees/*/*' -prune -o \\( -type d -o -name 'state.db*' -o -name '*.json' \\) -perm "+
			"/077 -print"),
		"",
	)

	usual := m.With("MUSTER_HOME=")
	usual.Muster("workspace", "add", ".")
	expect.Equal(t, "the usual folder", usual.Shell("stat -c %a ~/.local/share/muster ~/.local/share/muster/state.db"), "700\n600")
}

func TestABrokenConfigNamesItsLineAndHidesNobody(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	m.Configure("agent = \"claude\"\n\nmax_age_days = = 3\n")
	expect.Equal(t, "times said", strings.Count(m.Refused("config.toml, line 3", "spawn", "--", "worker").Stderr, "line 3"), 1)
	expect.Contains(t, m.TryMuster("recover").Stderr, "warning", "line 3")
	m.RecoverAll(1)

	m.Configure("\ufeffmax_age_day = 3\r\n")
	expect.Contains(t, m.TryMuster("list").Stderr, "unknown key max_age_day", "max_age_days")
}

func TestAFullDiskLosesNothing(t *testing.T) {
	expect.Thorough(t)
	m := newMachine(t)
	rig.Must(t, os.Mkdir(m.MusterHome, 0o700))
	m.Mount("-t", "tmpfs", "-o", "size=2m", "tmpfs", m.MusterHome)
	a := m.SpawnWorkers("a", "crashed")[0]
	m.Muster("send", "crashed", "crash")
	m.AwaitStatus("crashed", "stopped")

	m.Shell("head -c 4000000 /dev/urandom > big; git add big; git commit -qm Big")
	m.Refused("disk is full", "spawn", "--id", "big", "--", "worker")
	m.Try("cp", "/dev/zero", m.MusterHome+"/filler")
	for _, line := range []string{"spawn --id small --base HEAD~ -- worker", "cleanup a", "stop a", "recover --apply"} {
		m.Refused("disk is full", strings.Fields(line)...)
	}
	m.WantOffer("a:running crashed")

	m.Shell("rm ../muster/filler")
	expect.Equal(t, "branches", m.Shell("git branch --format='%(refname:short)' | xargs"), "main muster/a muster/crashed")
	expect.Equal(t, "git's worktrees", m.Shell("ls .git/worktrees | xargs"), "a crashed")
	expect.Equal(t, "the running one", m.Alive(a.PID), true)
	expect.Equal(t, "stderr", m.TryMuster("list").Stderr, "")
	m.RecoverAll(1)
}
