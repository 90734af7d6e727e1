package e2e

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkFleet has the server's CPU for one status change among running builders, and the time of a recovery with them left asleep.
// The goals are under 5 ms, at 600 at most 1.5 times that at 60, and 2 s for 60 builders.
func BenchmarkFleet(b *testing.B) {
	for _, n := range []int{60, 600} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			m := fleet(b, n)
			m.Restart()
			asleep := timed(m.Command("muster", "recover", "--apply", "--asleep"))
			ids := []string{"start"}
			for _, one := range m.List().Builders {
				if !one.Asleep {
					b.Fatalf("%s is not asleep", one.ID)
				}
				ids = append(ids, one.ID)
			}
			m.Muster(ids...)
			pane := m.Pane("b0")
			server := m.Serve()
			stream := m.Stream("")
			stream.AwaitStatus("b0", "idle")
			time.Sleep(15 * time.Second) // for what a server does at its start
			const changes = 20
			before := ownCPU(b, server.PID)
			for turn := range changes {
				m.Tmux("send-keys", "-t", pane, []string{"work", "over"}[turn%2], "Enter")
				stream.AwaitStatus("b0", []string{"working", "idle"}[turn%2])
				time.Sleep(1500 * time.Millisecond) // for all that follows from it
			}
			report(b, map[string]float64{"ms-each-change": milliseconds(ownCPU(b, server.PID)-before) / changes, "ms-asleep": asleep})
		})
	}
}
