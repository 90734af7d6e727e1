package platform

import (
	"os"
	"os/exec"
	"path/filepath"
)

// OwnScope returns the words that run a command in a systemd scope of its own,
// so that it does not end with the caller's. It is nil with no user systemd.
func OwnScope() []string {
	runtimeDir := os.Getenv("XDG_RUNTIME_DIR")
	// A user's systemd ends with their last login, and takes its scopes along. What an SSH login leaves behind in its own lives on.
	if runtimeDir == "" || os.Getenv("SSH_CONNECTION") != "" && !Lingers() {
		return nil
	}
	if _, err := os.Stat(filepath.Join(runtimeDir, "systemd", "private")); err != nil {
		return nil
	}
	program, err := exec.LookPath("systemd-run")
	if err != nil {
		return nil
	}
	return []string{program, "--user", "--scope", "--quiet", "--collect", "--"}
}

// Lingers reports whether the user's systemd runs while they are logged out.
func Lingers() bool {
	_, err := os.Stat("/var/lib/systemd/linger/" + os.Getenv("USER"))
	return err == nil && os.Getenv("USER") != ""
}
