package rig

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// StartSystemd starts a real systemd for the machine's user, with its bus, and returns its pid. Only root can give it
// control groups of its own, so for others the test is skipped. It ends with the boot.
func (m *Machine) StartSystemd() (pid int) {
	m.T.Helper()
	hierarchy := cgroupMount()
	group := filepath.Join(hierarchy, filepath.Base(m.Root))
	if hierarchy == "" || !m.Isolated() || os.MkdirAll(group, 0o755) != nil {
		m.T.Skip("a systemd of the test's own needs root and the unified control groups")
	}
	m.T.Cleanup(func() {
		m.powerOff()
		removeGroups(group)
	})
	runtime := "/run/user/0"
	m.Mount("-t", "tmpfs", "tmpfs", "/run")
	m.Mount("-t", "cgroup2", "cgroup2", "/sys/fs/cgroup")
	m.Shell("mkdir -p /run/systemd/system; mkdir -pm 700 " + runtime)
	WriteFile(m.T, m.Home+"/.config/systemd/user/dbus.socket", "[Socket]\nListenStream=%t/bus\n")
	WriteFile(m.T, m.Home+"/.config/systemd/user/dbus.service",
		"[Unit]\nRequires=dbus.socket\n[Service]\n"+
			"ExecStart=/usr/bin/dbus-daemon --session --address=systemd: --nofork --systemd-activation\n")
	WriteFile(m.T, m.Home+"/.config/systemd/user/test.target", "[Unit]\nWants=dbus.service\n")
	m.Env["XDG_RUNTIME_DIR"] = runtime
	join := "echo $$ >/sys/fs/cgroup/" + filepath.Base(group) + "/cgroup.procs; exec /lib/systemd/systemd --user --unit test.target"
	pid = m.With("DBUS_SESSION_BUS_ADDRESS=").Start("/bin/sh", "-ec", join).PID
	Await(m.T, "systemd is on its bus", func() bool {
		return m.Try("busctl", "--address=unix:path="+runtime+"/bus", "status", "org.freedesktop.systemd1").Status == 0
	})
	return pid
}

// ScopeOf returns the unit that a process of the machine is in.
func (m *Machine) ScopeOf(pid int) string {
	m.T.Helper()
	return m.Shell(`basename "$(grep ^0:: /proc/` + strconv.Itoa(pid) + `/cgroup)"`)
}

func cgroupMount() string {
	for line := range strings.Lines(ReadFile("/proc/self/mounts")) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[2] == "cgroup2" {
			return fields[1]
		}
	}
	return ""
}

// removeGroups removes a control group that has no process left, the innermost first.
func removeGroups(top string) {
	var groups []string
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			groups = append(groups, path)
		}
		return nil
	})
	for _, group := range slices.Backward(groups) {
		_ = os.Remove(group)
	}
}
