package watch

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

func TestOnlyThePartThatIsConcernedWakes(t *testing.T) {
	dir := t.TempDir()
	file := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"a", "b", "c"} {
		must(t, os.WriteFile(file(name), nil, 0o600))
	}
	sleeper := exec.Command("sleep", "1000")
	must(t, sleeper.Start())
	defer func() { _ = sleeper.Wait() }()
	defer func() { _ = sleeper.Process.Kill() }()
	process, err := platform.Inspect(sleeper.Process.Pid)
	must(t, err)

	woken := make(chan string, 16)
	parts := NewParts(t.Context(), func(part string) { woken <- part })
	defer parts.Close()
	next := func(why, want string) {
		t.Helper()
		select {
		case got := <-woken:
			if got != want {
				t.Fatalf("%s: %q woke, want %q", why, got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("%s: %q slept", why, want)
		}
	}
	parts.Set(map[string]Triggers{
		"one": {Files: []string{file("a")}},
		"two": {Files: []string{file("b")}, Processes: []platform.Process{process.Process}},
	})
	next("the files are new", "")
	safefile.Touch(file("b"))
	next("its file is touched", "two")

	parts.Update("one", Triggers{Files: []string{file("c"), file("later/d")}})
	next("it has new files", "one")
	safefile.Touch(file("a"))
	safefile.Touch(file("c"))
	next("its old file and its new one are touched", "one")
	must(t, os.Mkdir(file("later"), 0o700))
	next("an awaited folder is made", "")

	must(t, sleeper.Process.Kill())
	next("its process ends", "two")
	parts.Update("three", Triggers{Deadline: time.Now()})
	next("its time has come", "three")

	empty := t.TempDir()
	parts.Update("three", Triggers{Files: []string{filepath.Join(empty, "e")}})
	next("it has a new file", "three")
	must(t, os.Remove(empty))
	next("that file's folder goes", "")
}
