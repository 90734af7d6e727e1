// Package rig is what the end-to-end tests run the built program on: a scratch
// machine that can be restarted, and a real desktop.
package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait. It is long because real agents start slowly on a busy machine.
const patience = 120 * time.Second

// commandLife bounds every command that is waited for. A first build of the windows takes minutes.
const commandLife = 30 * time.Minute

// binaries is the folder with the built programs.
var binaries string

// Main builds the programs, runs the tests and returns their exit status.
func Main(m *testing.M) int {
	dir, err := os.MkdirTemp("", "muster-bin")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, source := range []string{".", "./e2e/modelmock", "./e2e/towermock"} {
		if err := Build(dir+"/", source, nil); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	binaries = dir
	return m.Run()
}

// Checkout is the repository's root.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Binary is a built program: "muster", "modelmock" or "towermock".
func Binary(name string) string { return filepath.Join(binaries, name) }

// Headless builds the program for servers, once, with the plain command that the manual gives.
func Headless(t testing.TB) string {
	t.Helper()
	program, err := buildHeadless()
	Must(t, err)
	return program
}

var buildHeadless = sync.OnceValues(func() (string, error) {
	program := filepath.Join(binaries, "headless", "muster")
	return program, Build(program, ".", []string{"CGO_ENABLED=0"}, "-tags", "headless")
})

// Build builds a package of the checkout, with further variables and flags. A warning is a failure.
func Build(program, source string, env []string, flags ...string) error {
	build := exec.Command("go", slices.Concat([]string{"build", "-o", program}, flags, []string{source})...)
	build.Dir, build.Env = Checkout(), append(os.Environ(), env...)
	if output, err := build.CombinedOutput(); err != nil || strings.Contains(string(output), "warning") {
		return errors.Join(fmt.Errorf("building %s: %s", source, output), err)
	}
	return nil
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
	for pause := 5 * time.Millisecond; !holds(); pause = min(2*pause, 200*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(pause)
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
