package e2e

import (
	"strings"
	"testing"

	"github.com/muster-app/muster/e2e/rig"
)

// cutPowerInCheckout runs a command that makes a worktree, and restarts the machine when git has written only some of the files.
func cutPowerInCheckout(m *rig.Machine, args ...string) {
	m.T.Helper()
	attributes := m.Dir + "/.git/info/attributes"
	rig.WriteFile(m.T, attributes, "README.md filter=hold\n")
	m.Run("git", "config", "filter.hold.smudge", "touch ~/held; sleep 600")
	m.Start(append([]string{rig.Binary("muster")}, args...)...)
	rig.Await(m.T, "the checkout is under way", func() bool { return exists(m.Home + "/held") })
	m.Restart()
	rig.WriteFile(m.T, attributes, "")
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
	equal(t, "changes after the message's advice", m.In(m.SpawnClaude("a").WorktreePath).Shell("git status --porcelain"), "")
	equal(t, "starts", len(m.Starts("a")), 1)
}

func TestAPickupCutOffInItsCheckoutIsMadeAgain(t *testing.T) {
	t.Parallel()
	for _, between := range []string{"list", "stop a"} {
		t.Run(between, func(t *testing.T) {
			alice, bob, _ := newTeam(t)
			worktree := alice.SpawnClaude("a").WorktreePath
			alice.In(worktree).Shell(everyKindOfChange)
			work := carriedState(alice, worktree)
			alice.Muster("handoff", "a", "--to", "bob")

			cutPowerInCheckout(bob, "pickup", "a")
			bob.Muster(strings.Fields(between)...)
			bob.Refused("`muster pickup a` completes it", "start", "a", "--fresh")
			bob.Muster("pickup", "a")
			sameLines(t, "the work", carriedState(bob, bob.AwaitStatus("a", "idle").WorktreePath), work)
		})
	}
}
