package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/e2e/rig"
)

func TestAHandoffIsClickedThroughOnBothDesktops(t *testing.T) {
	alice, bob, _ := rig.NewTeam(t)
	rig.WriteFile(t, alice.Dir+"/.muster.toml", `team = ["@Carol", "bob"]`)
	alice.SpawnClaude("fix", "--issue", "42")
	alice.SpawnClaude("other")
	hers := openHierarchy(alice)
	hers.Choose("fix", "Hand off to…")
	hers.awaitDialog()
	hers.Keys(hers.window, "Down", "Tab", "Tab")
	hers.Type("mind the <gap>")
	hers.Keys(hers.window, "ctrl+Return")
	expect.Equal(t, "the owner", alice.AwaitStatus("fix", "stopped").HandedOffTo, "bob")
	alice.Muster("handoff", "other", "--to", "bob")

	// Both came while his machine was off.
	bob.Configure(fmt.Sprintf("user = 'bob'\nterminal = [%q, '-e']", rig.Need(t, "xterm")))
	his := bob.LogInFully()
	his.StartTray()
	rig.Await(t, "both are told", func() bool { return len(his.Notices()) == 2 })
	expect.Contains(t, fmt.Sprint(his.Notices()), `@alice handed off fix to you. Note: "mind the &lt;gap&gt;" [Pick Up Open Issue Dismiss]`,
		"@alice handed off other to you.  [Pick Up Dismiss]")

	// A power cut between a notification and its record would rightly tell it again.
	rig.Await(t, "both are recorded as told", func() bool {
		return len(strings.Fields(rig.ReadFile(bob.MusterHome+"/marks/told-handoffs"))) == 2
	})
	bob.Restart()
	window := openHierarchy(bob)
	window.AwaitMenu("Incoming (2)", "#fix from @alice: mind the <gap>")
	window.Muster("open", "incoming")
	list := window.AwaitWindow(`Muster: Incoming \(2\)`)
	window.ClickFromCorner(list, 60, 102)
	window.Keys(list, "Return")
	window.AwaitMenu("Incoming (1)")
	rig.Await(t, "its terminal is open", func() bool {
		return bob.Try("tmux", "-S", bob.MusterHome+"/run/tmux.sock", "list-clients").Stdout != ""
	})
	window.Choose("Incoming", "#", "Pick Up")
	window.AwaitMenu("!Incoming", "fix ·", "other ·")
	expect.Equal(t, "notifications after the restart", len(window.Notices()), 0)

	alice.Incoming()
	rig.Await(t, "she is told", func() bool { return strings.Contains(fmt.Sprint(hers.Notices()), "@bob picked up fix.") })
	hers.choose("fix", "t")
	rig.Await(t, "it is hers again", func() bool { return alice.Find("fix").HandedOffTo == "" })
	window.X("windowactivate", "--sync", list)
	window.ClickFromCorner(list, 60, 30)
	window.AwaitNotice(1, "@alice took fix back.")
	expect.Equal(t, "his builder's owner", bob.AwaitStatus("fix", "stopped").HandedOffTo, "alice")
}

// BenchmarkEmptyCheck measures a check of a remote that has nothing new, as the tray makes it.
func BenchmarkEmptyCheck(b *testing.B) {
	for _, way := range []string{"path", "ssh"} {
		b.Run(way, func(b *testing.B) {
			_, m, remote := rig.Team(b, rig.NewPlainMachine)
			if way == "ssh" {
				m.ReachOverSSH(remote)
			}
			m.Serve()
			client := wire.NewClient(m.MusterHome + "/run/api.sock")
			var ours, baseline []float64
			for range 31 {
				baseline = append(baseline, timed(m.Command("git", "ls-remote", "origin")))
				start := time.Now()
				inbox, err := handoff.Check.Do(b.Context(), client, handoff.Scope{})
				ours = append(ours, milliseconds(time.Since(start)))
				if err != nil || len(inbox.Faults) > 0 {
					b.Fatal(err, inbox.Faults)
				}
			}
			report(b,
				map[string]float64{"ms": median(ours), "ms-baseline": median(baseline), "times-as-long": median(ours) / median(baseline)})
		})
	}
}
