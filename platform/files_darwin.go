package platform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ebitengine/purego/objc"
	"golang.org/x/sys/unix"

	"github.com/muster-app/muster/platform/cocoa"
)

// UsualFolders returns where the user's settings for Muster belong, and its data.
func UsualFolders() (config, data string, err error) {
	home, err := os.UserHomeDir()
	config, data = MacFolders(home)
	return config, data, err
}

// RealPath returns the one name of an absolute path: that with its symlinks resolved, and spelled as the disk has
// it. A Mac finds a folder in any letter case, and a shell keeps the one that was typed.
func RealPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	spelled := make([]byte, longestPath)
	if libSystem().realPath(resolved, &spelled[0]) == 0 {
		return resolved, nil
	}
	return unix.ByteSliceToString(spelled), nil
}

// RenameNew renames a file or a folder, unless something has the new name.
func RenameNew(from, to string) error {
	err := unix.RenamexNp(from, to, unix.RENAME_EXCL)
	// Shared and FAT disks cannot check and rename in one step.
	if errors.Is(err, unix.ENOTSUP) {
		return renameIfFree(from, to)
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// SameFilesystem reports whether one path can be renamed to a place below the other.
func SameFilesystem(a, b string) bool {
	// Not the device: the system's volume and the user's have the same.
	var first, second unix.Statfs_t
	return unix.Statfs(a, &first) == nil && unix.Statfs(b, &second) == nil && first.Fsid == second.Fsid
}

// MoveToTrash moves an absolute path to the Trash. Where that cannot be done, nothing is deleted.
func MoveToTrash(_ context.Context, path string) error {
	return cocoa.Do(func() error {
		var fault objc.ID
		file := cocoa.Send(cocoa.Class("NSURL"), "fileURLWithPath:", cocoa.String(path))
		manager := cocoa.Send(cocoa.Class("NSFileManager"), "defaultManager")
		if !objc.Send[bool](manager, objc.RegisterName("trashItemAtURL:resultingItemURL:error:"), file, objc.ID(0), &fault) {
			return fmt.Errorf("nothing was deleted, since the Trash did not take it: %s",
				cocoa.Text(cocoa.Send(fault, "localizedDescription")))
		}
		return nil
	})
}
