package e2e

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// The colours of the window's ground as Fyne clears to it, of the slug "optics", of the active project,
// and of a file that git does not know.
const ground, opticsColor, activeYellow, gitNew = 0xEFEAE0, 0xD19A66, 0xFFF676, 0x2F7A45

func openEnvironments(h hierarchy) hierarchy {
	h.Muster("open", "environments")
	h.window = h.AwaitWindow("Muster: Environments")
	// Until then, the pixels are those of the hierarchy below it.
	rig.Await(h.T, "it is drawn", func() bool {
		h.board = h.ScreenOf(h.window, 50, 0)
		return h.board.Within(image.Rect(900, 500, 1000, 600)).Has(chalk) && h.board.Within(image.Rect(20, 500, 400, 600)).Has(ground)
	})
	h.X("windowactivate", "--sync", h.window)
	return h
}

func TestTheEnvironmentWindowIsClickedThrough(t *testing.T) {
	m := newMachine(t)
	study := m.Home + "/study"
	rig.WriteFile(t, m.Bin+"/editor-of-mine", "#!/bin/sh\necho \"$1\" >> ~/edited")
	m.Configure("editor = 'editor-of-mine'")
	m.Muster("env", "create", study, "--project")
	m.In(study).SpawnWorkers("a")
	main := openHierarchy(m)
	h := openEnvironments(main)
	const plus = 678
	h.ClickFromCorner(h.window, plus, 62)
	h.awaitColor("the form is open", ground, false)
	h.Type("Optics")
	h.Keys(h.window, "Return")
	h.awaitColor("the environment is listed", opticsColor, true)

	// A builder that is selected in another window makes its project the active one.
	main.Keys(main.window, "Down", "Down", "Down")
	h.Keys(h.window, "Shift_L")
	h.awaitColor("the project is active", activeYellow, true)
	// pick filters down to a row at some height, and chooses from its menu.
	pick := func(filter string, y int, keys ...string) {
		h.Type(filter)
		h.Click(h.window, 200, y, rig.RightClick)
		h.Keys(h.window, append(keys, "Return")...)
	}
	const environmentRow, projectRow, fileRow = 90, 150, 175
	pick("study", projectRow, "b")
	h.awaitColor("the dialog is open", ground, false)
	h.Keys(h.window, "Tab", "Tab", "Return")
	rig.Await(t, "it is bound", func() bool { return m.Environments() == "{optics workspace #d19a66 1}" })
	pick("", projectRow, "n")
	h.Type("README.md")
	h.Keys(h.window, "Return")
	h.awaitColor("a name that is taken is refused", berry, true)
	expect.Equal(t, "the file", rig.ReadFile(study+"/README.md"), "# study\n")
	h.Keys(h.window, "Escape", "Escape")

	rig.WriteFile(t, study+"/zebra.md", "# Stripes")
	h.Type("zebra.md")
	h.awaitColor("a new file shows by itself, in git's colour", gitNew, true)
	rig.Await(t, "it is in the editor", func() bool {
		// A busy machine can draw two clicks too far apart to be a double one.
		h.Click(h.window, 200, fileRow, rig.DoubleClick)
		return strings.HasPrefix(rig.ReadFile(m.Home+"/edited"), study+"/zebra.md\n")
	})
	pick("", fileRow, "r")
	h.awaitColor("it asks for a name", ground, false)
	h.Keys(h.window, "BackSpace", "BackSpace", "t", "x", "t", "Return")
	h.awaitColor("the question has closed", ground, true)
	// The old name must go first, or a frame that still shows it would pass for the new one.
	h.awaitColor("the old name has gone", gitNew, false)
	h.Keys(h.window, "BackSpace", "BackSpace")
	h.awaitColor("the new name shows", gitNew, true)
	besideName := h.board.Within(image.Rect(250, fileRow-50, 300, fileRow-49))
	rig.Await(t, "the selection has followed it", func() bool { return !besideName.Has(chalk) })
	h.Keys(h.window, "Return", "d", "Return", "Tab", "Return")
	rig.Await(t, "it is in the trash", func() bool { return rig.ReadFile(m.Home+"/.local/share/Trash/files/zebra.txt") == "# Stripes" })

	h.Keys(h.window, "Escape")
	pick("optics", environmentRow, "r", "r")
	rig.Await(t, "it is only resolved", func() bool { return m.Environments() == "{optics resolved #d19a66 1}" })
	rig.Await(t, "it is added again", func() bool {
		pick("", environmentRow, "a")
		added := m.Environments() == "{optics workspace #d19a66 1}"
		if !added {
			h.Keys(h.window, "Escape") // the menu was opened before the window had heard, and has no such entry
		}
		return added
	})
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
		rows, first := h.board.Within(image.Rect(20, 450, 400, 451)), h.board.Within(image.Rect(20, 100, 420, 260))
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
