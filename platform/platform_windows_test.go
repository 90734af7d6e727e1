package platform

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAProcessIsKnownByItsStartUntilItEnds(t *testing.T) {
	child := exec.Command(UserShell())
	input, err := child.StdinPipe()
	must(t, errors.Join(err, child.Start()))
	info, err := Inspect(child.Process.Pid)
	must(t, err)
	other := info.Process
	other.Start++
	alive, _ := info.Alive()
	if otherAlive, _ := other.Alive(); !alive || otherAlive {
		t.Fatalf("alive: itself %v, another with its pid %v", alive, otherAlive)
	}
	must(t, errors.Join(input.Close(), info.WaitExit(context.Background())))
	if alive, _ := info.Alive(); alive {
		t.Fatal("it is alive after its exit")
	}
	_ = child.Wait()
}

func TestFilesAreMovedAndNeverOverwritten(t *testing.T) {
	// Not t.TempDir, whose way of deleting Wine 8 lacks.
	dir, err := os.MkdirTemp("", "muster")
	must(t, err)
	a, b := filepath.Join(dir, "для корзины.txt"), filepath.Join(dir, "b")
	defer func() { must(t, errors.Join(os.Remove(b), os.Remove(dir))) }()
	must(t, errors.Join(os.WriteFile(a, []byte("kept"), 0o600), os.WriteFile(b, nil, 0o600)))
	if err := RenameNew(b, a); !os.IsExist(err) {
		t.Fatalf("a rename over a file: %v", err)
	}
	if MoveToTrash(context.Background(), filepath.Join(dir, "*")) == nil {
		t.Fatal("a pattern was taken for a name")
	}
	must(t, MoveToTrash(context.Background(), a))
	if _, err := os.Stat(a); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("after its move to the Recycle Bin: %v", err)
	}
}
