package e2e

import (
	"fmt"
	"image"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/conflict"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/e2e/rig"
	"github.com/muster-app/muster/platform"
)

// fillRepository commits some files, a hundred to a folder.
func fillRepository(m *rig.Machine, files int) {
	for i := range files {
		rig.WriteFile(m.T, fmt.Sprintf("%s/src/%d/%d.txt", m.Dir, i/100, i), fmt.Sprintln("file", i))
	}
	m.Shell("git add . && git -c gc.auto=0 commit -qm Fill && git repack -adq")
}

// BenchmarkConflictCheck times the check after one of 60 builders has changed three files. The goal is at most three times `git status`.
func BenchmarkConflictCheck(b *testing.B) {
	m := rig.NewPlainMachine(b)
	fillRepository(m, 10_000)
	scratch := system.Real()
	scratch.Env = func() platform.Environment { return maps.Clone(m.Env) }
	ctx := git.Background(system.With(b.Context(), scratch))
	var all []conflict.Work
	for i := range 60 {
		top := fmt.Sprint(m.Root, "/b", i)
		m.Run("git", "worktree", "add", "-q", top)
		// Each shares one file with five others.
		rig.WriteFile(b, fmt.Sprintf("%s/src/0/%d.txt", top, i/6), fmt.Sprintln("of builder", i))
		pair, err := git.PairOf(ctx, builder.Builder{WorktreePath: top, Origin: builder.Origin{Ref: "refs/heads/main"}})
		rig.Must(b, err)
		all = append(all, conflict.Work{Ref: builder.Ref{ID: fmt.Sprint("b", i)}, Pair: pair})
	}
	turning := m.In(all[0].Pair.Top)
	// git reads every file that is as young as its index.
	time.Sleep(2 * time.Second)
	turning.Run("git", "status")
	finder := conflict.Finder{Repository: m.Dir}
	defer finder.Close()
	measure := func(firstFile, conflicts int) (ours, baseline float64) {
		var times, statuses []float64
		for turn := range 16 {
			for _, n := range []int{firstFile, 98, 99} {
				rig.WriteFile(b, fmt.Sprintf("%s/src/0/%d.txt", turning.Dir, n), fmt.Sprintln("turn", turn))
			}
			all[0].Stamp += "."
			start := time.Now()
			found, err := finder.Find(ctx, all)
			times = append(times, milliseconds(time.Since(start)))
			if err != nil || len(found[all[0].Ref].Conflicts) != conflicts {
				b.Fatalf("%v: %+v", err, found[all[0].Ref])
			}
			statuses = append(statuses, timed(turning.Command("git", "status", "--porcelain")))
		}
		return median(times), median(statuses)
	}
	shared, status := measure(0, 5)
	turning.Run("git", "checkout", "src/0/0.txt")
	alone, statusAlone := measure(97, 0)
	report(b, map[string]float64{
		"ms-git-status": status, "ms-five-pairs": shared, "ratio-five-pairs": shared / status, "ms-no-pair": alone,
		"ratio-no-pair": alone / statusAlone,
	})
}

// BenchmarkOpenDiff times the key that shows the Changes tab, until its lines are on the screen. The goal is a ratio of at most 1.5.
func BenchmarkOpenDiff(b *testing.B) {
	m := rig.NewMachine(b)
	worktree := m.SpawnWorkers("a")[0].WorktreePath
	h := openHierarchy(m)
	pane := h.board.Within(image.Rect(900, 0, 908, 9999))
	h.Type("a")
	measure := func(files int) float64 {
		for file := range files {
			var code strings.Builder
			for line := range 200 {
				fmt.Fprintf(&code, "\ttotal%d := rate(%d, \"file %d\") // rounded\n", line, line, file)
			}
			rig.WriteFile(b, fmt.Sprintf("%s/src/%03d.go", worktree, file), code.String())
		}
		var times []float64
		for range 15 {
			time.Sleep(700 * time.Millisecond)
			start := time.Now()
			h.X("key", "ctrl+g")
			times = append(times, milliseconds(awaitPixels(b, pane, addedLine).Sub(start)))
			h.X("key", "ctrl+t")
			rig.Await(b, "the diff has gone", func() bool { return !pane.Has(addedLine) })
		}
		return median(times)
	}
	small := measure(2)
	large := measure(100)
	report(b, map[string]float64{"ms-400": small, "ms-20000": large, "ratio": large / small})
}
