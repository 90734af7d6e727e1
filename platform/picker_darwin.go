package platform

import (
	"context"
	"os/exec"
	"strings"
)

// PickFolder asks for a folder in the system's own panel, and returns "" if the user cancels.
func PickFolder(ctx context.Context, title, _ string) (string, error) {
	const script = "on run argv\ntry\nreturn POSIX path of (choose folder with prompt (item 1 of argv))\n" +
		"on error number -128\nreturn \"\"\nend try\nend run"
	output, err := exec.CommandContext(ctx, "/usr/bin/osascript", "-e", script, title).Output()
	return strings.TrimSuffix(string(output), "\n"), err
}
