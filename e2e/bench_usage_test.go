package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/e2e/rig"
	"github.com/muster-app/muster/platform"
)

// usage is what a process and its living children have used.
type usage struct {
	cpu       time.Duration
	megabytes float64
	children  int
	// childFaults rises with every subprocess that ends, however short its life.
	childFaults int
}

func usageOf(b *testing.B, pid int) (used usage) {
	b.Helper()
	root, err := platform.Inspect(pid)
	rig.Must(b, err)
	table, err := platform.Processes()
	rig.Must(b, err)
	family := platform.Family(table, root.Process)
	for _, process := range family {
		used.cpu, used.megabytes = used.cpu+ownCPU(b, process.PID), used.megabytes+megabytes(b, "Pss", process.PID)
	}
	used.children, used.childFaults = len(family)-1, statField(b, pid, 11)
	return used
}

// ownCPU is what the threads of some processes have used.
func ownCPU(b *testing.B, pids ...int) (used time.Duration) {
	b.Helper()
	for _, pid := range pids {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		for _, thread := range threads {
			used += time.Duration(number(b, rig.ReadFile(thread)))
		}
	}
	return used
}

// endedChildrensCPU is what their children that have ended used. The kernel gives it in steps of 10 ms.
func endedChildrensCPU(b *testing.B, pids ...int) (used time.Duration) {
	b.Helper()
	for _, pid := range pids {
		used += time.Duration(statField(b, pid, 16)+statField(b, pid, 17)) * 10 * time.Millisecond
	}
	return used
}

// statField counts as proc(5) does.
func statField(b *testing.B, pid, field int) int {
	b.Helper()
	stat := rig.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return number(b, strings.Fields(stat[strings.LastIndex(stat, ")")+1:])[field-3])
}

// megabytes adds up one kind of memory, such as "Pss".
func megabytes(b *testing.B, kind string, pids ...int) (sum float64) {
	b.Helper()
	for _, pid := range pids {
		_, kibibytes, _ := strings.Cut(rig.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)), "\n"+kind+":")
		sum += float64(number(b, kibibytes)) * 1024 / 1e6
	}
	return sum
}

// number reads the number that a text begins with.
func number(b *testing.B, text string) (n int) {
	b.Helper()
	_, err := fmt.Sscan(text, &n)
	rig.Must(b, err)
	return n
}
