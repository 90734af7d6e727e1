package platform

import "github.com/shirou/gopsutil/v3/process"

// Memory returns what some processes have resident, in bytes. One that has ended counts for nothing.
func Memory(family []ProcessInfo) (bytes int64) {
	for _, one := range family {
		if info, err := (&process.Process{Pid: int32(one.PID)}).MemoryInfo(); err == nil {
			bytes += int64(info.RSS)
		}
	}
	return bytes
}
