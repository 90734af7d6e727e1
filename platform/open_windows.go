package platform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"golang.org/x/sys/windows"
)

// shellExecute has the shell start something. Unlike os/exec, it lets a console program have a console's input and output.
func shellExecute(verb, file, arguments, dir string) error {
	var texts [4]*uint16
	for i, text := range []string{verb, file, arguments, dir} {
		var err error
		if texts[i], err = windows.UTF16PtrFromString(text); err != nil {
			return err
		}
	}
	if err := windows.ShellExecute(0, texts[0], texts[1], texts[2], texts[3], windows.SW_SHOWNORMAL); err != nil {
		return fmt.Errorf("%s did not open: %w", file, err)
	}
	return nil
}

// OpenPath shows a folder in Explorer, or an address in the browser.
func OpenPath(_ context.Context, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return shellExecute("explore", path, "", "")
	} else if err == nil {
		return errors.New("opening a file might run it; open its folder")
	}
	return shellExecute("open", path, "", "")
}

func openInSystemEditor(context.Context, string) error { return errNoEditor }

// OpenTerminal runs command in a new window of the configured terminal, else of the one that Windows is set to use.
func OpenTerminal(ctx context.Context, configured, command []string) error {
	dir := ""
	if command[0] == inFolder {
		dir = command[1]
		command = command[2:]
	}
	if len(configured) == 0 {
		arguments := ""
		for _, word := range command[1:] {
			arguments += " " + windows.EscapeArg(word)
		}
		return shellExecute("open", command[0], arguments, dir)
	}
	program, err := FindTool(ctx, configured[0])
	if err != nil {
		return err
	}
	cmd := exec.Command(program, slices.Concat(configured[1:], command)...)
	cmd.Dir = dir
	return StartDetached(cmd)
}
