package platform

import (
	"context"
	"errors"
	"os/exec"
)

// OpenPath shows a file or a folder in the program that the desktop has for it.
func OpenPath(ctx context.Context, path string) error {
	program, err := FindTool(ctx, "xdg-open")
	if err != nil {
		return errors.New("xdg-open was not found, so " + path + " cannot be shown; install xdg-utils")
	}
	return StartDetached(exec.Command(program, path))
}

func openInSystemEditor(context.Context, string) error { return errNoEditor }
