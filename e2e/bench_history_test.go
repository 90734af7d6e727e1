package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/e2e/rig"
)

// BenchmarkListRuns lists 5,000 runs over 100 workspaces, with a patch of 256 KiB stored for each and with none.
func BenchmarkListRuns(b *testing.B) {
	patch := strings.Repeat("+a line of the patch, with its end\n", 256<<10/35)
	filled := func(stored bool) *rig.Machine {
		m := rig.NewPlainMachine(b)
		for i := range 5000 {
			workspace := fmt.Sprint("/projects/", i%100)
			dir := fmt.Sprintf("%s/history/%s/run%d/", m.MusterHome, config.ShortHash(workspace), i)
			rig.WriteFile(
				b, dir+"run.json",
				fmt.Sprintf(`{"version":1,"id":"run%d","workspace":%q,"goal":"fix it","status":"succeeded","patchStored":%t}`,
					i, workspace, stored),
			)
			if stored {
				rig.WriteFile(b, dir+"patch", patch)
			}
		}
		expect.Equal(b, "runs", strings.Count(m.Muster("history", "--all", "--json"), `"fix it"`), 5000)
		return m
	}
	with, without := filled(true), filled(false)
	var ours, baseline []float64
	for range 11 {
		ours = append(ours, timed(with.Command(rig.Binary("muster"), "history", "--all", "--json")))
		baseline = append(baseline, timed(without.Command(rig.Binary("muster"), "history", "--all", "--json")))
	}
	report(b, map[string]float64{"ms": median(ours), "ms-baseline": median(baseline), "times-as-long": median(ours) / median(baseline)})
}

// BenchmarkLongStream measures the peak memory of the process that reads 100 MB from an agent.
func BenchmarkLongStream(b *testing.B) {
	for _, lineBytes := range []int{1000, 10_000_000} {
		b.Run(fmt.Sprint("lines of ", lineBytes), func(b *testing.B) {
			m := rig.NewPlainMachine(b).WithBrass()
			line := `{"protocol":"brass-agent","version":1,"type":"event","event":{"type":"agent.observation.recorded","observation":` +
				rig.BrassObservation("agent.done", "summary", strings.Repeat("x", lineBytes)) + "}}\n"
			stream, err := os.Create(m.Home + "/stream")
			for range 100_000_000 / lineBytes {
				rig.Must(b, err)
				_, err = io.WriteString(stream, line)
			}
			rig.Must(b, stream.Close())
			// The ending is far longer than a pipe holds, so all before it has been read once it is written.
			rig.WriteFile(b, m.Home+"/ending", strings.Repeat("\n", 1<<20)+rig.BrassProposal(rig.TrickyPatch))
			m.Replay("", "cat ~/stream ~/ending; grep VmHWM /proc/$PPID/status > ~/peak")
			expect.Equal(b, "the outcome", m.RunJSON("run", "--agent", "brass", "talk").Outcome, "proposed")
			report(b, map[string]float64{
				"MB-peak-RSS": float64(number(b, strings.TrimPrefix(rig.ReadFile(m.Home+"/peak"), "VmHWM:"))) * 1024 / 1e6,
			})
		})
	}
}
