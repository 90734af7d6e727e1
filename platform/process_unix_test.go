//go:build unix

package platform

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// TestMain lets a test start this program as a process to look at. A Mac hides the environment of its own programs.
func TestMain(m *testing.M) {
	if os.Getenv("BE_LOOKED_AT") == "" {
		os.Exit(m.Run())
	}
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// On a Mac, this is what tries the offsets into the kernel's structures.
func TestAnotherProcessIsReadAndAwaited(t *testing.T) {
	dir, err := RealPath(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	held, err := os.Create(filepath.Join(dir, "held open"))
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	self, _ := os.Executable()
	cmd := exec.Command(self, "two words", "--flag")
	cmd.Dir, cmd.Env, cmd.ExtraFiles = dir, []string{"BE_LOOKED_AT=a=b"}, []*os.File{held}
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	began := time.Now()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = input.Close(), cmd.Wait() }()
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}

	info, err := Inspect(cmd.Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	table, _ := Processes()
	folder, _ := WorkingDir(info.PID)
	for what, right := range map[string]bool{
		"row":         slices.ContainsFunc(table, func(row ProcessInfo) bool { return row.Process == info.Process }),
		"parent":      info.Parent == os.Getpid(),
		"owner":       info.Mine(),
		"start":       info.Started().After(began.Add(-time.Second)) && info.Started().Before(time.Now().Add(time.Second)),
		"arguments":   slices.Equal(info.Argv(), cmd.Args),
		"environment": info.Environment()["BE_LOOKED_AT"] == "a=b",
		"folder":      folder == dir,
		"open file":   slices.Contains(info.OpenFiles(), held.Name()),
		"input":       !info.ReadsTerminal(),
	} {
		if !right {
			t.Errorf("its %s is read wrongly", what)
		}
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := info.WaitExit(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("a wait that is called off: %v", err)
	}
	_ = input.Close()
	if err := info.WaitExit(t.Context()); err != nil {
		t.Errorf("the wait for its end: %v", err)
	}
}
