package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

func TestADamagedDatabaseIsSetAsideAndRebuilt(t *testing.T) {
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
		contains(t, m.TryMuster("list").Stderr, "set aside", "rebuilt")
		aside, _ := filepath.Glob(database + ".damaged-*[0-9]")
		equal(t, name+" is kept as it was", len(aside) == 1 && rig.ReadFile(aside[0]) == damaged, true)
		rig.Must(t, os.Remove(aside[0]))
		m.WantOffer("a here stopped:stopped-by-user")
		equal(t, "stderr afterwards", m.TryMuster("list").Stderr, "")
	}

	// With Muster's own copies gone too, each worktree still has its record.
	m.Shell("cd ../muster && rm -r state.db builders workspaces.json")
	m.WantOffer("a stopped:stopped-by-user")
	m.Muster("restore", "trashed")
	m.RecoverAll(1)
	equal(t, "the conversation", after(m.AwaitStarts("a", 2).Args, "--resume"), conversation)
	equal(t, "the workspaces", m.Muster("workspace", "list"), m.Dir)
}

func TestOneBuildersDamagedFilesHideNoOther(t *testing.T) {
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
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	m.Run(rig.Need(t, "sqlite3"), m.MusterHome+"/state.db", "PRAGMA user_version = 99")
	const look = "cd ../muster; ls; sha256sum state.db builders/*/*"
	before := m.Shell(look)
	for _, line := range []string{"list", "recover --apply", "spawn -- worker", "cleanup a", "--login"} {
		m.Refused("written by a newer Muster", strings.Fields(line)...)
	}
	equal(t, "the state", m.Shell(look), before)
}

func TestStateIsPrivate(t *testing.T) {
	m := newMachine(t)
	rig.Must(t, os.Mkdir(m.MusterHome, 0o755))
	m.SpawnClaude("a")
	equal(
		t, "open to others",
		m.Shell("cd ../muster; find . -path './worktrees/*/*' -prune -o \\( -type d -o -name 'state.db*' -o -name '*.json' \\) -perm "+
			"/077 -print"),
		"",
	)

	usual := m.With("MUSTER_HOME=")
	usual.Muster("workspace", "add", ".")
	equal(t, "the usual folder", usual.Shell("stat -c %a ~/.local/share/muster ~/.local/share/muster/state.db"), "700\n600")
}

func TestABrokenConfigNamesItsLineAndHidesNobody(t *testing.T) {
	m := newMachine(t)
	m.SpawnWorkers("a")
	m.Restart()
	m.Configure("agent = \"claude\"\n\nmax_age_days = = 3\n")
	equal(t, "times said", strings.Count(m.Refused("config.toml, line 3", "spawn", "--", "worker").Stderr, "line 3"), 1)
	contains(t, m.TryMuster("recover").Stderr, "warning", "line 3")
	m.RecoverAll(1)

	m.Configure("\ufeffmax_age_day = 3\r\n")
	contains(t, m.TryMuster("list").Stderr, "unknown key max_age_day", "max_age_days")
}

func TestAFullDiskLosesNothing(t *testing.T) {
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
	equal(t, "branches", m.Shell("git branch --format='%(refname:short)' | xargs"), "main muster/a muster/crashed")
	equal(t, "git's worktrees", m.Shell("ls .git/worktrees | xargs"), "a crashed")
	equal(t, "the running one", m.Alive(a.PID), true)
	equal(t, "stderr", m.TryMuster("list").Stderr, "")
	m.RecoverAll(1)
}

// Each fixture was written by a release, with testdata/state/make.
func TestEveryReleasesStateOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/state/*.tar.gz")
	equal(t, "there are fixtures", len(fixtures) > 0, true)
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			m := newMachine(t)
			m.Mount("-t", "tmpfs", "tmpfs", "/srv")
			m.Run("tar", "-C", "/srv", "--no-same-owner", "-xzf", rig.Checkout()+"/e2e/"+fixture)
			m = m.With("MUSTER_HOME=", "HOME=/srv/home", "PATH=/srv/bin:/usr/bin:/bin").In("/srv/shop")
			listing := m.TryMuster("list", "--json")
			equal(t, "the rows", rows(rig.Decode[rig.Listing](m, listing.Stdout))+listing.Stderr,
				"talking@local:stopped stopped@local:stopped given@local:stopped declared@local:stopped far@far:unknown")
			m.WantOffer("declared far:unreadable given:handed-off stopped:stopped-by-user talking")
			contains(t, listing.Stdout, `"title":"The talking one"`, `"issueId":"7"`, `"heldMessages":1`,
				`"midTurn":true`, `"handedOffTo":"bob"`, `"id":"lead"`, `"lastKnown":"working"`)
			contains(t, m.Muster("workspace", "list")+m.Muster("trust", "--show")+m.Muster("autostart", "status"),
				"/srv/shop", "These are trusted.on")
			run := rig.Decode[struct{ Runs []struct{ ID string } }](m, m.Muster("history", "--json")).Runs[0]
			contains(t, m.Muster("history", "patch", run.ID), "+proposed")

			talking := m.Find("talking")
			m.RecoverAll(2)
			contains(t, m.Shell(`tr '\0' ' ' < ~/starts/talking/1; tr '\0' ' ' < ~/starts/declared/1`),
				"--resume "+talking.ConversationID, "COLOUR=moss", "--again")
			rig.Await(t, "the held message is delivered", func() bool {
				return m.Try("grep", "-q", "a held message", "/srv/home/typed/talking").Status == 0
			})
			m.Muster("restore", "trashed")
			m.Muster("takeback", "given")
			for _, id := range []string{"talking", "stopped", "trashed", "given"} {
				equal(t, "the work of "+id, m.Run("cat", m.Find(id).WorktreePath+"/work.txt"), id)
			}
		})
	}
}
