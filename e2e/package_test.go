//go:build release

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

// pack runs one of the packaging's jobs on the checkout, and returns the folder with what it made.
func pack(t *testing.T, job string) string {
	t.Helper()
	dist := t.TempDir()
	if output, err := exec.Command(rig.Checkout()+"/assets/package/build", job, dist).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return dist
}

// strangers returns a machine with no muster but what is installed on it.
func strangers(t *testing.T) *rig.Machine {
	t.Helper()
	m := newMachine(t).With("MUSTER_HOME=")
	rig.Must(t, os.Remove(m.Bin+"/muster"))
	return m
}

// recoverAtLogin restarts the machine, starts what launch at login names as a desktop would, and presses Recover All.
func recoverAtLogin(m *rig.Machine, id string, start int) {
	m.T.Helper()
	m.Restart()
	desktop := m.LogInFully()
	desktop.In("/").Start("gio", "launch", m.Home+"/.config/autostart/muster.desktop")
	desktop.Press(desktop.AwaitNotice(1, "1 builder stopped — Recover?"), "Recover All")
	expect.Equal(m.T, "its conversation", rig.After(m.AwaitStarts(id, start).Args, "--resume"),
		rig.After(m.Starts(id)[0].Args, "--session-id"))
}

func awaitListed(m *rig.Machine, muster, words string) {
	m.T.Helper()
	rig.Await(m.T, "the list says "+words, func() bool { return strings.Contains(m.Run(muster, "list"), words) })
}

func TestThePackagesInstallUpgradeAndLeaveBuildersAlone(t *testing.T) {
	m := strangers(t)
	dist, root := pack(t, "linux"), m.Root+"/system"
	debs, _ := filepath.Glob(dist + "/muster_*.deb")
	dpkg := func(args string) {
		m.Shell(fmt.Sprintf(
			"mkdir -p %s/var/lib/dpkg; PATH=$PATH:/usr/sbin:/sbin dpkg --root=%[1]s --log=/dev/null --force-depends --force-not-root %s",
			root, args,
		))
	}
	dpkg("--install " + debs[0])
	share, muster := root+"/usr/share", root+"/usr/bin/muster"
	m.Run(rig.Need(t, "desktop-file-validate"), share+"/applications/muster.desktop")
	m.Shell("appstreamcli validate --no-net " + share + "/metainfo/*.xml")
	page := m.Try("man", "--warnings", "-l", share+"/man/man1/muster.1.gz")
	expect.Contains(t, page.Stdout, "machine add NAME", "--include-stale")
	expect.Equal(t, "the manual's warnings", page.Stderr, "")
	expect.Contains(t, rig.ReadFile(share+"/doc/muster/NOTICES"), "fyne.io/fyne/v2", "modernc.org/sqlite",
		"The Go standard library", "SIL OPEN FONT LICENSE")
	m.In(share).Shell("bash -n bash-completion/completions/muster; " +
		"ls zsh/*/_muster fish/*/muster.fish icons/hicolor/*/apps/muster.* doc/muster/copyright ../lib/muster/*-amd64 " +
		"../lib/muster/*-arm64")
	// Each library that the program loads comes from a package that it depends on.
	for library := range strings.FieldsSeq(m.Shell("objdump -p " + muster + " | awk '/NEEDED/ {print $2}'")) {
		expect.Contains(t, m.Run("dpkg-deb", "--field", debs[0], "Depends"),
			m.Shell("dpkg -S '*/"+library+"' | grep -v cross | sed -n '1s/[:,].*//p'"))
	}

	m.Run(muster, "autostart", "on")
	m.Run(muster, "spawn", "--id", "a", "--prompt", "hello")
	awaitListed(m, muster, "idle")
	recoverAtLogin(m, "a", 2)
	awaitListed(m, muster, "idle")
	before := m.Run(muster, "list", "--json")
	pid := rig.Decode[rig.Listing](m, before).Builders[0].PID

	m.In(m.Root).Shell(
		"dpkg-deb -R " + debs[0] + " next; sed -i 's/^Version: .*/Version: 99/' next/DEBIAN/control; dpkg-deb -Znone -b next next.deb",
	)
	dpkg("--install " + m.Root + "/next.deb")
	expect.Equal(t, "the builder after an upgrade", rig.Decode[rig.Listing](m, m.Run(muster, "list", "--json")).Builders[0].PID, pid)
	// The tray is the old program still, whose file has been replaced.
	m.Signal("KILL", pid)
	awaitListed(m, muster, "stopped")
	expect.Contains(
		t,
		m.Run("curl", "-s", "--unix-socket", m.Home+"/.local/share/muster/run/api.sock", "-d",
			`{"id":"a","workspace":"`+m.Dir+`"}`, "http://localhost/api/actions/start"),
		`"status":"idle"`,
	)
	recoverAtLogin(m, "a", 4)
	awaitListed(m, muster, "idle")
	pid = rig.Decode[rig.Listing](m, m.Run(muster, "list", "--json")).Builders[0].PID

	dpkg("--purge muster")
	expect.Equal(t, "the program, and the builder", fmt.Sprint(rig.Exists(muster), m.Alive(pid)), "false true")
	expect.Contains(t, rig.ReadFile(m.Home+"/.config/autostart/muster.desktop"), "TryExec="+muster)
	m.In(m.Root).Shell("tar xzf " + dist + "/*.tar.gz && ./muster-*/install.sh && rm -r muster-*")
	muster = m.Home + "/.local/bin/muster"
	expect.Equal(t, "the builder under the tarball's program", rig.Decode[rig.Listing](m, m.Run(muster, "list", "--json")).Builders[0].PID,
		pid)
	recoverAtLogin(m, "a", 5)
}

