package rig

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// SpawnWithCommit spawns a worker, and commits a file in its worktree.
func (m *Machine) SpawnWithCommit(id, file, content string) *Machine {
	m.T.Helper()
	inside := m.In(m.Spawn(id, "--title", "Work of "+id, "--", "worker").WorktreePath)
	WriteFile(m.T, inside.Dir+"/"+file, content)
	inside.Shell("git add . && git commit -qm 'Commit of " + id + "'")
	return inside
}

// TypeLine types a line into a builder's terminal, as its user would.
func (m *Machine) TypeLine(id, line string) {
	m.T.Helper()
	m.Tmux("send-keys", "-t", m.Pane(id), line, "Enter")
}

// After returns the word that follows a flag, or "".
func After(args []string, flag string) string {
	if i := slices.Index(args, flag); i >= 0 && i+1 < len(args) {
		return args[i+1]
	}
	return ""
}

// AwaitTyped waits until a builder's stand-in has read some text.
func (m *Machine) AwaitTyped(id, text string) {
	m.T.Helper()
	Await(m.T, id+" has read "+text, func() bool { return strings.Contains(m.Typed(id), text) })
}

// Say sends a line to a stand-in, and waits until it has dealt with it.
func (m *Machine) Say(id, line string) {
	m.T.Helper()
	m.Muster("send", id, line)
	m.AwaitTyped(id, line+"\n")
}

// OnStart gives a builder's stand-in, or with no id every one, a script to run when it starts.
func (m *Machine) OnStart(id, script string) {
	m.T.Helper()
	WriteFile(m.T, strings.TrimSuffix(m.Home+"/on-start-"+id, "-"), script+"\n")
}

// AddTurn appends a question and its answer to a transcript, as Claude Code writes them.
func AddTurn(t testing.TB, path, question, answer string) {
	t.Helper()
	text := ReadFile(path)
	count := strings.Count(text, `"parentUuid"`)
	for i, row := range [][2]string{{"user", question}, {"assistant", answer}} {
		text += fmt.Sprintf(`{"parentUuid":"row%d","uuid":"row%d","type":%q,"timestamp":%q,"message":{"content":%q}}`+"\n",
			count+i, count+i+1, row[0], time.Now().Format(time.RFC3339Nano), row[1])
	}
	WriteFile(t, path, text)
}

// Record puts a stand-in for a program on the PATH, which notes its arguments and then runs a script.
// It returns what waits for a call with some arguments.
func (m *Machine) Record(program, script string) (awaitCall func(arguments string)) {
	log := m.Home + "/" + program + ".calls"
	WriteFile(m.T, m.Bin+"/"+program, "#!/bin/sh\necho \"$*\" >> "+log+"\n"+script+"\n")
	return func(arguments string) {
		m.T.Helper()
		Await(m.T, program+" is called with "+arguments, func() bool { return strings.Contains(ReadFile(log), arguments) })
	}
}
