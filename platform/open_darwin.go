package platform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/platform/cocoa"
)

// OpenPath shows a folder in the Finder, or an address in the browser.
func OpenPath(ctx context.Context, path string) error {
	// Opening a file, or a folder that is an application, would run it.
	if info, err := os.Lstat(path); err == nil && (!info.IsDir() || filepath.Ext(path) != "") {
		return runTool(ctx, "/usr/bin/open", "-R", path)
	}
	return runTool(ctx, "/usr/bin/open", path)
}

func installedApps() func(app string) bool {
	home, _ := os.UserHomeDir()
	return installedIn("/Applications", filepath.Join(home, "Applications"))
}

func openInSystemEditor(ctx context.Context, path string) error {
	if app := macEditor(installedApps()); app != "" {
		return runTool(ctx, "/usr/bin/open", "-a", app, path)
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return errNoEditor
	}
	return runTool(ctx, "/usr/bin/open", "-t", path)
}

// OnReopen has reopened called when the user opens the running application again, for which macOS starts no second
// process. delegate is the class of the application's delegate. Call it before the event loop runs.
func OnReopen(delegate string, reopened func()) error { return cocoa.OnReopen(delegate, reopened) }

// OpenTerminal runs command in a new window of the configured terminal, else of iTerm2 if that is installed, else of Terminal.
func OpenTerminal(ctx context.Context, configured, command []string) error {
	opener := macTerminalOpener(configured, installedApps())
	if opener == nil {
		program, err := FindTool(ctx, configured[0])
		if err != nil {
			return err
		}
		return StartDetached(exec.Command(program, slices.Concat(configured[1:], command)...))
	}
	// A script needs no permission to control another application, as AppleScript would.
	script, err := os.CreateTemp("", "muster-*.command")
	if err != nil {
		return err
	}
	_, err = script.Write(CommandFile(command))
	if err = errors.Join(err, script.Chmod(0o700), script.Close()); err == nil {
		err = runTool(ctx, slices.Concat([]string{"/usr/bin/open"}, opener, []string{script.Name()})...)
	}
	if err != nil {
		_ = os.Remove(script.Name())
	}
	return err
}

func runTool(ctx context.Context, argv ...string) error {
	output, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %s", argv[0], cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	return nil
}
