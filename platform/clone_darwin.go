package platform

import (
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// Clone makes a new file that shares another's blocks until either is written, as APFS can, and reports whether it did.
func Clone(source *os.File, to *os.Root, name string) bool {
	dir, err := to.Open(path.Dir(name))
	if err != nil {
		return false
	}
	defer dir.Close()
	return unix.Fclonefileat(int(source.Fd()), int(dir.Fd()), path.Base(name), 0) == nil
}
