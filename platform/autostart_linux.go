package platform

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// AutostartFile is the desktop entry that launches Muster at login.
func AutostartFile() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("find the autostart folder: %w", err)
	}
	return filepath.Join(dir, "autostart", "muster.desktop"), nil
}

// A desktop's own settings switch an entry off with one of these lines.
var switchedOff = regexp.MustCompile(`(?mi)^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$`)

// AutostartEnabled reports whether the desktop will launch Muster at login.
func AutostartEnabled() (bool, error) {
	path, err := AutostartFile()
	if err != nil {
		return false, err
	}
	entry, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && !switchedOff.Match(entry), err
}

// AutostartEntry returns the desktop entry template with its Exec line set to command.
func AutostartEntry(template string, command []string) []byte {
	// Each word is escaped twice: as an argument, then as a value of the file.
	argument := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`)
	value := strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	words := make([]string, len(command))
	for i, word := range command {
		if strings.ContainsAny(word, " \t\n\"'\\><~|&;$*?#()`%") {
			word = `"` + value.Replace(argument.Replace(word)) + `"`
		}
		words[i] = word
	}
	execLine := regexp.MustCompile(`(?m)^Exec=.*$`)
	return []byte(execLine.ReplaceAllLiteralString(template, "Exec="+strings.Join(words, " ")))
}
