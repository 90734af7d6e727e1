package platform

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
)

func TestAProcessIsItsPidItsStartAndItsBoot(t *testing.T) {
	// A name that would upset a careless reading of /proc.
	program := filepath.Join(t.TempDir(), "a) Z (b")
	if err := os.Symlink("/bin/sleep", program); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "1000")
	cmd.Args[0] = "sleep"
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	info, err := Inspect(cmd.Process.Pid)
	if err != nil || info.Parent != os.Getpid() {
		t.Fatalf("got %+v, %v", info, err)
	}
	for _, stranger := range []Process{{info.PID, info.Start + 1, info.Boot}, {info.PID, info.Start, "another boot"}, {0, 0, info.Boot}} {
		if alive, err := stranger.Alive(); alive || err != nil || stranger.Signal(syscall.SIGKILL) != nil {
			t.Errorf("%+v: alive is %v, %v", stranger, alive, err)
		}
	}
	if alive, _ := info.Alive(); !alive {
		t.Fatal("it is not alive")
	}
	// It is not reaped here, so this also shows that a zombie is not alive.
	if err := EndFamily(t.Context(), info.Process); err != nil {
		t.Fatal(err)
	}
	if alive, _ := info.Alive(); alive {
		t.Fatal("it is still alive")
	}
}

func TestTheAutostartEntryKeepsAnOddPathWhole(t *testing.T) {
	got := string(AutostartEntry("Name=M\nExec=muster\n", []string{`/opt/my $apps/100%/"m"`, "--login"}))
	if want := "Name=M\n" + `Exec="/opt/my \\$apps/100%%/\\"m\\"" --login` + "\n"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestBirthsHasEachNewProcessAndNoThread(t *testing.T) {
	var births Births
	if _, known := births.Next(); known {
		t.Fatal("it knows what has begun before its first call")
	}
	child := exec.Command("sleep", "1000")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = errors.Join(child.Process.Kill(), child.Wait()) }()
	// A goroutine that keeps its thread makes the runtime start another.
	threads := make(chan int)
	for range 16 {
		go func() {
			runtime.LockOSThread()
			threads <- syscall.Gettid()
			<-t.Context().Done()
		}()
	}
	var others []int
	for range 16 {
		others = append(others, <-threads)
	}
	born, known := births.Next()
	if !known {
		t.Skip("this kernel does not say which pid it gave out last, or they have just gone round")
	}
	if !slices.ContainsFunc(born, func(row ProcessInfo) bool { return row.PID == child.Process.Pid }) {
		t.Errorf("%d is not among %v", child.Process.Pid, born)
	}
	if slices.ContainsFunc(born, func(row ProcessInfo) bool { return row.PID != os.Getpid() && slices.Contains(others, row.PID) }) {
		t.Errorf("one of the threads %v is among %v", others, born)
	}
}
