// Package instance keeps each long-lived role to one process for each user, and lets the roles find each other.
package instance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/platform"
)

// ErrRunning says that another process has the role.
var ErrRunning = errors.New("it is already running")

const handOverWait = 10 * time.Second

// holder is the process that has the tray's role.
type holder struct {
	Process platform.Process `json:"process"`
	Login   string           `json:"login"`
}

func holderFile(paths config.Paths) string { return filepath.Join(paths.Run(), "tray.json") }

// ClaimTray makes this process the tray, or returns ErrRunning. With takeOver,
// it replaces a tray left from another login, which nobody can see any more.
func ClaimTray(ctx context.Context, paths config.Paths, login string, takeOver bool) (safefile.Unlock, error) {
	release, err := safefile.TryLock(paths.Lock("tray"))
	if release == nil && err == nil {
		earlier, readErr := safefile.ReadJSON[holder](holderFile(paths))
		if alive, _ := earlier.Process.Alive(); !takeOver || readErr != nil || !alive || earlier.Login == login {
			return nil, ErrRunning
		}
		ctx, cancel := context.WithTimeout(ctx, handOverWait)
		defer cancel()
		if err = earlier.Process.Signal(syscall.SIGTERM); err == nil {
			release, err = safefile.Lock(ctx, paths.Lock("tray"))
		}
	}
	if err != nil {
		return nil, err
	}
	if self, err := platform.Inspect(os.Getpid()); err == nil {
		_ = safefile.WriteJSON(holderFile(paths), holder{Process: self.Process, Login: login}) // a full disk must not cost the offer
	}
	return release, nil
}

// QuitTray asks the tray to end. Builders are not touched.
func QuitTray(paths config.Paths) error {
	current, err := safefile.ReadJSON[holder](holderFile(paths))
	if os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("find the tray: %w", err)
	}
	return current.Process.Signal(syscall.SIGTERM)
}
