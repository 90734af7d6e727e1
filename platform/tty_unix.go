//go:build unix

package platform

import "golang.org/x/sys/unix"

// InputUnread reports whether input waits on the terminal at a path. It reads none of it.
func InputUnread(terminal string) bool {
	fd, err := unix.Open(terminal, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	// Not poll, which macOS does not have for terminals.
	const selectLimit = 1024
	if fd >= selectLimit {
		return false
	}
	var readable unix.FdSet
	readable.Set(fd)
	ready, err := unix.Select(fd+1, &readable, nil, nil, &unix.Timeval{})
	return err == nil && ready > 0
}
