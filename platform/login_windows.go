package platform

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// Task Manager and Settings switch an entry off here, with an odd first byte.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	runName     = "Muster"
)

// LoginID stays the same within one desktop login: each has a logon session of its own.
func LoginID(context.Context) string {
	// TOKEN_STATISTICS is 56 bytes, of which the second 8 are that session's id.
	var statistics [7]uint64
	var size uint32
	// Boots still tell logins apart.
	_ = windows.GetTokenInformation(windows.GetCurrentProcessToken(), windows.TokenStatistics,
		(*byte)(unsafe.Pointer(&statistics)), uint32(unsafe.Sizeof(statistics)), &size)
	return fmt.Sprintf("%s/%x", bootID(), statistics[1])
}

// AutostartFile is "": launch at login is in the registry.
func AutostartFile() (string, error) { return "", nil }

func withKey(path string, work func(registry.Key) error) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE|registry.SET_VALUE)
	if err == nil {
		err = errors.Join(work(key), key.Close())
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

// AutostartProgram returns the program that is launched at login, or "".
func AutostartProgram() (program string) {
	_ = withKey(runKey, func(key registry.Key) error {
		line, _, err := key.GetStringValue(runName)
		if words, _ := windows.DecomposeCommandLine(line); len(words) > 0 {
			program = words[0]
		}
		return err
	})
	return program
}

// AutostartEnabled reports whether Windows will launch Muster at login.
func AutostartEnabled() (bool, error) {
	var approval []byte
	err := withKey(approvedKey, func(key registry.Key) (err error) {
		approval, _, err = key.GetBinaryValue(runName)
		return err
	})
	return AutostartProgram() != "" && (len(approval) == 0 || approval[0]%2 == 0), err
}

// EnableAutostart puts Muster under the user's Run key.
func EnableAutostart(launch Launch, _ string, _ WriteFile) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	line := `"` + launch.Program + `" ` + loginFlag
	// The key cannot set a variable.
	if launch.Home != "" {
		line += " --home " + windows.EscapeArg(launch.Home)
	}
	return errors.Join(key.SetStringValue(runName, line), key.Close(), withKey(approvedKey, forgetEntry))
}

// DisableAutostart undoes EnableAutostart.
func DisableAutostart() error { return withKey(runKey, forgetEntry) }

func forgetEntry(key registry.Key) error { return key.DeleteValue(runName) }

// Wakings receives whenever the machine has slept, until ctx ends. It costs nothing in between.
func Wakings(ctx context.Context) <-chan struct{} {
	const byCallback, resumed = 2, 0x12
	woke := make(chan struct{}, 1)
	power := windows.NewLazySystemDLL("powrprof.dll")
	register := power.NewProc("PowerRegisterSuspendResumeNotification")
	unregister := power.NewProc(
		"PowerUnregisterSuspendResumeNotification",
	)
	if register.Find() != nil || unregister.Find() != nil {
		return woke
	}
	recipient := [2]uintptr{windows.NewCallback(func(_ uintptr, event uint32, _ uintptr) uintptr {
		if event == resumed && len(woke) == 0 {
			woke <- struct{}{}
		}
		return 0
	})}
	var registration uintptr
	if fault, _, _ := register.Call(byCallback, uintptr(unsafe.Pointer(&recipient)), uintptr(unsafe.Pointer(&registration))); fault == 0 {
		context.AfterFunc(ctx, func() { _, _, _ = unregister.Call(registration) })
	}
	return woke
}
