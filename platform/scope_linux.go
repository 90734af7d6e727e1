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
	if runtimeDir == "" {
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
