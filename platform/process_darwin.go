package platform

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// system is the calls of libSystem that Go has no wrapper for.
type system struct {
	pidInfo  func(pid, flavor int32, argument uint64, buffer *byte, size int32) int32
	fdInfo   func(pid, fd, flavor int32, buffer *byte, size int32) int32
	realPath func(path string, resolved *byte) uintptr
	timebase func(ratio *[2]uint32) int32
	notifyFD func(name string, fd *int32, flags int32, token *int32) uint32
	unnotify func(token int32) uint32
}

var libSystem = sync.OnceValue(func() (calls system) {
	purego.RegisterLibFunc(&calls.pidInfo, purego.RTLD_DEFAULT, "proc_pidinfo")
	purego.RegisterLibFunc(&calls.fdInfo, purego.RTLD_DEFAULT, "proc_pidfdinfo")
	purego.RegisterLibFunc(&calls.realPath, purego.RTLD_DEFAULT, "realpath")
	purego.RegisterLibFunc(&calls.timebase, purego.RTLD_DEFAULT, "mach_timebase_info")
	purego.RegisterLibFunc(&calls.notifyFD, purego.RTLD_DEFAULT, "notify_register_file_descriptor")
	purego.RegisterLibFunc(&calls.unnotify, purego.RTLD_DEFAULT, "notify_cancel")
	return calls
})

var bootID = sync.OnceValues(func() (string, error) {
	id, err := unix.Sysctl("kern.bootsessionuuid")
	if err != nil {
		return "", fmt.Errorf("read the boot id: %w", err)
	}
	return id, nil
})

// BootID changes with every start of the machine.
func BootID() (string, error) { return bootID() }

// The sizes of struct vnode_info in sys/proc_info.h, and of a path.
const described, longestPath = 152, 1024

// zombie is SZOMB in sys/proc.h.
const zombie = 5

// kernelRow returns fs.ErrNotExist for a process that has ended, reaped or not.
func kernelRow(pid int) (unix.KinfoProc, error) {
	rows, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err != nil {
		return unix.KinfoProc{}, err
	}
	if len(rows) == 0 || rows[0].Proc.P_stat == zombie {
		return unix.KinfoProc{}, fs.ErrNotExist
	}
	return rows[0], nil
}

func infoOf(row unix.KinfoProc, boot string) ProcessInfo {
	pid := int(row.Proc.P_pid)
	info := ProcessInfo{
		Process: Process{PID: pid, Start: uint64(row.Proc.P_starttime.Nano() / int64(time.Microsecond)), Boot: boot},
		Name:    unix.ByteSliceToString(row.Proc.P_comm[:]), Parent: int(row.Eproc.Ppid), Group: int(row.Eproc.Pgid),
		Foreground: int(row.Eproc.Tpgid),
	}
	info.Session, _ = unix.Getsid(pid) // -1 is no session of ours
	// struct proc_taskinfo has the user's and the system's time as its third and fourth 64-bit fields, in the processor's own ticks.
	const taskInfo, taskInfoSize = 4, 96
	var task [taskInfoSize]byte
	var ratio [2]uint32
	if libSystem().pidInfo(int32(pid), taskInfo, 0, &task[0], taskInfoSize) == taskInfoSize && libSystem().timebase(&ratio) == 0 {
		ticks := binary.LittleEndian.Uint64(task[16:]) + binary.LittleEndian.Uint64(task[24:])
		info.CPU = time.Duration(ticks * uint64(ratio[0]) / uint64(ratio[1]))
	}
	return info
}

// Inspect reads one process. One that has ended, reaped or not, is fs.ErrNotExist.
func Inspect(pid int) (ProcessInfo, error) {
	boot, err := BootID()
	if err != nil {
		return ProcessInfo{}, err
	}
	row, err := kernelRow(pid)
	if err != nil {
		return ProcessInfo{}, err
	}
	return infoOf(row, boot), nil
}

