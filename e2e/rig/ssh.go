package rig

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// sshd is a real OpenSSH server of a machine's, whose logins get that machine's scratch home.
type sshd struct {
	on           *Machine
	dir, address string
	server       *Background
}

func newSSHD(on *Machine, address string) *sshd {
	on.T.Helper()
	s := &sshd{on: on, dir: on.Root + "/ssh", address: address}
	if os.Getuid() == 0 {
		Must(on.T, os.MkdirAll("/run/sshd", 0o755)) // as root it insists on this, which its service would make
	}
	WriteFile(on.T, s.dir+"/sshd_config",
		fmt.Sprintf("ListenAddress %s\nHostKey %s/host\nAuthorizedKeysFile %[2]s/user.pub\nStrictModes no\nUsePAM no\n"+
			"PidFile none\nPermitUserRC no\nPrintMotd no\nPrintLastLog no\nAcceptEnv GIT_PROTOCOL\nSetEnv %s\n", address, s.dir,
			strings.Join(on.With("TERM=").Env.List(), " ")))
	on.In(s.dir).Shell(`for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done; echo "far $(cat host.pub)" > known`)
	s.start()
	return s
}

func (s *sshd) start() {
	s.on.T.Helper()
	_ = os.Remove(s.dir + "/log")
	s.server = s.on.In("/").Start(Need(s.on.T, "/usr/sbin/sshd"), "-D", "-f", s.dir+"/sshd_config", "-E", s.dir+"/log")
	Await(s.on.T, "sshd listens", func() bool { return strings.Contains(ReadFile(s.dir+"/log"), "Server listening") })
}

// clientConfig leads ssh to the server, and to nothing of the real user's.
func (s *sshd) clientConfig() string {
	host, port, _ := net.SplitHostPort(s.address)
	return fmt.Sprintf("HostName %s\nPort %s\nIdentityFile %s/user\nIdentitiesOnly yes\nIdentityAgent none\nHostKeyAlias far\n"+
		"UserKnownHostsFile %[3]s/known\n", host, port, s.dir)
}

// Far is a machine that another reaches over SSH.
type Far struct {
	*Machine
	Name string
	near *Machine
	sshd *sshd
	// wire numbers the cable between the two, if they have networks of their own.
	wire int
}

// Reach lets this machine's ssh reach another by a name: over a cable of their own or, where neither has namespaces, on loopback.
func (m *Machine) Reach(name string, other *Machine) *Far {
	m.T.Helper()
	far := &Far{Machine: other, Name: name, near: m}
	address := FreeAddress(other)
	if m.Isolated() {
		m.life.wires++
		far.wire = m.life.wires
		address = far.ip(2) + ":2222"
		far.plugIn()
	}
	far.sshd = newSSHD(other, address)
	// ssh finds ~ in the account, not in HOME.
	WriteFile(m.T, m.Bin+"/ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F %s/.ssh/config \"$@\"\n", Need(m.T, "ssh"), m.Home))
	WriteFile(m.T, m.Home+"/.ssh/config", ReadFile(m.Home+"/.ssh/config")+"Host "+name+"\n"+far.sshd.clientConfig())
	if home := m.Run("ssh", name, "echo $HOME"); home != other.Home {
		m.T.Fatalf("a login there has the home %s, which is not the test's", home)
	}
	return far
}

// Keys is the folder with the server's keys and its log, and the client's "known".
func (f *Far) Keys() string { return f.sshd.dir }

// Address is where the server listens.
func (f *Far) Address() string { return f.sshd.address }

// Logins counts the connections that the server has accepted since it started.
func (f *Far) Logins() int { return strings.Count(ReadFile(f.sshd.dir+"/log"), "Accepted publickey") }

// ip is an end's address, in the range that is kept for benchmarks and routed nowhere. The near end is 1.
func (f *Far) ip(end int) string { return fmt.Sprintf("198.18.%d.%d", f.wire, end) }

func (f *Far) onBothEnds(line func(device, own, other string) string) {
	f.T.Helper()
	if f.wire == 0 {
		f.T.Skip("this needs network namespaces")
	}
	Must(f.T, f.near.life.boot.privileged(line("wire"+strconv.Itoa(f.wire), f.ip(1), f.ip(2))))
	Must(f.T, f.life.boot.privileged(line("wire0", f.ip(2), f.ip(1))))
}

func (f *Far) plugIn() {
	f.T.Helper()
	// The far end's namespace is named by a process that only the test's own namespace sees.
	cmd := f.near.life.boot.inNetwork(fmt.Sprintf("ip link del wire%d; ip link add name wire%[1]d type veth peer name wire0 netns %d",
		f.wire, f.life.boot.init.Process.Pid))
	if output, err := cmd.CombinedOutput(); err != nil {
		f.T.Skipf("two machines cannot be joined, which needs root: %v: %s", err, output)
	}
	f.onBothEnds(func(device, own, _ string) string {
		return fmt.Sprintf("ip address add %s/24 dev %s && ip link set %[2]s up", own, device)
	})
}

// Cut drops every packet between the two, in silence: each end sends to a card that is not there.
func (f *Far) Cut() {
	f.T.Helper()
	f.onBothEnds(func(device, _, other string) string {
		return fmt.Sprintf("ip neighbour replace %s lladdr 02:00:00:00:00:01 dev %s nud permanent", other, device)
	})
}

// Mend undoes Cut.
func (f *Far) Mend() {
	f.T.Helper()
	f.onBothEnds(func(device, _, other string) string { return "ip neighbour del " + other + " dev " + device })
}

// Freeze stops every process of the machine, whose kernel goes on taking packets. It returns what thaws them.
func (f *Far) Freeze() (thaw func()) {
	f.T.Helper()
	if !f.Isolated() {
		f.T.Skip("this needs a PID namespace")
	}
	frozen := f.life.boot.processes()
	signal := func(which syscall.Signal) {
		for _, process := range frozen {
			Must(f.T, process.Signal(which))
		}
	}
	signal(syscall.SIGSTOP)
	return func() { signal(syscall.SIGCONT) }
}

// Restart cuts the far machine's power, and boots it again with its server.
func (f *Far) Restart() {
	f.T.Helper()
	f.Machine.Restart()
	if f.wire != 0 {
		f.plugIn()
	}
	f.sshd.start()
}

// Reconnect joins the two again after the near one has restarted.
func (f *Far) Reconnect() {
	f.T.Helper()
	if f.wire != 0 {
		_ = f.life.boot.privileged("ip link del wire0") // it may have gone with its other end
		f.plugIn()
	}
}
