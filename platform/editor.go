package platform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// windowedEditors open a window of their own. Any other editor is given a terminal.
var windowedEditors = strings.Fields(`code codium cursor zed zeditor windsurf subl idea goland pycharm webstorm kate gnome-text-editor
	gedit mousepad xed pluma geany gvim code-insiders neovide emacs emacsclient kwrite featherpad notepad notepad++ bbedit mate`)

var errNoEditor = errors.New(`no editor was found; name yours in Settings, or in config.toml: editor = "code"`)

// OpenEditor opens an absolute path in the configured editor, else in the login's $VISUAL or $EDITOR, else in a known one.
func OpenEditor(ctx context.Context, configured, terminal []string, path string) error {
	login, _ := LoginEnvironment(ctx) // without the shell's answer, this process's own serves
	editor := configured
	if len(editor) == 0 {
		editor = strings.Fields(cmp.Or(login["VISUAL"], login["EDITOR"]))
	}
	for _, name := range windowedEditors {
		if _, err := findExecutable(name, login["PATH"], ""); len(editor) == 0 && err == nil {
			editor = []string{name}
		}
	}
	if len(editor) == 0 {
		return openInSystemEditor(ctx, path)
	}
	program, err := findExecutable(editor[0], login["PATH"], "")
	if err != nil {
		return err
	}
	argv := slices.Concat([]string{program}, editor[1:], []string{path})
	// cmd.exe would read these in a batch file's arguments as its own, however they were quoted.
	if batch := strings.ToLower(filepath.Ext(program)); (batch == ".cmd" || batch == ".bat") && strings.ContainsAny(path, `&|<>^%!"`) {
		return fmt.Errorf("%s is a batch file, which cannot be given that name safely; name your editor's .exe in Settings", program)
	}
	if needsTerminal(editor, len(configured) > 0) {
		return OpenTerminal(ctx, terminal, argv)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = login.List()
	return StartDetached(cmd)
}

// needsTerminal takes an unknown editor for what is usual where it was named: $EDITOR is for a terminal, a setting is not.
func needsTerminal(editor []string, configured bool) bool {
	name := strings.TrimSuffix(filepath.Base(editor[0]), ".exe")
	switch {
	case slices.Contains(strings.Fields("vi vim nvim nano pico hx helix kak micro joe mcedit editor"), name):
		return true
	case strings.HasPrefix(name, "emacs"):
		return slices.Contains(editor, "-nw") || slices.Contains(editor, "-t")
	}
	return !configured && !slices.Contains(windowedEditors, name)
}
