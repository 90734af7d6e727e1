package e2e

import (
	"testing"
	"time"

	"github.com/muster-app/muster/app/feature/handoff"
	"github.com/muster-app/muster/e2e/rig"
)

// BenchmarkEmptyCheck measures a check of a remote that has nothing new, as the tray makes it.
func BenchmarkEmptyCheck(b *testing.B) {
	for _, way := range []string{"path", "ssh"} {
		b.Run(way, func(b *testing.B) {
			_, m, remote := rig.Team(b, rig.NewPlainMachine)
			if way == "ssh" {
				m.ReachOverSSH(remote)
			}
			m.Serve()
			client := m.Door()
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
