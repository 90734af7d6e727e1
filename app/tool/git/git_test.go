package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGitHasEndedOnceItsUnreadOutputIsStopped(t *testing.T) {
	dir := t.TempDir()
	_, stop := call{dir: dir}.with("alias.work=!touch ended").piped(t.Context(), "work")
	stop()
	if _, err := os.Stat(filepath.Join(dir, "ended")); err != nil {
		t.Fatal(err)
	}
}
