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

// EnableAutostart has the desktop run this program with --login. template is a desktop entry.
func EnableAutostart(launch Launch, template string, write WriteFile) error {
	path, err := AutostartFile()
	if err != nil {
		return err
	}
	command := []string{launch.Program, loginFlag}
	if launch.Home != "" {
		command = append([]string{"env", "MUSTER_HOME=" + launch.Home}, command...)
	}
	// With TryExec, a desktop passes over the entry for as long as the program is removed.
	return write(path, fmt.Appendf(AutostartEntry(template, command), "TryExec=%s\n", entryValue.Replace(launch.Program)))
}

var entryValue = strings.NewReplacer(`\`, `\\`, "\n", `\n`)

// AutostartProgram returns the program that is launched at login, or "".
func AutostartProgram() string {
	path, _ := AutostartFile()
	entry, _ := os.ReadFile(path)
	for _, line := range []string{`(?m)^TryExec=(.+)$`, `(?m)^Exec=(?:env \S+ )?([^"\s]+) --login$`} {
		if found := regexp.MustCompile(line).FindSubmatch(entry); found != nil {
			return strings.NewReplacer(`\\`, `\`, `\n`, "\n").Replace(string(found[1]))
		}
	}
	return ""
}

// AutostartEntry returns the desktop entry template with its Exec line set to command, and without the actions that it ends with.
func AutostartEntry(template string, command []string) []byte {
	// Each word is escaped twice: as an argument, then as a value of the file.
	argument := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`)
	words := make([]string, len(command))
	for i, word := range command {
		if strings.ContainsAny(word, " \t\n\"'\\><~|&;$*?#()`%") {
			word = `"` + entryValue.Replace(argument.Replace(word)) + `"`
		}
		words[i] = word
	}
	template, _, _ = strings.Cut(template, "Actions=")
	execLine := regexp.MustCompile(`(?m)^Exec=.*$`)
	return []byte(execLine.ReplaceAllLiteralString(template, "Exec="+strings.Join(words, " ")))
}
