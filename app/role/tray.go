// Package role keeps each long-lived role to one process for each user, and lets the roles find each other.
package role

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// ErrRunning says that another process has the role.
var ErrRunning = errors.New("it is already running")

// TrayOptions say how the tray was started.
type TrayOptions struct {
	// AtLogin opens no window.
	AtLogin bool
	// Listen is a loopback address on which to serve the API too.
	Listen string
}

// holder is the process that has the tray's role.
type holder struct {
	Process platform.Process `json:"process"`
	Login   string           `json:"login"`
}

func holderFile(paths config.Paths) string { return filepath.Join(paths.Run(), "tray.json") }

// ClaimTray makes this process the tray, or returns ErrRunning. With takeOver,
// it replaces a tray left from another login, which nobody can see any more, however long that takes to end.
func ClaimTray(ctx context.Context, paths config.Paths, login string, takeOver bool) (safefile.Unlock, error) {
	release, err := safefile.TryLock(paths.Lock("tray"))
	if release == nil && err == nil && takeOver {
		release, err = replaceTray(ctx, paths, login)
	}
	if err != nil {
		return nil, err
	}
	if release == nil {
		return nil, ErrRunning
	}
	if self, err := platform.Inspect(os.Getpid()); err == nil {
		_ = safefile.WriteJSON(holderFile(paths), holder{Process: self.Process, Login: login}) // a full disk must not cost the offer
	}
	return release, nil
}

// replaceTray ends a tray of another login, and takes its lock. It returns nil, nil if there is a tray to keep.
func replaceTray(ctx context.Context, paths config.Paths, login string) (safefile.Unlock, error) {
	earlier, err := safefile.ReadJSON[holder](holderFile(paths))
	alive, _ := earlier.Process.Alive()
	if err != nil || !alive || earlier.Login == login {
		return safefile.TryLock(paths.Lock("tray"))
	}
	if err := earlier.Process.Signal(syscall.SIGTERM); err != nil {
		return nil, fmt.Errorf("end the tray of the earlier login: %w", err)
	}
	for {
		release, err := safefile.TryLock(paths.Lock("tray"))
		// If a rival has won, waiting on would make this process the tray as soon as the user quits that one.
		now, _ := safefile.ReadJSON[holder](holderFile(paths))
		if release != nil || err != nil || now != earlier {
			return release, err
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
}

// Quit closes the windows and ends the tray, and waits until that has gone. Builders are not touched.
func Quit(ctx context.Context, paths config.Paths) error {
	_ = TellWindows(paths, CloseWindows) // there may be none
	tray, err := QuitTray(paths)
	if alive, _ := tray.Alive(); err != nil || !alive {
		return err
	}
	return tray.WaitExit(ctx)
}

// QuitTray asks the tray to end, and returns its process, if it has one.
func QuitTray(paths config.Paths) (platform.Process, error) {
	current, err := safefile.ReadJSON[holder](holderFile(paths))
	if os.IsNotExist(err) {
		return platform.Process{}, nil
	}
	if err != nil {
		return platform.Process{}, fmt.Errorf("find the tray: %w", err)
	}
	return current.Process, current.Process.Signal(syscall.SIGTERM)
}
