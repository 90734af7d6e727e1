package rig

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Newest returns conda-forge's git, tmux or gh, or skips the test.
func Newest(t testing.TB, name string) string {
	t.Helper()
	program, err := exec.LookPath(filepath.Join(toolsDir(), name, "bin", name))
	if err != nil {
		t.Skipf("conda-forge's %s is not installed; install micromamba, and `make test` brings it", name)
	}
	return program
}
