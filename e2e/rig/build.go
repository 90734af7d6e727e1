package rig

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/muster-app/muster/platform"
)

// binaries is the folder with the built programs.
var binaries string

// coverage, if set, is the folder in which the program notes which statements it has run.
var coverage = flag.String("counts", "", "a folder for the program's coverage")

// Main builds the programs, runs the tests and returns their exit status.
// Muster gets the build tags, and the race detector if the tests have it.
func Main(m *testing.M, tags string) int {
	flag.Parse()
	dir, err := os.MkdirTemp("", "muster-bin")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binaries = dir
	flags := []string{"-tags", tags, "-ldflags=-w"}
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	if *coverage != "" {
		flags = append(flags, "-cover", "-coverpkg", ".,./app/...")
	}
	if err := buildKept("muster", ".", flags...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	status := m.Run()
	races, _ := filepath.Glob(dir + "/race.*")
	for _, report := range races {
		fmt.Fprintln(os.Stderr, ReadFile(report))
		status = 1
	}
	return status
}

// Instruments returns the variables that tell the program where to report races and coverage.
func Instruments() platform.Environment {
	env := platform.Environment{"GORACE": "atexit_sleep_ms=0 log_path=" + binaries + "/race"}
	if *coverage != "" {
		env["GOCOVERDIR"] = *coverage
	}
	return env
}

// Mock builds "modelmock" or "towermock", once, and returns its path.
func Mock(t testing.TB, name string) string {
	t.Helper()
	Must(t, buildMock[name]())
	return Binary(name)
}

var buildMock = map[string]func() error{
	"modelmock": sync.OnceValue(func() error { return buildKept("modelmock", "./e2e/modelmock") }),
	"towermock": sync.OnceValue(func() error { return buildKept("towermock", "./e2e/towermock") }),
}

// buildKept builds a program in a folder that outlasts the run, where Go links it again only after a change, and copies it from there.
func buildKept(name, source string, flags ...string) error {
	variant := sha256.Sum256(fmt.Append(nil, Checkout(), flags))
	kept := filepath.Join(toolsDir(), "programs", fmt.Sprintf("%s-%x", name, variant[:6]))
	if err := Build(kept, source, nil, flags...); err != nil {
		return err
	}
	return exec.Command("cp", kept, Binary(name)).Run()
}

// Binary is the path of a built program.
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
