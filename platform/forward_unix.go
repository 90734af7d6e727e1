//go:build unix

package platform

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

// displaySockets is where X servers listen. The protocol fixes it.
const displaySockets = "/tmp/.X11-unix"

// loginVariables name what belongs to one login, and ends with it.
var loginVariables = []string{"SSH_AUTH_SOCK", "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY"}

var localDisplay = regexp.MustCompile(`^(?:unix)?:(\d+)(?:\.\d+)?$`)

// oneLoginAgent matches the sockets that ssh-agent, sshd and launchd name afresh for each login. An agent with
// a fixed address, such as a password manager's, may only be late to start, and must find that address free.
var oneLoginAgent = regexp.MustCompile(`/(ssh-[^/]+/agent\.\d+|\.ssh/agent/s\.[^/]+|com\.apple\.launchd\.[^/]+/Listeners)$`)

// loginAddress returns the file that a variable leads to, or "" if it leads to none on this machine.
func loginAddress(name string, env Environment) string {
	value := env[name]
	switch number := localDisplay.FindStringSubmatch(value); {
	case name == "DISPLAY" && number != nil:
		return filepath.Join(displaySockets, "X"+number[1])
	case name == "WAYLAND_DISPLAY" && value != "" && !filepath.IsAbs(value):
		value = filepath.Join(env["XDG_RUNTIME_DIR"], value)
	}
	if !filepath.IsAbs(value) {
		return ""
	}
	return value
}

// abandoned returns the file that a variable leads to, if that is gone and may be taken over. Otherwise it returns "".
func abandoned(name string, env Environment) string {
	path := loginAddress(name, env)
	switch {
	case path == "":
		return ""
	case name == "SSH_AUTH_SOCK" && !oneLoginAgent.MatchString(path):
		return ""
	case name == "XAUTHORITY" && strings.HasPrefix(path, env["HOME"]+"/"): // the next X login writes to it again
		return ""
	case gone(path):
		return path
	}
	return ""
}

// gone reports whether a path leads to nothing, or to a socket that nobody listens on.
func gone(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Mode()&fs.ModeSocket == 0 {
		return errors.Is(err, fs.ErrNotExist)
	}
	conn, err := net.Dial("unix", path)
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, syscall.ECONNREFUSED)
}

// LoginGone reports whether an environment names a display or an SSH agent that has ended with its login.
func LoginGone(env Environment) bool {
	for _, name := range loginVariables {
		if abandoned(name, env) != "" {
			return true
		}
	}
	return false
}

// ForwardLogin makes the addresses of an ended login lead to the current one's. Nothing can change
// the environment of a running process, so a link is put where each of its variables points.
func ForwardLogin(old, current Environment) error {
	var errs []error
	for _, name := range loginVariables {
		from := abandoned(name, old)
		to := loginAddress(name, current)
		if from == "" || to == "" || gone(to) {
			continue
		}
		if err := link(from, to); err != nil {
			errs = append(errs, fmt.Errorf("its %s cannot be led to this login's: %w", name, err))
		}
	}
	return errors.Join(errs...)
}

func link(from, to string) error {
	dir := filepath.Dir(from)
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// Another user may have made the folder since. In one like /tmp, each can change only their own files.
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !Private(info) && info.Mode()&fs.ModeSticky == 0 {
		return fmt.Errorf("%s is not a private folder of yours", dir)
	}
	if err := os.Remove(from); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Symlink(to, from)
}
