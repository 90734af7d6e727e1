package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

// Each benchmark measures its baseline in the same run, in turns with Muster, and reports medians.

// fleet spawns stand-ins for Claude over 22 workspaces, and waits until all are idle.
func fleet(b *testing.B, n int) *rig.Machine {
	b.Helper()
	return populate(rig.NewPlainMachine(b), n)
}

func populate(m *rig.Machine, n int) *rig.Machine {
	m.T.Helper()
	var workspaces []string
	for i := range 22 {
		workspaces = append(workspaces, m.Repository(fmt.Sprint("workspace", i)))
	}
	var spawning []func() rig.Result
	for i := range n {
		spawning = append(spawning, m.In(workspaces[i%22]).Begin("muster", "spawn", "--id", fmt.Sprint("b", i), "--agent", "claude",
			"--prompt", "hello"))
		// The first of each workspace come one by one, so that the workspaces have an order.
		if i < 22 || i%10 == 9 || i == n-1 {
			for _, wait := range spawning {
				if result := wait(); result.Status != 0 {
					m.T.Fatal(result.Stderr)
				}
			}
			spawning = nil
		}
		// Stopped as they go, so that 600 need neither 600 terminals nor one slow tmux.
		if n > 60 && i%60 == 59 {
			awaitAtRest(m)
			m.Restart()
		}
	}
	awaitAtRest(m)
	return m
}

func awaitAtRest(m *rig.Machine) {
	m.T.Helper()
	rig.Await(m.T, "no builder works", func() bool { return !strings.Contains(m.Muster("list", "--json"), `"working"`) })
}

// timed runs commands one after another, and returns the milliseconds that they took.
func timed(commands ...*exec.Cmd) float64 {
	start := time.Now()
	for _, command := range commands {
		_ = command.Run() // tmux has-session fails for a stopped builder
	}
	return milliseconds(time.Since(start))
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func report(b *testing.B, metrics map[string]float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	for unit, value := range metrics {
		b.ReportMetric(value, unit)
	}
}

func BenchmarkRecover(b *testing.B) {
	for _, n := range []int{60, 600} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			m := fleet(b, n)
			m.Restart()
			offered := m.Offer().Recoverable
			if len(offered) != n {
				b.Fatalf("%d are offered, want %d", len(offered), n)
			}
			var ours, start, baseline []float64
			for range 5 {
				var probes []*exec.Cmd
				for _, verdict := range offered {
					probes = append(probes, m.Command("tmux", "-S", m.Root+"/none.sock", "has-session", "-t", verdict.ID),
						m.Command("git", "-C", verdict.WorktreePath, "status", "--porcelain"))
				}
				baseline = append(baseline, timed(probes...))
				for range 9 {
					ours = append(ours, timed(m.Command(rig.Binary("muster"), "recover", "--json")))
					start = append(start, timed(m.Command(rig.Binary("muster"), "--version")))
				}
			}
			report(b, map[string]float64{
				"ms": median(ours), "ms-to-start": median(start), "ms-baseline": median(baseline),
				"times-faster": median(baseline) / median(ours),
			})
		})
	}
}

func BenchmarkRecoverCodev(b *testing.B) {
	install := func(inherited int, named bool) *rig.Machine {
		m := rig.NewPlainMachine(b)
		codev := m.InstallCodev()
		statements := "BEGIN;"
		for i := range 600 {
			worktree := fmt.Sprintf("%s/.builders/spir-%d", m.Dir, 1000+i)
			statements += codev.Describe(m.Dir, filepath.Base(worktree), "main")
			rig.WriteFile(b, worktree+"/.git", "gitdir: elsewhere\n")
			for n := range inherited {
				// Empty: Muster opens none of them, and 150,000 files would take minutes to write.
				rig.Must(b, os.Mkdir(fmt.Sprintf("%s/codev/projects/%d-merged-long-ago", worktree, n), 0o755))
			}
		}
		if !named {
			statements += "UPDATE builders SET name = 'no help';"
		}
		rig.WriteFile(b, m.Root+"/rows.sql", statements+"COMMIT;")
		codev.SQL(".read " + m.Root + "/rows.sql")
		if offered := len(m.Offer().Recoverable); offered != 600 {
			b.Fatalf("%d are offered, want 600", offered)
		}
		return m
	}
	// In the third, no row's name gives its project's folder, so the first run must list every worktree's projects.
	machines := []*rig.Machine{install(0, true), install(250, true), install(250, false)}
	times := make([][]float64, len(machines))
	for range 21 {
		for i, m := range machines {
			times[i] = append(times[i], timed(m.Command(rig.Binary("muster"), "recover", "--json")))
		}
	}
	none, inherited, listed := median(times[0]), median(times[1]), median(times[2])
	report(b, map[string]float64{
		"ms":                       inherited,
		"ms-baseline":              none,
		"times-as-long":            inherited / none,
		"times-as-long-if-unnamed": listed / none,
	})
}

