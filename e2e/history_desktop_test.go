package e2e

import (
	"fmt"
	"image"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/e2e/rig"
)

func TestTheHistoryWindowIsClickedThrough(t *testing.T) {
	m := newMachine(t)
	m.WithHeadlessClaude("until [ -e ~/go-on ]; do sleep 0.05; done; echo proposed > new")
	m.Muster("workspace", "add", ".")
	h := openHierarchy(m)
	below := h.window
	open := func() {
		h.Muster("open", "history")
		h.window = h.AwaitWindow("Muster: History")
		rig.Await(t, "it is drawn", func() bool {
			h.board = h.ScreenOf(h.window, 50, 40)
			return h.board.Within(image.Rect(900, 500, 1000, 600)).Has(chalk)
		})
	}
	awaitRuns := func(want string) {
		rig.Await(t, "the runs are "+want, func() bool {
			var words []string
			for _, run := range m.History() {
				words = append(words, run.Outcome+" "+run.Status)
			}
			return strings.Join(words, ", ") == want
		})
	}
	open()
	h.Keys(below, "ctrl+w")
	rig.Await(t, "the hierarchy has closed", func() bool { return len(h.Windows("Muster")) == 0 })
	h.X("windowactivate", "--sync", h.window)
	h.awaitColor("only the history is there", moss, false)
	rig.Await(t, "the form opens", func() bool { h.ClickFromCorner(h.window, 60, 25); return h.board.Has(moss) })
	h.ClickFromCorner(h.window, 60, 25) // beside the form, as a double click would
	h.Type("add a <file>")
	h.Keys(h.window, "ctrl+Return")
	awaitRuns(" running")

	// It goes on with no window, and the tray tells of its end.
	h.Muster("window", "close")
	rig.Await(t, "the window has closed", func() bool { return len(h.Windows("Muster: History")) == 0 })
	rig.WriteFile(t, m.Home+"/go-on", "")
	expect.Contains(t, fmt.Sprint(h.AwaitNotice(1, "Run succeeded: proposed")), "add a &lt;file&gt;", "1 file +1")
	h.AwaitMenu("Latest Runs", "add a <file> · proposed")
	expect.Equal(t, "the file is there unapproved", rig.Exists(m.Dir+"/new"), false)
	h.Press(h.Notices()[0], "Open")
	open()

	const showPatch, rerun = 467, 285
	title := "Muster: Diff of run " + m.History()[0].ID
	h.awaitColor("the run is listed", moss, true)
	h.ClickFromCorner(h.window, showPatch, 75)
	diff := h.AwaitWindow(title)
	rig.Await(t, "its button is drawn", func() bool { return h.ScreenOf(diff, 0, 0).Has(moss) })
	h.ClickFromCorner(diff, 80, 22)
	awaitRuns("applied succeeded, proposed succeeded")
	expect.Equal(t, "the file", rig.ReadFile(m.Dir+"/new"), "proposed\n")

	h.X("windowactivate", "--sync", h.window)
	h.Type("propose")
	h.ClickFromCorner(h.window, rerun, 75)
	awaitRuns("answered succeeded, applied succeeded, proposed succeeded")
	// Through the menu, for the notification may lie over the toolbar.
	h.ClickFromCorner(h.window, 1000, 100)
	h.Keys(h.window, "Return", "n", "Down", "Down", "Return")
	h.awaitColor("it asks first", berry, true)
	expect.Equal(t, "runs before the answer", len(m.History()), 3)
	h.Keys(h.window, "Tab", "Return")
	awaitRuns("")
}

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
