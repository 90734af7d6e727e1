package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

// Recognize says which built-in agent a process's command line runs, and
// returns the word that names its program and the words after that.
func Recognize(argv []string) (name, program string, arguments []string) {
	at := 0
	if len(argv) > 1 && slices.Contains([]string{"node", "nodejs", "bun", "sh", "bash"}, filepath.Base(argv[0])) && argv[1] != "-c" {
		at = 1 + slices.IndexFunc(argv[1:], func(word string) bool { return !isFlag(word) })
	}
	if len(argv) == 0 {
		return "", "", nil
	}
	program = argv[at]
	name = strings.TrimPrefix(filepath.Base(program), ".")
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".js")
	if strings.Contains(program, "/claude/versions/") || strings.HasSuffix(program, "/claude-code/cli.js") {
		name = "claude"
	}
	if _, known := builtIn[name]; !known {
		return "", "", nil
	}
	return name, program, argv[at+1:]
}

// HeldConversations returns the conversations that open files prove a process to have. Only Codex holds any.
func HeldConversations(openFiles []string) (ids []string) {
	for _, path := range openFiles {
		if id, isLock := strings.CutSuffix(filepath.Base(path), ".lock"); isLock && filepath.Base(filepath.Dir(path)) == codexLocks {
			ids = append(ids, id)
		}
	}
	return ids
}

// StateFiles names the files that change when any built-in agent with these settings starts or changes its conversation.
func StateFiles(files *Files, place Place) (paths []string) {
	for _, agent := range builtIn {
		paths = append(paths, agent.Traits().StateFiles(files, place)...)
	}
	return paths
}
