package rig

import (
	"slices"
	"strings"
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