func TestTheREADMEsCommandsWorkFromAClone(t *testing.T) {
	m := strangers(t)
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	rig.Must(t, err)
	folders := strings.Split(strings.TrimSpace(string(caches)), "\n")
	clone := m.Root + "/clone"
	m.Run("git", "-c", "safe.directory=*", "clone", "-q", "file://"+filepath.Clean(rig.Checkout()), clone)
	m = m.With("GOCACHE="+folders[0], "GOMODCACHE="+folders[1], "GOPROXY=off",
		"PATH="+m.Home+"/.local/bin:"+folders[2]+"/bin:"+m.Env["PATH"])
	at, ran := m.In(clone), 0
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(rig.ReadFile(rig.Checkout()+"/README.md"), -1) {
		for line := range strings.Lines(block[1]) {
			command, _, _ := strings.Cut(line, "#")
			command, ran = strings.TrimSpace(command), ran+1
			switch {
			case command == "make run":
				desktop := m.LogInFully()
				running := desktop.In(clone).Start("make", "run")
				rig.AwaitLong(t, "it has built, and has its menu", func() bool {
					return len(desktop.Menu().Children) > 0 || running.Ended()
				})
				desktop.AwaitWindow("Muster")
				desktop.Choose("Quit")
				rig.Await(t, "it has quit", running.Ended)
				at = desktop.In(clone)
			case command == "make check", command == "make test":
				expect.Contains(t, at.Shell(command+" -n"), "go test") // CI runs both
			case strings.HasPrefix(command, "cd "):
				rig.Must(t, os.RemoveAll(clone))
				at = at.In(m.Dir)
			case strings.HasPrefix(command, "muster attach"):
				at.Start("xterm", "-e", "sh", "-c", command)
				rig.Await(t, "it is attached", func() bool {
					return at.Try("tmux", "-S", m.Home+"/.local/share/muster/run/tmux.sock", "list-clients").Stdout != ""
				})
			default:
				at.Shell(command)
			}
		}
	}
	expect.Equal(t, "the README has its commands", ran >= 7, true)
	awaitListed(m, "muster", "idle")
	recoverAtLogin(m, "fix-login", 2)

	m.Run(rig.Checkout()+"/assets/package/install.sh", "--remove")
	expect.Equal(t, "what is left of it", m.Shell("cd ~/.local; find . -path ./share/muster -prune -o -type f -print"), "")
	expect.Equal(t, "its state", rig.Exists(m.Home+"/.local/share/muster/state.db"), true)
}
