package platform

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

var bootID = sync.OnceValue(func() string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE,
		`SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters`, registry.QUERY_VALUE)
	if err != nil {
		return "0"
	}
	defer func() { _ = key.Close() }()
	count, _, _ := key.GetIntegerValue("BootId")
	return strconv.FormatUint(count, 10)
})

// BootID counts the machine's starts. A process's own start is a date here, so it is unique even where the count cannot be read.
func BootID() (string, error) { return bootID(), nil }

func openProcess(pid int) (windows.Handle, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	// One that may not be opened is another user's, and so none that Muster knew.
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) || errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		err = fs.ErrNotExist
	}
	return handle, err
}

// Inspect reads one process's identity. One that has ended is fs.ErrNotExist. Only Processes has names and parents.
func Inspect(pid int) (ProcessInfo, error) {
	handle, err := openProcess(pid)
	if err != nil {
		return ProcessInfo{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if state, _ := windows.WaitForSingleObject(handle, 0); state == windows.WAIT_OBJECT_0 {
		return ProcessInfo{}, fs.ErrNotExist
	}
	var created, ended, system, user windows.Filetime
	if err := windows.GetProcessTimes(handle, &created, &ended, &system, &user); err != nil {
		return ProcessInfo{}, err
	}
	return ProcessInfo{Process: Process{PID: pid, Start: uint64(created.Nanoseconds() / int64(time.Microsecond)), Boot: bootID()}}, nil
}

// Processes reads the process table.
func Processes() (table []ProcessInfo, err error) {
	list, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	defer func() { _ = windows.CloseHandle(list) }()
	starts := map[int]uint64{}
	row := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for more := windows.Process32First(list, &row); more == nil; more = windows.Process32Next(list, &row) {
		if info, err := Inspect(int(row.ProcessID)); err == nil {
			info.Name = windows.UTF16ToString(row.ExeFile[:])
			info.Parent = int(row.ParentProcessID)
			starts[info.PID] = info.Start
			table = append(table, info)
		}
	}
	// An orphan keeps its parent's pid, which a later process may have now.
	for i, info := range table {
		if starts[info.Parent] > info.Start {
			table[i].Parent = 0
		}
	}
	return table, nil
}

// WaitExit blocks, at no cost, until the process ends (nil) or ctx does.
func (p Process) WaitExit(ctx context.Context) error {
	handle, err := openProcess(p.PID)
	if err != nil {
		return p.pollExit(ctx)
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	cancelled, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return p.pollExit(ctx)
	}
	set := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = windows.SetEvent(cancelled)
		close(set)
	})
	if alive, _ := p.Alive(); alive {
		// PollExit tells what came of it.
		_, _ = windows.WaitForMultipleObjects([]windows.Handle{handle, cancelled}, false, windows.INFINITE)
	}
	if !stop() {
		<-set
	}
	_ = windows.CloseHandle(cancelled)
	return p.pollExit(ctx)
}

// Started returns when a process started.
func (p Process) Started() time.Time { return time.UnixMicro(int64(p.Start)) }

// What follows serves adoption and cleanup, which need builders of this machine's own. Each gives nothing.

// WorkingDir fails.
func WorkingDir(int) (string, error) { return "", errors.ErrUnsupported }

// ReadsTerminal is false.
func (Process) ReadsTerminal() bool { return false }

// Mine is false.
func (Process) Mine() bool { return false }

// Argv is empty.
func (Process) Argv() []string { return nil }

// Environment is empty.
func (Process) Environment() Environment { return Environment{} }

// OpenFiles is empty.
func (Process) OpenFiles() []string { return nil }
