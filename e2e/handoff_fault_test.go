package e2e

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// owners returns who has a builder, once both sides have asked the remote. A pickup or a take-back that was cut off counts.
func owners(alice, bob *rig.Machine) (names []string) {
	const id = "a"
	alice.T.Helper()
	for name, m := range map[string]*rig.Machine{"alice": alice, "bob": bob} {
		waiting := m.Incoming() != ""
		if b := m.Find(id); waiting || b.ID != "" && b.HandedOffTo == "" {
			names = append(names, name)
		} else if b.PID != 0 {
			m.T.Fatalf("%s does not own %s, but runs it", name, id)
		}
	}
	return names
}

func TestFiftyRacesOfPickupAgainstTakeBack(t *testing.T) {
	alice, bob, remote := rig.NewTeam(t)
	alice.SpawnWorkers("a")
	alice.Muster("stop", "a")
	// The remote holds each push until both have come, so that both began from the same record.
	rig.WriteFile(t, remote+"/hooks/pre-receive",
		"#!/bin/sh\n[ -d race ] || exit 0\ntouch race/$$\nuntil [ $(ls race | wc -l) -ge 2 ]; do sleep 0.01; done\n")
	wins := map[string]int{}
	for round := range 50 {
		alice.Muster("handoff", "a", "--to", "bob", "--json")
		rig.Must(t, os.Mkdir(remote+"/race", 0o755))
		var pickup, takeback rig.Result
		var both sync.WaitGroup
		both.Go(func() { pickup = bob.TryMuster("pickup", "a", "--json", "--", "worker") })
		both.Go(func() { takeback = alice.TryMuster("takeback", "a") })
		both.Wait()
		rig.Must(t, os.RemoveAll(remote+"/race"))

		winner := "alice"
		if pickup.Status == 0 {
			winner = "bob"
			expect.Contains(t, takeback.Stderr, "@bob has picked it up")
		} else {
			expect.Contains(t, pickup.Stderr, "@alice has taken it back")
		}
		expect.Equal(t, fmt.Sprint("statuses and owners in round ", round), fmt.Sprint(pickup.Status+takeback.Status, owners(alice, bob)),
			fmt.Sprint(1, []string{winner}))
		wins[winner]++
		if winner == "bob" {
			alice.Muster("takeback", "a")
		}
	}
	t.Log("wins:", wins)
}

// killAtEachStep runs a command again and again, killed before or after ever later calls of git, until it survives.
func killAtEachStep(m *rig.Machine, prepare func(), args []string, check func(killed bool)) {
	m.T.Helper()
	// Calls that only read leave the same state behind as the call before them.
	rig.WriteFile(m.T, m.Root+"/killer/git", `#!/bin/sh
step() { echo >> ~/steps; [ "$(wc -l < ~/steps)" -eq "$KILL_AT" ] && kill -KILL $PPID && exit 1; }
case " $* " in *" push "*|*" worktree "*|*" update-ref "*|*" symbolic-ref "*|*" --reset "*|*" config branch"*|*" merge `+
		`"*|*" --batch "*) ;; *) exec /usr/bin/git "$@" ;; esac
step; /usr/bin/git "$@"; status=$?; step; exit $status
`)
	for step, killed := 1, true; killed; step++ {
		prepare()
		rig.WriteFile(m.T, m.Home+"/steps", "")
		result := m.With("PATH="+m.Root+"/killer:"+m.Env["PATH"], fmt.Sprint("KILL_AT=", step)).TryMuster(args...)
		killed = result.Status != 0
		if result.Status == 1 || !killed && step < 3 {
			m.T.Fatalf("%q at step %d: %+v", args, step, result)
		}
		check(killed)
	}
}

func TestAKillAtEachStepLeavesOneOwnerAndAllTheWork(t *testing.T) {
	t.Parallel()
	// begin returns a team, and a builder of Alice's with work of every kind.
	begin := func(t *testing.T) (alice, bob *rig.Machine, worktree, work string) {
		t.Helper()
		alice, bob, _ = rig.NewTeam(t)
		worktree = alice.SpawnClaude("a").WorktreePath
		alice.In(worktree).Shell(rig.EveryKindOfChange)
		return alice, bob, worktree, alice.CarriedState(worktree)
	}
	t.Run("handoff", func(t *testing.T) {
		alice, bob, worktree, work := begin(t)
		killAtEachStep(alice, func() { alice.Muster("start", "a") }, []string{"handoff", "a", "--to", "bob"}, func(bool) {
			owner := owners(alice, bob)
			expect.Equal(t, "owners", len(owner), 1)
			if owner[0] == "bob" {
				alice.Muster("takeback", "a")
			}
			rig.SameLines(t, "the work", alice.CarriedState(worktree), work)
		})
	})
	t.Run("pickup", func(t *testing.T) {
		alice, bob, _, work := begin(t)
		killAtEachStep(bob, func() { alice.Muster("handoff", "a", "--to", "bob") }, []string{"pickup", "a"}, func(killed bool) {
			expect.Equal(t, "owners", fmt.Sprint(owners(alice, bob)), "[bob]")
			if killed {
				bob.Muster("pickup", "a")
			}
			rig.SameLines(t, "the work", bob.CarriedState(bob.AwaitStatus("a", "idle").WorktreePath), work)
			expect.Equal(t, "builders and incoming", fmt.Sprint(len(bob.List().Builders), bob.Incoming()), "1")
			bob.Shell("muster cleanup a && muster trash purge -y && git branch -D muster/a")
			alice.Incoming()
		})
	})
	t.Run("takeback", func(t *testing.T) {
		alice, bob, worktree, _ := begin(t)
		round := 0
		killAtEachStep(alice, func() {
			round++
			alice.Muster("handoff", "a", "--to", "bob")
			bob.Muster("pickup", "a")
			bob.In(bob.Find("a").WorktreePath).Shell(fmt.Sprintf(
				"echo %d > contested; git add contested; git commit -qm His contested; git push -q", round,
			))
			rig.WriteFile(t, worktree+"/contested", fmt.Sprint("hers ", round))
		}, []string{"takeback", "a"}, func(killed bool) {
			if killed {
				alice.Muster("takeback", "a")
			}
			expect.Equal(t, "owners", fmt.Sprint(owners(alice, bob)), "[alice]")
			expect.Equal(t, "his work", rig.ReadFile(worktree+"/contested"), fmt.Sprintln(round))
			expect.Contains(t, alice.Shell("cat $MUSTER_HOME/trash/*/contested; cat $MUSTER_HOME/trash/*/to-folder/file"),
				fmt.Sprint("hers ", round), "inside")
		})
	})
}
