package rig

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// Team makes two machines whose users share only a bare remote, and returns its path. Each one's commands run in its clone.
func Team(t testing.TB, newMachine func(testing.TB) *Machine) (alice, bob *Machine, remote string) {
	t.Helper()
	alice, bob = newMachine(t), newMachine(t)
	remote = alice.Root + "/remote.git"
	alice.Shell("git init -q --bare " + remote + " && git remote add origin " + remote + " && git push -qu origin main")
	bob.In(bob.Root).Shell("rm -rf shop && git clone -q " + remote + " shop")
	alice.Configure(`user = "alice"`)
	bob.Configure(`user = "@Bob"`)
	bob.Muster("workspace", "add", ".")
	return alice, bob, remote
}

// ReachOverSSH starts an sshd on the machine's loopback, and makes its repository's origin go through that. It returns what stops it.
func (m *Machine) ReachOverSSH(remote string) (stop func()) {
	m.T.Helper()
	server := newSSHD(m, FreeAddress(m))
	WriteFile(m.T, server.dir+"/config", server.clientConfig())
	m.Run("git", "config", "core.sshCommand", "ssh -F "+server.dir+"/config")
	m.Run("git", "remote", "set-url", "origin", "ssh://forge"+remote)
	return func() {
		m.Signal("TERM", server.server.PID)
		Await(m.T, "sshd has ended", server.server.Ended)
	}
}

// NewTeam is Team for a parallel test.
func NewTeam(t *testing.T) (alice, bob *Machine, remote string) {
	t.Helper()
	t.Parallel()
	return Team(t, NewMachine)
}

// Incoming sums up `incoming --json`.
func (m *Machine) Incoming() string {
	m.T.Helper()
	var entries []string
	for _, entry := range Decode[struct {
		Incoming []struct{ ID, Workspace, From, Note string }
	}](m, m.Muster("incoming", "--json")).Incoming {
		entries = append(entries, fmt.Sprint(entry.ID, " ", filepath.Base(entry.Workspace), " ", entry.From, " ", entry.Note))
	}
	return strings.Join(entries, "|")
}

// Untrusted returns the files that keep a builder stopped.
func (m *Machine) Untrusted(id string) string {
	m.T.Helper()
	type entry struct {
		ID        string
		Untrusted []string
	}
	for _, b := range Decode[struct{ Builders []entry }](m, m.Muster("list", "--json")).Builders {
		if b.ID == id {
			return strings.Join(b.Untrusted, " ")
		}
	}
	return "no such builder"
}

// Share commits what a script writes, as the base that both teammates have.
func Share(alice, bob *Machine, script string) {
	alice.T.Helper()
	alice.Shell(script + "\ngit add -A; git commit -qm Shared; git push -q")
	bob.Shell("git pull -q")
}

// Pushed returns every object that the remote's refs reach.
func (m *Machine) Pushed(remote string) string {
	m.T.Helper()
	return m.In(remote).Shell("git rev-list --objects --all | cut -d' ' -f1 | git cat-file --batch")
}