func BenchmarkStartToNotification(b *testing.B) {
	m := fleet(b, 60)
	m.Restart()
	var ours, baseline []float64
	for range 9 {
		desktop := m.LogInFully()
		untilNotice := func(n int, title string, commands ...*exec.Cmd) float64 {
			start := time.Now()
			go timed(commands...)
			return milliseconds(desktop.AwaitNotice(n, title).At.Sub(start))
		}
		notifySend := rig.Need(b, "notify-send")
		untilNotice(1, "warm", desktop.Command(notifySend, "warm"))
		time.Sleep(time.Second) // lets the desktop finish starting, which is no part of either figure
		baseline = append(baseline,
			untilNotice(2, "baseline", desktop.Command(rig.Binary("muster"), "recover"), desktop.Command(notifySend, "baseline")))
		time.Sleep(time.Second)
		ours = append(ours, untilNotice(3, "60 builders stopped — Recover?", desktop.Command(rig.Binary("muster"), "--login")))
		m.Restart()
	}
	report(b, map[string]float64{"ms": median(ours), "ms-baseline": median(baseline), "times-as-long": median(ours) / median(baseline)})
}

func BenchmarkIdleTray(b *testing.B) {
	const settle, span = 8 * time.Second, 60 * time.Second
	// All three sources are on: 40 builders of Muster's own, 10 of Codev's and 10 started by hand.
	m := fleet(b, 40)
	codev := m.InstallCodev()
	for i := range 10 {
		codev.AddBuilder(m.Dir, fmt.Sprint("spir-", i), "main")
		codev.SQL(fmt.Sprintf(`INSERT INTO terminal_sessions VALUES ('t%d', '%s', 'builder', 'builder-spir-%[1]d', 0, %[3]d, %d, '', '')`,
			i, m.Dir, m.Start("sleep", "1000").PID, time.Now().UnixMilli()))
		m.ByHand("claude -- hello")
	}
	bare := buildBaseline(m, "./tray/testdata/baretray")
	// A copy, so that no other process shares its pages.
	m.Run("cp", rig.Binary("muster"), m.Root+"/tray")
	desktop := m.LogInFully()
	tray := desktop.Start(m.Root+"/tray", "--login")
	desktop.AwaitMenu("Running Builders (60)")
	// On a desktop of its own, in the same seconds.
	baseline := rig.NewPlainMachine(b).LogInFully().Start(bare)

	time.Sleep(settle)
	trayBefore, baseBefore := usageOf(b, tray.PID), usageOf(b, baseline.PID)
	time.Sleep(span)
	trayAfter, baseAfter := usageOf(b, tray.PID), usageOf(b, baseline.PID)
	report(b, map[string]float64{
		"%core": 100 * float64(trayAfter.cpu-trayBefore.cpu) / float64(span), "MB-PSS": trayAfter.megabytes,
		"%core-baseline": 100 * float64(baseAfter.cpu-baseBefore.cpu) / float64(span), "MB-PSS-baseline": baseAfter.megabytes,
		"MB-anonymous": megabytes(b, "Anonymous", tray.PID), "MB-anonymous-baseline": megabytes(b, "Anonymous", baseline.PID),
		"children": float64(trayAfter.children), "faults-in-ended-children": float64(trayAfter.childFaults - trayBefore.childFaults),
	})
}

func buildBaseline(m *rig.Machine, source string) string {
	m.T.Helper()
	program := filepath.Join(m.Root, filepath.Base(source))
	rig.Must(m.T, rig.Build(program, source, nil))
	return program
}
