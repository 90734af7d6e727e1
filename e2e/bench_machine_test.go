package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// BenchmarkMachines has 20 machines of 60 running builders, each behind its own sshd on loopback.
func BenchmarkMachines(b *testing.B) {
	const machines, builders = 20, 60
	laptop := rig.NewPlainMachine(b)
	var others []*rig.Far
	for i := range machines {
		far := laptop.Reach(fmt.Sprint("box", i), rig.NewPlainMachine(b))
		far.Shell(fmt.Sprintf("ln -sf %s %s/muster; seq 0 %d | xargs -P 3 -I N muster spawn --id bN --agent claude --prompt hello",
			rig.Headless(b), far.Bin, builders-1))
		awaitAtRest(far.Machine)
		others = append(others, far)
	}
	for _, far := range others {
		laptop.Muster("machine", "add", far.Name, far.Name)
	}
	// start returns once the laptop's stream has shown every machine lit.
	start := func() (*rig.Background, *rig.Stream, float64) {
		began := time.Now()
		server := laptop.Start(rig.Binary("muster"), "serve")
		stream, lit := laptop.EagerStream(), 0
		var peers []rig.Peer
		last := stream.Await("every machine is lit", func(event rig.Event) bool {
			if listed := slices.Concat(event.Snapshot.Machines, event.Machine.Machines); len(listed) > 0 {
				peers = listed
			}
			lit = len(slices.DeleteFunc(slices.Clone(peers), func(peer rig.Peer) bool { return peer.Dark }))
			return lit == machines && !event.More
		})
		return server, stream, milliseconds(last.At.Sub(began))
	}
	stop := func(server *rig.Background) {
		laptop.Signal("TERM", server.PID)
		rig.Await(b, "it has ended", server.Ended)
		time.Sleep(time.Second) // lets the far sides end too
	}
	var ours, baseline []float64
	for range 5 {
		began := time.Now()
		var all sync.WaitGroup
		for _, far := range others {
			command := laptop.Command("ssh", far.Name, "muster", "list")
			all.Go(func() { _ = command.Run() })
		}
		all.Wait()
		baseline = append(baseline, milliseconds(time.Since(began)))
		time.Sleep(time.Second)
		server, _, took := start()
		ours = append(ours, took)
		stop(server)
	}

	server, stream, _ := start()
	expect.Equal(b, "the builders", len(laptop.List().Builders), machines*builders)
	far, pane := others[0], others[0].Pane("b0")
	var change []float64
	for range 10 {
		for _, step := range [][2]string{{"work", "working"}, {"done", "idle"}} {
			time.Sleep(400 * time.Millisecond)
			began := time.Now()
			far.Tmux("send-keys", "-t", pane, step[0], "Enter")
			change = append(change, milliseconds(stream.AwaitStatus("b0", step[1]).At.Sub(began)))
		}
	}
	idle := bytesWhileIdle(b, laptop, others)
	used := usageOf(b, server.PID)
	stop(server)
	for _, far := range others {
		laptop.Start("ssh", "-o", "ServerAliveInterval=15", far.Name, "sleep", "1000")
	}
	report(b, map[string]float64{
		"ms-first-snapshot": median(ours), "ms-baseline": median(baseline), "times-as-long": median(ours) / median(baseline),
		"ms-change": median(change), "ms-slowest-change": slices.Max(change), "MB-with-its-ssh": used.megabytes,
		"idle-bytes-each": idle, "idle-bytes-each-of-bare-ssh": bytesWhileIdle(b, laptop, others),
	})
}

// bytesWhileIdle returns what a minute puts on one machine's connection, both ways.
func bytesWhileIdle(b *testing.B, laptop *rig.Machine, others []*rig.Far) float64 {
	b.Helper()
	count := func() (sum int) {
		for _, far := range others {
			counters := laptop.Run("ss", "-Htin", "state", "established", "dst", far.Address())
			found := regexp.MustCompile(`bytes_(sent|received):(\d+)`).FindAllStringSubmatch(counters, -1)
			if len(found) != 2 {
				b.Fatalf("%s has not one connection: %s", far.Name, strings.TrimSpace(counters))
			}
			sum += number(b, found[0][2]) + number(b, found[1][2])
		}
		return sum
	}
	time.Sleep(8 * time.Second)
	before := count()
	time.Sleep(time.Minute)
	return float64(count()-before) / float64(len(others))
}
