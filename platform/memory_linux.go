package platform

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/sys/unix"
)

// ReleaseMemory gives back the free heap, and unmaps the pages of code and constants that are in
// use no longer, most of them since the start. The kernel maps again those that are needed, and is
// free to drop the rest first.
func ReleaseMemory() {
	defer debug.FreeOSMemory()
	mappings, _ := os.ReadFile("/proc/self/smaps")
	var start, end uintptr
	readOnlyFile := false
	for line := range strings.Lines(string(mappings)) {
		fields := strings.Fields(line)
		if !strings.HasSuffix(fields[0], ":") {
			_, err := fmt.Sscanf(fields[0], "%x-%x", &start, &end)
			readOnlyFile = err == nil && len(fields) > 5 && (fields[1] == "r--p" || fields[1] == "r-xp") && strings.HasPrefix(fields[5], "/")
		} else if readOnlyFile && fields[0] == "Anonymous:" && fields[1] == "0" {
			// An anonymous page here holds relocations, which the file could not give back.
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
	}
}
