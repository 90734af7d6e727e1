package platform

import (
	"os"

	"golang.org/x/sys/unix"
)

func flushDisk(dir string) error {
	handle, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer handle.Close()
	return unix.Syncfs(int(handle.Fd()))
}
