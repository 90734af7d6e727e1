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

// terminals lists each terminal with the words that precede the command it should run.
var terminals = [][]string{
	{"xdg-terminal-exec"},
	{"x-terminal-emulator", "-e"},
	{"ptyxis", "--"},
	{"gnome-terminal", "--"},
	{"konsole", "-e"},
	{"xfce4-terminal", "-x"},
	{"mate-terminal", "-x"},
	{"ghostty", "-e"},
	{"kitty"},
	{"alacritty", "-e"},
	{"wezterm", "start", "--"},
	{"foot"},
	{"xterm", "-e"},
}

// OpenTerminal runs command in a new window of the configured terminal, else of
// $TERMINAL, else of the first known one that is installed.
func OpenTerminal(ctx context.Context, configured, command []string) error {
	terminal := configured
	if len(terminal) == 0 {
		terminal = detectTerminal()
	}
	if len(terminal) == 0 {
		return errors.New(`no terminal program was found; install one, or name yours in config.toml: terminal = ["kitty"]`)
	}
	program, err := FindTool(ctx, terminal[0])
	if err != nil {
		return err
	}
	return StartDetached(exec.Command(program, slices.Concat(terminal[1:], command)...))
}

func detectTerminal() []string {
	if preferred := strings.Fields(os.Getenv("TERMINAL")); len(preferred) > 0 {
		for _, known := range terminals {
			if known[0] == filepath.Base(preferred[0]) {
				return slices.Concat(preferred, known[1:])
			}
		}
		return append(preferred, "-e")
	}
	for _, known := range terminals {
		if _, err := exec.LookPath(known[0]); err == nil {
			return known
		}
	}
	return nil
}
