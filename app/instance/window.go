package instance

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// What the windows' process can be told, one word to a connection.
const (
	HierarchyWindow = "hierarchy"
	RecoverWindow   = "recover"
	TrashWindow     = "trash"
	SettingsWindow  = "settings"
	CloseWindows    = "close"
)

// WindowNames are the windows that can be opened.
var WindowNames = []string{HierarchyWindow, RecoverWindow, TrashWindow, SettingsWindow}

// Showing returns the word that opens the hierarchy with a builder selected.
func Showing(ref builder.Ref) string {
	return HierarchyWindow + "?" + url.Values{"workspace": {ref.Workspace}, "id": {ref.ID}}.Encode()
}

// ParseWord returns the window that a word names, and the builder to select, if any.
func ParseWord(word string) (name string, selected builder.Ref) {
	name, query, _ := strings.Cut(word, "?")
	values, _ := url.ParseQuery(query)
	return name, builder.Ref{Workspace: values.Get("workspace"), ID: values.Get("id")}
}

// ErrNoDisplay says that a window has nowhere to open.
var ErrNoDisplay = errors.New("there is no display to open a window on; run this in your desktop, or use `muster list`")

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
