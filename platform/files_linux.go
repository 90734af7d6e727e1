package platform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"
)

// RenameNew renames a file or a folder, unless something has the new name.
func RenameNew(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	// NFS and some others cannot check and rename in one step.
	if errors.Is(err, unix.EINVAL) {
		if _, free := os.Lstat(to); os.IsNotExist(free) {
			return os.Rename(from, to)
		}
		err = unix.EEXIST
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// MoveToTrash moves an absolute path to the desktop's trash. Where that cannot be done, nothing is deleted.
func MoveToTrash(ctx context.Context, path string) error {
	gio, err := FindTool(ctx, "gio")
	if err != nil {
		return errors.New("gio was not found, so nothing was deleted; install libglib2.0-bin")
	}
	if output, err := exec.CommandContext(ctx, gio, "trash", path).CombinedOutput(); err != nil {
		return fmt.Errorf("nothing was deleted, since the trash did not take it: %s", strings.TrimSpace(string(output)))
	}
	return nil
}
