package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/e2e/rig"
)

// aftermath is how long a change is given for all that follows from it.
const aftermath = 1500 * time.Millisecond

// BenchmarkFleet has Recover All through the tray, then what changes among the running builders cost the tray and `muster serve`,
// and a recovery that leaves them asleep.
func BenchmarkFleet(b *testing.B) {
	for _, n := range []int{60, 600} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			m := fleet(b, n)
			m.Restart()
			desktop := m.LogInFully()
			tray := desktop.StartTray()
			figures := recoverAll(b, m, n)
			stream := m.Stream("")
			awaitQuiet(b, tray.PID)
			figures["tray-ms-turn-begins"], figures["tray-ms-turn-ends"] = turnCosts(b, m, stream, tray.PID)
			figures["tray-ms-tenth"] = tenthCost(b, m, n, tray.PID)

			m.Muster("quit")
			server := m.Serve()
			stream = m.Stream("")
			awaitQuiet(b, server.PID)
			figures["serve-ms-turn-begins"], figures["serve-ms-turn-ends"] = turnCosts(b, m, stream, server.PID)

			m.Restart()
			figures["ms-asleep"] = timed(m.Command("muster", "recover", "--apply", "--asleep"))
			for _, one := range m.List().Builders {
				if !one.Asleep {
					b.Fatalf("%s is not asleep", one.ID)
				}
			}
			report(b, figures)
		})
	}
}

// recoverAll has the agents take a second to start. Their own time is that of one alone, and then three at once.
func recoverAll(b *testing.B, m *rig.Machine, n int) map[string]float64 {
	b.Helper()
	m.OnStart("", "sleep 1")
	defer m.OnStart("", ":")
	var alone []float64
	for range 5 {
		alone = append(alone, timed(m.Command("claude")))
	}
	own := median(alone) / 1000 * (1 + math.Ceil(float64(n-1)/3))
	var request recovery.Request
	for _, offered := range m.Offer().Recoverable {
		request.Builders = append(request.Builders, builder.Ref{Workspace: offered.Workspace, ID: offered.ID})
	}
	start := time.Now()
	results, err := recovery.Recover.Do(b.Context(), m.Door(), request)
	took := time.Since(start).Seconds()
	if err != nil || len(results.Results) != n || len(results.Failures()) > 0 {
		b.Fatalf("of %d, these did not come back: %v (%v)", len(results.Results), results.Failures(), err)
	}
	return map[string]float64{"s-recover-all": took, "s-agents-own": own, "times-agents-own": took / own}
}

// awaitQuiet waits out what a server does at its start.
func awaitQuiet(b *testing.B, pid int) {
	b.Helper()
	rig.AwaitLong(b, "it is quiet", func() bool {
		return costOf(b, pid, func() { time.Sleep(5 * time.Second) }) < 2
	})
}

// costOf returns the milliseconds of CPU that a process uses during some work and its aftermath.
func costOf(b *testing.B, pid int, work func()) float64 {
	b.Helper()
	before := ownCPU(b, pid)
	work()
	time.Sleep(aftermath)
	return milliseconds(ownCPU(b, pid) - before)
}

// turnCosts returns the means of 10. As with Claude, the builder's own hook keeps each turn.
func turnCosts(b *testing.B, m *rig.Machine, stream *rig.Stream, pid int) (begins, ends float64) {
	b.Helper()
	const turns = 10
	pane := m.Pane("b0")
	keep := m.KeepTurnCommand(m.Find("b0"))
	for range turns {
		begins += costOf(b, pid, func() {
			m.Tmux("send-keys", "-t", pane, "work", "Enter")
			stream.AwaitStatus("b0", "working")
		})
		ends += costOf(b, pid, func() {
			m.Tmux("send-keys", "-t", pane, "over", "Enter")
			stream.AwaitStatus("b0", "idle")
			m.Run(keep...)
		})
	}
	return begins / turns, ends / turns
}

// tenthCost has a tenth of the builders begin a turn, evenly over 20 s.
func tenthCost(b *testing.B, m *rig.Machine, n, pid int) float64 {
	b.Helper()
	tell := func(line string, gap time.Duration) {
		for i := 1; i <= n/10; i++ {
			m.Tmux("send-keys", "-t", fmt.Sprintf("=b%d:", i), line, "Enter")
			time.Sleep(gap)
		}
	}
	cost := costOf(b, pid, func() { tell("work", 20*time.Second/time.Duration(n/10)) })
	if working := strings.Count(m.Muster("list", "--json"), `"working"`); working != n/10 {
		b.Fatalf("%d work, want %d", working, n/10)
	}
	tell("over", 0)
	awaitAtRest(m)
	return cost
}

// BenchmarkStreamClients has what 49 more clients add to the memory of `muster serve`, and to the cost of a change.
func BenchmarkStreamClients(b *testing.B) {
	m := fleet(b, 60)
	server := m.Serve()
	stream := m.Stream("")
	figures := map[string]float64{}
	for _, clients := range []int{1, 50} {
		for range clients - 1 {
			m.Stream("").AwaitStatus("b0", "idle")
		}
		awaitQuiet(b, server.PID)
		figures[fmt.Sprint("ms-turn-begins-", clients)], _ = turnCosts(b, m, stream, server.PID)
		figures[fmt.Sprint("MB-anonymous-", clients)] = megabytes(b, "Anonymous", server.PID)
	}
	report(b, figures)
}

// BenchmarkByHand has what a status change of an agent that was started by hand costs `muster serve`, beside 60 builders.
// It measures again with 2,000 unrelated processes, and as many old transcripts in that agent's folder.
func BenchmarkByHand(b *testing.B) {
	m := fleet(b, 60)
	server := m.Serve()
	stream := m.Stream("")
	term := m.ByHand("claude")
	term.Say("hello")
	adopted := m.AwaitAdopted(1)[0]
	transcript := m.Shell("ls ~/.claude/projects/*/" + adopted.ConversationID + ".jsonl")
	rig.WriteFile(b, transcript, `{"type":"user","message":{"role":"user","content":"hello"}}`+"\n")
	measure := func(changes int) (cost float64) {
		awaitQuiet(b, server.PID)
		for i := range changes {
			cost += costOf(b, server.PID, func() {
				term.Say([]string{"work", "over"}[i%2])
				stream.AwaitStatus(adopted.ID, []string{"working", "idle"}[i%2])
			})
		}
		return cost / float64(changes)
	}
	clean := measure(10)

	lastYear := time.Now().AddDate(-1, 0, 0)
	for i := range 2000 {
		old := filepath.Join(filepath.Dir(transcript), fmt.Sprintf("%08d-0000-4000-8000-000000000000.jsonl", i))
		rig.WriteFile(b, old, rig.ReadFile(transcript))
		rig.Must(b, os.Chtimes(old, lastYear, lastYear))
	}
	m.ByHand("for i in $(seq 2000); do sleep 1000 & done; touch ~/crowded")
	rig.Await(b, "the processes are there", func() bool { return m.Try("test", "-e", m.Home+"/crowded").Status == 0 })
	// Each new process is looked at once, with the first change after its start.
	first := 2 * measure(2)
	crowded := measure(10)
	report(b, map[string]float64{"ms": clean, "ms-first-two": first, "ms-crowded": crowded, "times-as-much": crowded / clean})
}
