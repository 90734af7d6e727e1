package e2e

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// cutPowerInCheckout runs a command that makes a worktree, and restarts the machine when git has written only some of the files.
func cutPowerInCheckout(m *rig.Machine, args ...string) {
	m.T.Helper()
	attributes := m.Dir + "/.git/info/attributes"
	rig.WriteFile(m.T, attributes, "README.md filter=hold\n")
	m.Run("git", "config", "filter.hold.smudge", "touch ~/held; sleep 600")
	m.Start(append([]string{rig.Binary("muster")}, args...)...)
	rig.Await(m.T, "the checkout is under way", func() bool { return rig.Exists(m.Home + "/held") })
	m.Restart()
	rig.WriteFile(m.T, attributes, "")
}

// rewindEntry leaves git's entry for a builder's worktree as it is a moment earlier, when one of its files is not yet written.
func rewindEntry(m *rig.Machine, id, file string) {
	m.T.Helper()
	entry := m.In(m.Find(id).WorktreePath).Shell(
		`entry=$(git rev-parse --absolute-git-dir); rm -f .gitignore "$entry/index.lock"; echo "$entry"`,
	)
	rig.WriteFile(m.T, entry+"/"+file, map[string]string{"HEAD": strings.Repeat("0", 40) + "\n"}[file])
	if m.Try("git", "fsck").Status == 0 {
		m.T.Fatal("git does not mind the entry, so there is nothing to mend")
	}
}

func TestAHalfWrittenEntryIsTakenOutOfTheRepository(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"HEAD", "commondir"} {
		for _, next := range []string{"cleanup a", "spawn --id b -- worker"} {
			t.Run(file+" "+next, func(t *testing.T) {
				m := newMachine(t)
				m.SpawnWorkers("whole")
				cutPowerInCheckout(m, "spawn", "--id", "a", "--", "worker")
				rewindEntry(m, "a", file)

				m.Muster(strings.Fields(next)...)
				m.Shell("git fsck && git gc")
				expect.Equal(t, "the other worktree's branch", m.In(m.Find("whole").WorktreePath).Shell("git branch --show-current"),
					"muster/whole")
			})
		}
	}
}

// An agent there would take the missing files for deleted, and might commit that.
func TestNoAgentStartsInAHalfMadeWorktree(t *testing.T) {
	m := newMachine(t)
	cutPowerInCheckout(m, "spawn", "--id", "a", "--agent", "claude")
	for _, command := range []string{"list", "stop a", "cleanup a; muster restore a", "cleanup --keep-worktree a; muster restore a"} {
		m.Shell("muster " + command)
		m.Refused(cutOffSpawn, "start", "a", "--fresh")
		m.WantOffer("a:unreadable")
	}

	m.Muster("cleanup", "a")
	expect.Equal(t, "changes after the message's advice", m.In(m.SpawnClaude("a").WorktreePath).Shell("git status --porcelain"), "")
	expect.Equal(t, "starts", len(m.Starts("a")), 1)
}

func TestAPickupCutOffInItsCheckoutIsMadeAgain(t *testing.T) {
	t.Parallel()
	for _, between := range []string{"list", "stop a"} {
		t.Run(between, func(t *testing.T) {
			alice, bob, _ := rig.NewTeam(t)
			worktree := alice.SpawnClaude("a").WorktreePath
			alice.In(worktree).Shell(rig.EveryKindOfChange)
			work := alice.CarriedState(worktree)
			alice.Muster("handoff", "a", "--to", "bob")

			cutPowerInCheckout(bob, "pickup", "a")
			if between == "list" {
				rewindEntry(bob, "a", "HEAD")
			}
			bob.Muster(strings.Fields(between)...)
			bob.Refused("`muster pickup a` completes it", "start", "a", "--fresh")
			rig.WriteFile(t, bob.Find("a").WorktreePath+"/notes", "his")
			expect.Contains(t, bob.TryMuster("pickup", "a").Stderr, "is in the trash")
			rig.SameLines(t, "the work", bob.CarriedState(bob.AwaitStatus("a", "idle").WorktreePath), work)
			expect.Equal(t, "what he wrote there meanwhile", bob.Shell("git fsck --no-dangling; cat $MUSTER_HOME/trash/*/notes"), "his")
		})
	}
}

func TestATakeBackCutOffInItsCheckoutIsMadeAgain(t *testing.T) {
	alice, bob, _ := rig.NewTeam(t)
	worktree := alice.SpawnClaude("a").WorktreePath
	alice.Muster("handoff", "a", "--to", "bob")
	bob.Muster("pickup", "a")
	bob.In(bob.Find("a").WorktreePath).Shell("echo his > contested; git add contested; git commit -qm His; git push -q")
	rig.WriteFile(t, worktree+"/contested", "hers")

	cutPowerInCheckout(alice, "takeback", "a")
	rewindEntry(alice, "a", "HEAD")
	alice.Muster("takeback", "a")
	expect.Equal(t, "the worktree", alice.In(worktree).Shell("git fsck --no-dangling; git status --porcelain; cat contested"), "his")
	expect.Equal(t, "the trash", alice.Shell("cat $MUSTER_HOME/trash/*/contested"), "hers")
}
