//go:build unix

package platform

import (
	"os"
	"syscall"
)

// renameIfFree is RenameNew in two steps.
func renameIfFree(from, to string) error {
	if _, err := os.Lstat(to); !os.IsNotExist(err) {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: syscall.EEXIST}
	}
	return os.Rename(from, to)
}
