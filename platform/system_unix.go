//go:build unix

package platform

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// HostsBuilders is true where tmux runs.
const HostsBuilders = true

// OwnSession keeps a command from its caller's terminal, and from the signals that end the caller.
func OwnSession(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// Become replaces this process with a command, whose program is given by its path. It returns only an error.
func Become(argv []string) error { return Execute(argv[0], argv, os.Environ()) }

// Execute is Become with the program and the environment given apart.
func Execute(program string, argv, env []string) error { return syscall.Exec(program, argv, env) }

// LockInherited takes sole use of a file that the parent has open, for as long as the parent has it so. No later program inherits it.
func LockInherited(fd int) (taken bool, err error) {
	syscall.CloseOnExec(fd)
	if err = syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

// LeaveConsole is for Windows.
func LeaveConsole() {}

func deliver(handle *os.Process, signal syscall.Signal) error { return handle.Signal(signal) }

// Private reports whether a folder is this user's alone.
func Private(info fs.FileInfo) bool {
	owner, known := info.Sys().(*syscall.Stat_t)
	return known && int(owner.Uid) == os.Getuid() && info.IsDir() && info.Mode().Perm() == 0o700
}

// SyncDir makes a rename within a folder durable.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// InFolder returns a command that runs another in a folder. Not every terminal starts in its caller's.
func InFolder(dir string, command ...string) []string {
	return append([]string{"/bin/sh", "-c", `cd -- "$0" && exec "$@"`, dir}, command...)
}

// DisableAutostart undoes EnableAutostart.
func DisableAutostart() error {
	path, err := AutostartFile()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
