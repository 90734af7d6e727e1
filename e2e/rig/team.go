package rig

import (
	"fmt"
	"net"
	"os"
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
	sshd, dir := Need(m.T, "/usr/sbin/sshd"), m.Root+"/ssh"
	_, port, _ := net.SplitHostPort(FreeAddress(m))
	if os.Getuid() == 0 {
		Must(m.T, os.MkdirAll("/run/sshd", 0o755)) // as root it insists on this, which its service would make
	}
	WriteFile(m.T, dir+"/sshd_config", fmt.Sprintf("ListenAddress 127.0.0.1:%s\nHostKey %s/host\nAuthorizedKeysFile %[2]s/user.pub\n"+
		"StrictModes no\nUsePAM no\nPidFile none\nPermitUserRC no\nSetEnv HOME=%[2]s\nAcceptEnv GIT_PROTOCOL\n", port, dir))
	WriteFile(m.T, dir+"/config", fmt.Sprintf("HostName 127.0.0.1\nPort %s\nIdentityFile %s/user\nIdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile %[2]s/known\n", port, dir))
	m.In(dir).Shell(`for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done; echo "[127.0.0.1]:` + port + ` $(cat host.pub)" > known`)
	server := m.In("/").Start(sshd, "-D", "-f", dir+"/sshd_config", "-E", dir+"/log")
	m.Run("git", "config", "core.sshCommand", "ssh -F "+dir+"/config")
	m.Run("git", "remote", "set-url", "origin", "ssh://forge"+remote)
	Await(m.T, "sshd answers", func() bool { return m.Try("git", "ls-remote", "origin").Status == 0 })
	return func() {
		m.Signal("TERM", server.PID)
		Await(m.T, "sshd has ended", server.Ended)
	}
}
