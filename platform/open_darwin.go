package platform

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// OpenPath shows a folder in the Finder, or an address in the browser.
func OpenPath(ctx context.Context, path string) error {
	// Opening a file, or a folder that is an application, would run it.
	if info, err := os.Lstat(path); err == nil && (!info.IsDir() || filepath.Ext(path) != "") {
		return runTool(ctx, "/usr/bin/open", "-R", path)
	}
	return runTool(ctx, "/usr/bin/open", path)
}

func openInSystemEditor(ctx context.Context, path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return errNoEditor
	}
	return runTool(ctx, "/usr/bin/open", "-t", path)
}

// terminalApps are the applications that run a script when they open it, by the names that a setting may give.
var terminalApps = map[string]string{"terminal": "com.apple.Terminal", "iterm": "com.googlecode.iterm2", "iterm2": "com.googlecode.iterm2"}

// OpenTerminal runs command in a new window of the configured terminal, else of iTerm2 if that is installed, else of Terminal.
func OpenTerminal(ctx context.Context, configured, command []string) error {
	app := terminalApps["terminal"]
	if _, err := os.Stat("/Applications/iTerm.app"); err == nil {
		app = terminalApps["iterm"]
	}
	if len(configured) > 0 {
		if app = terminalApps[strings.TrimSuffix(strings.ToLower(configured[0]), ".app")]; app == "" {
			program, err := FindTool(ctx, configured[0])
			if err != nil {
				return err
			}
			return StartDetached(exec.Command(program, slices.Concat(configured[1:], command)...))
		}
	}
	// A script needs no permission to control another application, as AppleScript would.
	script, err := os.CreateTemp("", "muster-*.command")
	if err != nil {
		return err
	}
	_, err = script.Write(CommandFile(command))
	if err = errors.Join(err, script.Chmod(0o700), script.Close()); err == nil {
		err = runTool(ctx, "/usr/bin/open", "-b", app, script.Name())
	}
	if err != nil {
		_ = os.Remove(script.Name())
	}
	return err
}
