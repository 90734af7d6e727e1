package platform

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// fewestPIDs is the kernel's smallest default number of pids. With fewer forks than that, they cannot have gone all the way round.
const fewestPIDs = 32768 - 300

// underWay is how many processes may have had their pid at one look, and not been there yet.
const underWay = 64

// Births finds new processes with no reading of the others, since Linux gives out pids in order. Its zero value is ready.
type Births struct {
	// last is the newest pid at the latest call, and forks the kernel's count of them.
	last, forks int
}

// Next returns the processes that have begun since the last call, and some from just before. known is false if it cannot tell.
func (b *Births) Next() (born []ProcessInfo, known bool) {
	was := *b
	*b = Births{last: numberAfter("/proc/sys/kernel/ns_last_pid", ""), forks: numberAfter("/proc/stat", "\nprocesses ")}
	forks := b.forks - was.forks
	if was.last == 0 || was.forks == 0 || b.last < was.last || forks < 0 || forks >= fewestPIDs {
		return nil, false
	}
	for pid := max(1, was.last-underWay); pid <= b.last; pid++ {
		// With no signal this only asks, and fails for a thread, for another user's process, and for one that is gone.
		if unix.Tgkill(pid, pid, 0) != nil {
			continue
		}
		if info, err := Inspect(pid); err == nil {
			born = append(born, info)
		}
	}
	return born, true
}

// numberAfter returns 0 if a file has no number after a label.
func numberAfter(path, label string) int {
	content, _ := os.ReadFile(path)
	_, rest, _ := bytes.Cut(content, []byte(label))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	number, _ := strconv.Atoi(string(line))
	return number
}
