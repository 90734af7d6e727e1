package platform

import (
	"os"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes this process, and the program that replaces it, the parent of whatever its descendants leave behind.
func AdoptOrphans() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, they are still found by their environment
}

// ReplacedProgram returns a path that runs a process's own program, if that is no longer the file at installed. Otherwise it returns "".
func ReplacedProgram(pid int, installed string) string {
	own := procPath(pid, "exe")
	running, err := os.Stat(own)
	present, _ := os.Stat(installed)
	if err != nil || os.SameFile(running, present) {
		return ""
	}
	return own
}
