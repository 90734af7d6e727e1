package instance

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// What the windows' process can be told, one word to a connection.
const (
	RecoverWindow = "recover"
	CloseWindows  = "close"
)

// ErrNoDisplay says that a window has nowhere to open.
var ErrNoDisplay = errors.New("there is no display to open a window on; run this in your desktop, or use `muster recover`")

// OpenWindow raises a window, and starts the windows' process if there is none.
func OpenWindow(paths config.Paths, name string) error {
	if TellWindows(paths, name) == nil {
		return nil
	}
	if !platform.HasDisplay() {
		return ErrNoDisplay
	}
	return StartSelf("window", name)
}

// TellWindows gives a word to the windows' process, if there is one.
func TellWindows(paths config.Paths, word string) error {
	conn, err := dial(paths, Windows)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = fmt.Fprintln(conn, word)
	return err
}

// StartSelf starts Muster in another role, to outlive this process.
func StartSelf(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	// In the caller's folder, it would keep a worktree from being cleaned up.
	cmd.Dir = "/"
	return platform.StartDetached(cmd)
}
