package platform

import (
	"os"
	"slices"

	"github.com/shirou/gopsutil/v3/process"
)

// What follows reads another program's process. Each gives nothing for one that has ended or is another user's.

func (p Process) handle() *process.Process { return &process.Process{Pid: int32(p.PID)} }

// Mine reports whether the process is this user's.
func (p Process) Mine() bool {
	uids, err := p.handle().Uids()
	return err == nil && len(uids) > 0 && int(uids[0]) == os.Getuid()
}

// Argv returns the process's command line. It may hold secrets: never log it.
func (p Process) Argv() []string {
	argv, _ := p.handle().CmdlineSlice()
	// A program that renames itself pads its arguments' room with empty ones.
	for len(argv) > 0 && argv[len(argv)-1] == "" {
		argv = argv[:len(argv)-1]
	}
	return argv
}

// Environment returns the environment that the process was started with.
func (p Process) Environment() Environment {
	entries, _ := p.handle().Environ()
	return ParseEnvironment(entries)
}

// OpenFiles returns the paths that the process has open.
func (p Process) OpenFiles() (paths []string) {
	files, _ := p.handle().OpenFiles()
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return slices.Compact(paths)
}
