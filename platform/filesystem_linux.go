package platform

import "golang.org/x/sys/unix"

// SameFilesystem reports whether one path can be renamed to a place below the other.
func SameFilesystem(a, b string) bool {
	var first, second unix.Statx_t
	// Two mounts of one filesystem count as two.
	return unix.Statx(unix.AT_FDCWD, a, 0, unix.STATX_MNT_ID, &first) == nil && unix.Statx(unix.AT_FDCWD, b, 0, unix.STATX_MNT_ID, &second) == nil &&
		first.Mnt_id == second.Mnt_id && first.Dev_major == second.Dev_major && first.Dev_minor == second.Dev_minor
}
