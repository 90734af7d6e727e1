package platform

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Environment is a process's variables, by name.
type Environment map[string]string

// ParseEnvironment reads NAME=VALUE entries, and passes over anything else.
func ParseEnvironment(entries []string) Environment {
	env := make(Environment, len(entries))
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok && name != "" {
			env[name] = value
		}
	}
	return env
}

// CurrentEnvironment returns a copy of this process's environment.
func CurrentEnvironment() Environment { return ParseEnvironment(os.Environ()) }

// Home returns the user's home folder, which Windows names in a variable of its own.
func (e Environment) Home() string {
	if runtime.GOOS == "windows" {
		return e["USERPROFILE"]
	}
	return e["HOME"]
}

// List returns the NAME=VALUE entries, sorted. It is never nil, which os/exec would read as "inherit".
func (e Environment) List() []string {
	entries := make([]string, 0, len(e))
	for _, name := range slices.Sorted(maps.Keys(e)) {
		entries = append(entries, name+"="+e[name])
	}
	return entries
}

// JoinPaths joins search paths in order, without repeats or relative entries.
func JoinPaths(paths ...string) string {
	var dirs []string
	for _, path := range paths {
		for _, dir := range filepath.SplitList(path) {
			if filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// QuoteCommand spells a command for a POSIX shell, so that every word stays text.
func QuoteCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
