package rig

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// NewestGit returns conda-forge's git, or skips the test.
func NewestGit(t testing.TB) string {
	t.Helper()
	program, err := exec.LookPath(filepath.Join(toolsDir(), "git/bin/git"))
	if err != nil {
		t.Skip("conda-forge's git is not installed; install micromamba, and `make test` brings it")
	}
	return program
}
