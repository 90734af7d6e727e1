package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
)

// rewindDrill is one builder whose checkpoints and rewinds are cut off, with the worktree that each checkpoint must give.
type rewindDrill struct {
	*drill
	builder  rig.Builder
	pictures map[int]string
}

func TestDrillOfCheckpointsAndRewinds(t *testing.T) {
	d := rewindDrill{drill: &drill{Machine: newMachine(t), random: rand.New(rand.NewPCG(*drillSeed, 9))}, pictures: map[int]string{}}
	d.smallDisk = d.PutStateOnASmallDisk()
	d.builder = d.SpawnClaude("a")
	d.In(d.builder.WorktreePath).Shell("echo mine > key.ignored")
	d.pictures[0] = d.CarriedState(d.builder.WorktreePath)
	cutOff := 0
	for round := range *drillRounds / 3 {
		full := d.smallDisk && round%5 >= 3
		d.UnkeptTurn(d.builder, "go on", "Done.", fmt.Sprintf(`mkdir -p d%d; for n in $(seq 30); do echo %d.$n > d%[1]d/$n; done
			git add d%[1]d/1*; git commit -qm %[2]d; git add d%[1]d/2*; rm d%[1]d/3`, round%3, round))
		present := d.CarriedState(d.builder.WorktreePath)
		argv := d.KeepTurnCommand(d.builder)
		if round%2 == 1 {
			argv = []string{rig.Binary("muster"), "rewind", "a", "--quiet", fmt.Sprint(d.anyCheckpoint())}
		}
		if !d.cutOff(argv, full) {
			cutOff++
		}
		// Whatever has become of the worktree, the work of the turn is there still, or in the newest checkpoints.
		d.learn(present)
		d.rewindTo(d.anyCheckpoint())
	}
	for n := range d.pictures {
		d.rewindTo(n)
	}
	if key := rig.ReadFile(d.builder.WorktreePath + "/key.ignored"); key != "mine\n" || cutOff == 0 {
		t.Fatalf("the ignored file has %q, and %d commands were cut off", key, cutOff)
	}
	d.Shell("git fsck --no-dangling")
	t.Logf("%d commands were cut off", cutOff)
}

func (d rewindDrill) anyCheckpoint() int {
	numbers := slices.Sorted(maps.Keys(d.pictures))
	return numbers[d.random.IntN(len(numbers))]
}

// cutOff runs a command on a full disk, or kills Muster at a random moment of it. It reports whether that succeeded all the same.
func (d rewindDrill) cutOff(argv []string, full bool) bool {
	if full {
		defer d.spoilDisk("full disk")()
	}
	wait := d.Begin(argv...)
	if !full {
		time.Sleep(time.Duration(d.random.ExpFloat64() * float64(50*time.Millisecond))) // the random moment
		d.kill("muster", rig.Builder{})
	}
	result := wait()
	if strings.Contains(result.Stderr, "goroutine ") {
		d.T.Fatalf("%v crashed: %s", argv, result.Stderr)
	}
	rig.Await(d.T, "git has ended", func() bool { return !d.Runs(func(argv []string) bool { return filepath.Base(argv[0]) == "git" }) })
	return result.Status == 0
}

// learn finds the checkpoint that has the worktree as it was before the fault.
func (d rewindDrill) learn(before string) {
	if d.CarriedState(d.builder.WorktreePath) == before {
		d.Run(d.KeepTurnCommand(d.builder)...)
		result := rig.Decode[map[string]any](d.Machine, d.Muster("rewind", "a", "0", "--quiet", "--json"))
		d.pictures[int(result["undo"].(float64))] = before
		return
	}
	for _, one := range slices.Backward(d.Checkpoints("a")) {
		if one.Cause == "before-rewind" {
			d.pictures[one.N] = before
			d.rewindTo(one.N)
			return
		}
	}
	d.T.Fatal("the worktree has changed, and no checkpoint has it as it was")
}

func (d rewindDrill) rewindTo(n int) {
	d.Muster("rewind", "a", fmt.Sprint(n), "--quiet")
	if got := d.CarriedState(d.builder.WorktreePath); got != d.pictures[n] {
		d.T.Fatalf("checkpoint %d gives\n%s\nin place of\n%s", n, got, d.pictures[n])
	}
}
