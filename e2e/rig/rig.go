// Package rig is what the end-to-end tests run the built program on: a scratch
// machine that can be restarted, and a real desktop.
package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// patience bounds every wait. It is long because real agents start slowly on a busy machine.
const patience = 120 * time.Second

// commandLife bounds every command that is waited for. A first build of the windows takes minutes.
const commandLife = 30 * time.Minute

// Checkout is the repository's root.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Await waits for a condition, and fails the test if it never holds.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	awaitFor(t, patience, what, holds)
}

// AwaitLong is Await for what includes a build.
func AwaitLong(t testing.TB, what string, holds func() bool) {
	t.Helper()
	awaitFor(t, commandLife, what, holds)
}

func awaitFor(t testing.TB, limit time.Duration, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(limit)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		asked := time.Now()
		if holds() {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		// Asking may start a program. On a busy machine, that must leave time for what is awaited.
		time.Sleep(max(pause, min(2*time.Since(asked), time.Second)))
	}
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Need returns the first of some paths or names that is a program. `make test`
// installs them all, so in CI a missing one is a failure, and elsewhere a skip.
func Need(t testing.TB, candidates ...string) string {
	t.Helper()
	for _, candidate := range candidates {
		matches, _ := filepath.Glob(candidate)
		for _, match := range append(matches, candidate) {
			if program, err := exec.LookPath(match); err == nil {
				return program
			}
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", candidates[0])
	}
	t.Skipf("%s is not installed; `make test` installs it", candidates[0])
	return ""
}

// WriteFile writes a file and its folders. Scripts are made executable.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	mode := os.FileMode(0o644)
	if len(content) > 1 && content[:2] == "#!" {
		mode = 0o755
	}
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), mode))
}

// ReadFile returns a file's text, or "" if there is none.
func ReadFile(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// Exists reports whether there is a file, or a link, at a path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
