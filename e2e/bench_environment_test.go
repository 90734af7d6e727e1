package e2e

import (
	"fmt"
	"image"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

// The colours of the window's ground as Fyne clears to it, and of a file that git does not know.
const ground, gitNew = 0xEFEAE0, 0x276B3B

func openEnvironments(h hierarchy) hierarchy {
	h.Muster("open", "environments")
	h.window = h.AwaitWindow("Muster: Environments")
	// Until then, the pixels are those of the hierarchy below it.
	rig.Await(h.T, "it is drawn", func() bool {
		h.board = h.ScreenOf(h.window, 50, 0).Within(image.Rect(railWidth, 0, 9999, 9999))
		return h.board.Within(image.Rect(700, 500, 800, 600)).Has(chalk) && h.board.Within(image.Rect(20, 500, 340, 600)).Has(ground)
	})
	h.X("windowactivate", "--sync", h.window)
	return h
}

// BenchmarkExpandRoot measures the time from a key until a root's rows are on the screen, and until git's colours are.
func BenchmarkExpandRoot(b *testing.B) {
	metrics := map[string]float64{}
	for _, files := range []int{100, 100_000} {
		m := rig.NewPlainMachine(b)
		for i := range files {
			rig.WriteFile(b, fmt.Sprintf("%s/folder%d/%d/%d", m.Dir, i%20, i/2000, i), "")
		}
		m.Shell("git add -A; git -c gc.auto=0 commit -qm many; mkdir a-new-folder; touch a-new-folder/file; muster workspace add .")
		h := openEnvironments(openHierarchy(m))
		h.Keys(h.window, "Down", "Down", "Down", "Down")
		rows, first := h.board.Within(image.Rect(20, 450, 340, 451)), h.board.Within(image.Rect(20, 100, 380, 260))
		var painted, colored []float64
		for range 11 {
			time.Sleep(time.Second)
			start := time.Now()
			h.X("key", "Right")
			until := func(holds func() bool) float64 {
				for !holds() && time.Since(start) < time.Minute {
					time.Sleep(time.Millisecond)
				}
				return milliseconds(time.Since(start))
			}
			painted = append(painted, until(func() bool { return rows.Has(chalk) }))
			colored = append(colored, until(func() bool { return first.Has(gitNew) }))
			h.X("key", "Left")
			rig.Await(b, "it has closed", func() bool { return !rows.Has(chalk) })
		}
		metrics[fmt.Sprint("ms-rows-", files)], metrics[fmt.Sprint("ms-colours-", files)] = median(painted), median(colored)
		h.Close()
	}
	metrics["times-as-long"] = metrics["ms-rows-100000"] / metrics["ms-rows-100"]
	report(b, metrics)
}
