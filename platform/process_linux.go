package platform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the unit of the times in /proc, fixed by the kernel's ABI.
const clockTick = 10 * time.Millisecond

var bootID = sync.OnceValues(func() (string, error) {
	id, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return "", fmt.Errorf("read the boot id: %w", err)
	}
	return string(bytes.TrimSpace(id)), nil
})

// BootID changes with every start of the machine.
func BootID() (string, error) { return bootID() }

// LifeID is BootID for a machine that may be a container, which restarts within one boot.
func LifeID() string {
	boot, _ := BootID()
	return boot + "/" + strconv.FormatUint(firstProcess().Start, 10)
}

// LifeBegan is when the machine or container last started. No process from before then still runs.
func LifeBegan() time.Time { return firstProcess().Started() }

var firstProcess = sync.OnceValue(func() Process {
	first, _ := Inspect(1) // /proc may hide it, and then the boot must do
	return first.Process
})

// Inspect reads one process. One that has ended, reaped or not, is fs.ErrNotExist.
func Inspect(pid int) (ProcessInfo, error) {
	boot, err := BootID()
	if err != nil {
		return ProcessInfo{}, err
	}
	stat, err := os.ReadFile(procPath(pid, "stat"))
	if errors.Is(err, syscall.ESRCH) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return ProcessInfo{}, err
	}
	// The name is in brackets, and may itself hold brackets and spaces.
	open := bytes.IndexByte(stat, '(')
	closing := bytes.LastIndexByte(stat, ')')
	fields := strings.Fields(string(stat[closing+1:]))
	if open < 0 || closing < open || len(fields) < 20 {
		return ProcessInfo{}, fmt.Errorf("%s has an unknown format", procPath(pid, "stat"))
	}
	if fields[0] == "Z" || fields[0] == "X" {
		return ProcessInfo{}, fs.ErrNotExist
	}
	// Fields are numbered as in proc(5).
	field := func(number int) int {
		value, _ := strconv.Atoi(fields[number-3])
		return value
	}
	return ProcessInfo{
		Process:    Process{PID: pid, Start: uint64(field(22)), Boot: boot},
		Name:       string(stat[open+1 : closing]),
		Parent:     field(4),
		Group:      field(5),
		Session:    field(6),
		Foreground: field(8),
		CPU:        time.Duration(field(14)+field(15)) * clockTick,
	}, nil
}

// Processes reads the process table.
func Processes() ([]ProcessInfo, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var table []ProcessInfo
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if info, err := Inspect(pid); err == nil {
			table = append(table, info)
		}
	}
	return table, nil
}

// WorkingDir returns the folder that a process works in.
func WorkingDir(pid int) (string, error) { return os.Readlink(procPath(pid, "cwd")) }

// WaitExit blocks, at no cost, until the process ends (nil) or ctx does.
func (p Process) WaitExit(ctx context.Context) error {
	fd, err := unix.PidfdOpen(p.PID, unix.PIDFD_NONBLOCK)
	if err != nil {
		return p.pollExit(ctx)
	}
	handle := os.NewFile(uintptr(fd), "pidfd")
	defer handle.Close()
	defer context.AfterFunc(ctx, func() { _ = handle.SetReadDeadline(time.Unix(1, 0)) })()
	raw, err := handle.SyscallConn()
	if err != nil {
		return err
	}
	err = raw.Read(func(uintptr) bool {
		alive, err := p.Alive()
		return !alive && err == nil
	})
	if err != nil {
		return p.pollExit(ctx)
	}
	return nil
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// Started returns when a process of this boot started, by the clock as it is now.
func (p Process) Started() time.Time {
	var sinceBoot unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &sinceBoot) // it fails only for an unknown clock
	return time.Now().Round(0).Add(time.Duration(p.Start)*clockTick - time.Duration(sinceBoot.Nano()))
}

// ReadsTerminal reports whether the process's standard input is a terminal.
func (p Process) ReadsTerminal() bool {
	input, _ := os.Readlink(procPath(p.PID, "fd/0"))
	return strings.HasPrefix(input, "/dev/pts/") || strings.HasPrefix(input, "/dev/tty")
}
