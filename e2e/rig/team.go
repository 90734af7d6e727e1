package rig

import (
	"fmt"
	"path/filepath"
	"slices"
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

// EveryKindOfChange is made under settings that would alter line endings on the way.
const EveryKindOfChange = `echo '*.txt text=auto' > .gitattributes
	for name in edited both unstaged-gone staged-gone untracked-again now-ignored to-link to-folder mode; do echo $name > $name; done
	git add . && git commit -qm 'Work so far'
	printf 'staged\r\n' > staged.txt; echo one >> both; git add staged.txt both; echo two >> both; echo more >> edited
	rm unstaged-gone; git rm -q staged-gone; git rm -q --cached untracked-again; git mv web/index.html web/home.html
	git rm -q --cached now-ignored; echo /now-ignored >> .gitignore; touch secret.ignored
	rm to-link to-folder; ln -s ../nowhere to-link; mkdir to-folder; echo inside > to-folder/file; chmod +x mode
	printf 'a\r\nb\n\000\377' > raw.txt; printf 'crlf\r\n' > crlf.txt; : > empty; echo meant > meant; git add -N meant
	mkdir -p 'deep/日本語'; echo odd > 'deep/日本語/-a "b" [c]
d'; echo latin > "$(printf 'caf\351')"`

// CarriedState is all of a worktree that must survive a handoff.
func (m *Machine) CarriedState(worktree string) string {
	m.T.Helper()
	return m.In(worktree).Shell(
		`git rev-parse HEAD; git branch --show-current; git ls-files -s; git status --porcelain --untracked-files=all
		find . -name .git -prune -o -name '*ignored' -o -type l -printf '%p -> %l\n' -o -type f -printf '%p %M\n' -exec ` +
			`sha256sum {} + | sort`)
}

// SameLines fails the test unless two texts are equal, and names the lines that differ.
func SameLines(t *testing.T, what, got, want string) {
	t.Helper()
	only := func(text, other string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			return slices.Contains(strings.Split(other, "\n"), line)
		})
	}
	if got != want {
		t.Fatalf("%s has %q, and lacks %q", what, only(got, want), only(want, got))
	}
}
