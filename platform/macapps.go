//go:build unix

package platform

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Mac's terminals and editors are applications, whose programs are seldom on the PATH.

// macTerminal is a terminal, by the names that a setting may give, and the arguments of open that a script's path follows.
type macTerminal struct {
	names, open []string
}

var macTerminals = []macTerminal{
	{[]string{"terminal"}, []string{"-b", "com.apple.Terminal"}},
	{[]string{"iterm", "iterm2"}, []string{"-b", "com.googlecode.iterm2"}},
	// Only a new instance is given arguments, and Ghostty's would open the last one's windows again.
	{[]string{"ghostty"}, []string{"-na", "Ghostty", "--args", "--window-save-state=never", "--quit-after-last-window-closed=true", "-e"}},
	{[]string{"kitty"}, []string{"-na", "kitty", "--args"}},
	{[]string{"alacritty"}, []string{"-na", "Alacritty", "--args", "-e"}},
	{[]string{"wezterm"}, []string{"-na", "WezTerm", "--args", "start", "--"}},
}

// macTerminalOpener returns the arguments of open for a setting that is only a known terminal's name, else nil.
// With no setting, the terminal is iTerm2 if that is installed.
func macTerminalOpener(configured []string, installed func(app string) bool) []string {
	name := "terminal"
	switch {
	case len(configured) > 0:
		name = strings.TrimSuffix(strings.ToLower(configured[0]), ".app")
	case installed("iTerm"):
		name = "iterm"
	}
	for _, terminal := range macTerminals {
		// Further words are for a program. The two that open a script as a document have none.
		if slices.Contains(terminal.names, name) && (len(configured) <= 1 || terminal.open[0] == "-b") {
			return slices.Clone(terminal.open)
		}
	}
	return nil
}

var macEditors = []string{"Visual Studio Code", "Cursor", "Zed", "Windsurf", "VSCodium", "Sublime Text", "BBEdit"}

// macEditor returns the first known editor that is installed, or "".
func macEditor(installed func(app string) bool) string {
	if i := slices.IndexFunc(macEditors, installed); i >= 0 {
		return macEditors[i]
	}
	return ""
}

// installedIn returns a function that reports whether an application is in one of some folders.
func installedIn(folders ...string) func(app string) bool {
	return func(app string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			_, err := os.Stat(filepath.Join(folder, app+".app"))
			return err == nil
		})
	}
}

// programAtLogin returns the path by which launchd should start a program.
func programAtLogin(program string) (string, error) {
	if strings.Contains(program, "/AppTranslocation/") {
		return "", errors.New("macOS runs this Muster from a copy that a restart removes; move Muster.app to Applications in the Finder")
	}
	if inBundle := bundledProgram(program); inBundle != "" {
		return inBundle, nil
	}
	return program, nil
}

// noticePermission reads a UNAuthorizationStatus and a UNAlertStyle.
func noticePermission(status, style int) NoticePermission {
	const undecided, authorized, none, banner = 0, 2, 0, 1
	switch {
	case status == undecided:
		return NoticesUnasked
	case status != authorized, style == none: // a provisional one goes straight to the list
		return NoticesOff
	case style == banner:
		return NoticesBrief
	}
	return NoticesShown
}
