package platform

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestLaunchdRunsACommandOnTheDesktop(t *testing.T) {
	if _, err := runLaunchctl(t.Context(), "print", fmt.Sprint("gui/", os.Getuid())); err != nil {
		t.Skipf("nobody is logged in at the desktop: %v", err)
	}
	asOverSSH := launchctl(func(ctx context.Context, args ...string) (string, error) {
		if args[0] == "managername" {
			return "Background", nil
		}
		return runLaunchctl(ctx, args...)
	})
	written := filepath.Join(t.TempDir(), "session")
	err := asOverSSH.runOnDesktop(t.Context(), []string{"/bin/sh", "-c", `/bin/launchctl managername >"$0"`, written})
	if session, _ := os.ReadFile(written); err != nil || string(session) != "Aqua\n" {
		t.Fatalf("it ran in the session %q, %v", session, err)
	}
}
