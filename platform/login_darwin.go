package platform

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/muster-app/muster/app/base/release"
)

// LoginID stays the same within one desktop login: each has a loginwindow process of its own.
func LoginID(context.Context) string {
	id, _ := BootID()       // the process alone still tells logins apart
	table, _ := Processes() // and so do boots
	for _, process := range table {
		if process.Name == "loginwindow" && process.Mine() {
			return fmt.Sprintf("%s/%d/%d", id, process.PID, process.Start)
		}
	}
	return id
}

// AutostartFile is the LaunchAgent that launches Muster at login.
func AutostartFile() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", release.ID+".plist"), err
}

// AutostartEnabled reports whether Muster has its LaunchAgent.
func AutostartEnabled() (bool, error) { return AutostartProgram() != "", nil }

// AutostartProgram returns the program that is launched at login, or "".
func AutostartProgram() string {
	path, _ := AutostartFile()
	list, _ := os.ReadFile(path)
	return LaunchAgentProgram(list)
}

// EnableAutostart writes the LaunchAgent, which launchd loads at the next login.
func EnableAutostart(launch Launch, _ string, write WriteFile) error {
	path, err := AutostartFile()
	if err != nil {
		return err
	}
	if launch.Program, err = programAtLogin(launch.Program); err != nil {
		return err
	}
	return write(path, LaunchAgent(launch))
}

// Wakings receives whenever the machine's power state changes, as at waking, until ctx ends. It costs nothing in between.
func Wakings(ctx context.Context) <-chan struct{} {
	woke := make(chan struct{}, 1)
	var fd, token int32
	if libSystem().notifyFD("com.apple.powermanagement.systempowerstate", &fd, 0, &token) != 0 {
		return woke
	}
	// The library closes its own descriptor.
	own, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil || unix.SetNonblock(own, true) != nil {
		return woke
	}
	notices := os.NewFile(uintptr(own), "wakings")
	context.AfterFunc(ctx, func() {
		_ = notices.Close()
		libSystem().unnotify(token)
	})
	go func() {
		for {
			if _, err := notices.Read(make([]byte, 4)); err != nil {
				return
			}
			if len(woke) == 0 {
				woke <- struct{}{}
			}
		}
	}()
	return woke
}
