package platform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// RenameNew renames a file or a folder, unless something has the new name.
func RenameNew(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	// NFS and some others cannot check and rename in one step.
	if errors.Is(err, unix.EINVAL) {
		return renameIfFree(from, to)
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

// SameFilesystem reports whether one path can be renamed to a place below the other.
func SameFilesystem(a, b string) bool {
	var first, second unix.Statx_t
	// Two mounts of one filesystem count as two.
	return unix.Statx(unix.AT_FDCWD, a, 0, unix.STATX_MNT_ID, &first) == nil &&
		unix.Statx(unix.AT_FDCWD, b, 0, unix.STATX_MNT_ID, &second) == nil &&
		first.Mnt_id == second.Mnt_id && first.Dev_major == second.Dev_major && first.Dev_minor == second.Dev_minor
}

// UsualFolders returns where the user's settings for Muster belong, and its data.
func UsualFolders() (config, data string, err error) {
	user, err := os.UserHomeDir()
	folder := func(variable, usual string) string {
		if dir := os.Getenv(variable); filepath.IsAbs(dir) {
			return filepath.Join(dir, "muster")
		}
		return filepath.Join(user, usual, "muster")
	}
	return folder("XDG_CONFIG_HOME", ".config"), folder("XDG_DATA_HOME", ".local/share"), err
}
