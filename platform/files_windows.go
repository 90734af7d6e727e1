package platform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// RenameNew renames a file or a folder, unless something has the new name.
func RenameNew(from, to string) error {
	old, oldErr := windows.UTF16PtrFromString(from)
	next, err := windows.UTF16PtrFromString(to)
	if err = errors.Join(oldErr, err); err == nil {
		err = windows.MoveFileEx(old, next, 0)
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// SameFilesystem reports whether two paths are on one drive.
func SameFilesystem(a, b string) bool {
	return strings.EqualFold(filepath.VolumeName(a), filepath.VolumeName(b))
}

// fileOperation is SHFILEOPSTRUCTW, as 64-bit Windows lays it out.
type fileOperation struct {
	window    windows.HWND
	kind      uint32
	from, to  *uint16
	flags     uint16
	abandoned int32
	renamed   uintptr
	title     *uint16
}

// MoveToTrash moves an absolute path to the Recycle Bin. Where that cannot be done, Windows asks before it deletes anything.
func MoveToTrash(_ context.Context, path string) error {
	const deleting, noConfirmation, allowUndo, noErrorDialog, warnOfLoss = 3, 0x10, 0x40, 0x400, 0x4000
	// A share, such as WSL's, has no bin, and the shell would read a pattern as one.
	if strings.HasPrefix(path, `\\`) || strings.ContainsAny(path, "*?") {
		return errors.New("nothing was deleted, since that place has no Recycle Bin")
	}
	names, err := windows.UTF16FromString(path)
	if err != nil {
		return err
	}
	operation := fileOperation{kind: deleting, from: &append(names, 0)[0], flags: noConfirmation | allowUndo | noErrorDialog | warnOfLoss}
	fault, _, _ := windows.NewLazySystemDLL("shell32.dll").NewProc("SHFileOperationW").Call(uintptr(unsafe.Pointer(&operation)))
	if fault != 0 || operation.abandoned != 0 {
		return fmt.Errorf("nothing was deleted, since the Recycle Bin did not take it (code %#x)", fault)
	}
	return nil
}
