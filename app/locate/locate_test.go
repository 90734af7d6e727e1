//go:build unix

package locate

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFolderInAnotherLetterCaseIsTheSameWorkspace(t *testing.T) {
	root, err := Canonical(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	onDisk, typed := filepath.Join(root, "shop"), filepath.Join(root, "Shop")
	if err := os.MkdirAll(filepath.Join(onDisk, "api"), 0o700); err != nil {
		t.Fatal(err)
	}
	// A Mac's disk has that name already. Elsewhere it is another's, until a link stands in for the Mac.
	if _, err := os.Stat(typed); err != nil {
		if got := Workspace(onDisk, []string{typed}); got != onDisk {
			t.Fatalf("another folder was taken for it: %s", got)
		}
		if err := os.Symlink(onDisk, typed); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Canonical(typed); got != onDisk {
		t.Errorf("its one name is %s, %v", got, err)
	}
	for _, dir := range []string{onDisk, filepath.Join(onDisk, "api")} {
		if got := Workspace(dir, []string{typed}); got != typed {
			t.Errorf("%s belongs to %s, and not to the workspace that was stored", dir, got)
		}
	}
}
