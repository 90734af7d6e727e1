package platform

import "golang.org/x/sys/unix"

// flushDisk flushes every disk: macOS has no system call for one.
func flushDisk(string) error { return unix.Sync() }
