package platform

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ebitengine/purego/objc"
	"golang.org/x/sys/unix"

	"github.com/muster-app/muster/platform/cocoa"
)

// UsualFolders returns where the user's settings for Muster belong, and its data.
func UsualFolders() (config, data string, err error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "Muster"), filepath.Join(dir, "Muster"), err
}

// RenameNew renames a file or a folder, unless something has the new name.
func RenameNew(from, to string) error {
	if err := unix.RenamexNp(from, to, unix.RENAME_EXCL); err != nil {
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
		if !objc.Send[bool](cocoa.Send(cocoa.Class("NSFileManager"), "defaultManager"), objc.RegisterName("trashItemAtURL:resultingItemURL:error:"), file, objc.ID(0), &fault) {
			return fmt.Errorf("nothing was deleted, since the Trash did not take it: %s", cocoa.Text(cocoa.Send(fault, "localizedDescription")))
		}
		return nil
	})
}
