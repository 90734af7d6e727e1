package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

var interpreters = []string{"node", "nodejs", "bun", "sh", "bash", "zsh"}

// Recognize says which built-in agent a process's command line runs, and
// returns the word that names its program and the words after that.
func Recognize(argv []string) (name, program string, arguments []string) {
	at := 0
	if len(argv) > 1 && slices.Contains(interpreters, filepath.Base(argv[0])) && !runsLine(argv[1:]) {
		at = 1 + slices.IndexFunc(argv[1:], func(word string) bool { return !isFlag(word) })
	}
	if len(argv) == 0 {
		return "", "", nil
	}
	program = argv[at]
	name = strings.TrimPrefix(filepath.Base(program), ".")
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".js")
	for known, agent := range builtIn {
		if isProgram := agent.Traits().IsProgram; isProgram != nil && isProgram(program) {
			name = known
		}
	}
	// A Mac finds a program however it is typed. With a path, "Claude" is the desktop application.
	if name == program {
		name = strings.ToLower(name)
	}
	if _, known := builtIn[name]; !known {
		return "", "", nil
	}
	return name, program, argv[at+1:]
}

// runsLine reports whether a shell's arguments give it a line to run, as -c and -lc do, and not a script.
func runsLine(arguments []string) bool {
	for _, word := range arguments {
		if !isFlag(word) {
			break
		}
		if !strings.HasPrefix(word, "--") && strings.Contains(word, "c") {
			return true
		}
	}
	return false
}

// HeldConversations returns the conversations that open files prove a process to have.
func HeldConversations(openFiles []string) (ids []string) {
	for _, agent := range builtIn {
		lockOf := agent.Traits().LockOf
		if lockOf == nil {
			continue
		}
		for _, path := range openFiles {
			if id := lockOf(path); id != "" {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// StateFiles has the files that change when a built-in agent with these settings starts or changes its conversation, with its name.
func StateFiles(files *Files, place Place) map[string]string {
	kinds := map[string]string{}
	for name, agent := range builtIn {
		for _, path := range agent.Traits().StateFiles(files, place) {
			kinds[path] = name
		}
	}
	return kinds
}