// Processes reads the process table.
func Processes() (table []ProcessInfo, err error) {
	boot, bootErr := BootID()
	rows, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err = errors.Join(bootErr, err); err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	for _, row := range rows {
		if row.Proc.P_stat != zombie && row.Proc.P_pid > 0 {
			table = append(table, infoOf(row, boot))
		}
	}
	return table, nil
}

// WorkingDir returns the folder that a process works in.
func WorkingDir(pid int) (string, error) {
	// struct proc_vnodepathinfo is two of a description and a path: the working folder's, then the root's.
	const vnodePathInfo = 9
	var paths [2 * (described + longestPath)]byte
	if libSystem().pidInfo(int32(pid), vnodePathInfo, 0, &paths[0], int32(len(paths))) != int32(len(paths)) {
		return "", fmt.Errorf("the folder of process %d cannot be read", pid)
	}
	return unix.ByteSliceToString(paths[described : described+longestPath]), nil
}

// WaitExit blocks, at no cost, until the process ends (nil) or ctx does.
func (p Process) WaitExit(ctx context.Context) error {
	queue, err := unix.Kqueue()
	if err != nil {
		return p.pollExit(ctx)
	}
	unix.CloseOnExec(queue)
	var open sync.Mutex // guards the queue against a trigger after its closing
	closed := false
	defer func() {
		open.Lock()
		defer open.Unlock()
		closed = true
		_ = unix.Close(queue)
	}()
	wanted := []unix.Kevent_t{
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD},
		{Ident: uint64(p.PID), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT},
	}
	if _, err := unix.Kevent(queue, wanted, nil, nil); err != nil {
		return p.pollExit(ctx)
	}
	defer context.AfterFunc(ctx, func() {
		open.Lock()
		defer open.Unlock()
		if !closed {
			_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
		}
	})()
	// The check comes after the watch, so the pid cannot have changed hands between them.
	if alive, _ := p.Alive(); alive {
		for _, err = unix.Kevent(queue, nil, wanted, nil); errors.Is(err, unix.EINTR); {
			_, err = unix.Kevent(queue, nil, wanted, nil)
		}
	}
	return p.pollExit(ctx) // an exit is announced just before it shows in the table
}

// Started returns when a process started.
func (p Process) Started() time.Time { return time.UnixMicro(int64(p.Start)) }

// ReadsTerminal reports whether the process's standard input is a terminal.
func (p Process) ReadsTerminal() bool { return strings.HasPrefix(p.openFile(0), "/dev/tty") }

// Mine reports whether the process is this user's.
func (p Process) Mine() bool {
	row, err := kernelRow(p.PID)
	return err == nil && int(row.Eproc.Ucred.Uid) == os.Getuid()
}

func (p Process) arguments() ([]string, Environment) {
	block, _ := unix.SysctlRaw("kern.procargs2", p.PID) // one that has ended, or is another user's, has none
	return ParseProcessArguments(block)
}

// Argv returns the process's command line. It may hold secrets: never log it.
func (p Process) Argv() []string {
	argv, _ := p.arguments()
	return argv
}

// Environment returns the environment that the process was started with.
func (p Process) Environment() Environment {
	_, env := p.arguments()
	return env
}

// OpenFiles returns the paths that the process has open.
func (p Process) OpenFiles() (paths []string) {
	const listDescriptors = 1
	size := libSystem().pidInfo(int32(p.PID), listDescriptors, 0, nil, 0)
	if size <= 0 {
		return nil
	}
	list := make([]byte, size)
	size = libSystem().pidInfo(int32(p.PID), listDescriptors, 0, &list[0], size)
	for _, fd := range ParseFileDescriptors(list[:max(size, 0)]) {
		if path := p.openFile(fd); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// openFile returns the path of a descriptor, or "" if that is no file's.
func (p Process) openFile(fd int32) string {
	// struct vnode_fdinfowithpath is how the file is open, its description and its path.
	const descriptorPathInfo, opened = 2, 24
	var info [opened + described + longestPath]byte
	if libSystem().fdInfo(int32(p.PID), fd, descriptorPathInfo, &info[0], int32(len(info))) != int32(len(info)) {
		return ""
	}
	return unix.ByteSliceToString(info[opened+described:])
}
