package rig

import (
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
