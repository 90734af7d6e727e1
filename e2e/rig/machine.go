package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/muster-app/muster/platform"
)

// Machine is a scratch computer with one user. Its programs get Env and nothing else.
type Machine struct {
	T testing.TB
	// Root holds everything: Home, MusterHome, Bin (first on PATH) and the repositories.
	Root, Home, MusterHome, Bin string
	Env                         platform.Environment
	// Dir is where commands run.
	Dir string

	life *life
	// tmuxProgram is the test's own client, which a test's wrapper on the PATH does not hold up.
	tmuxProgram string
}

// life is shared by the views of a machine.
type life struct {
	boot    *boot
	desktop *Desktop
	// wires counts its cables to other machines.
	wires int
	// disk is where the test itself has mounted one.
	disk string
}

// NewMachine boots a machine, in namespaces of its own where they are allowed,
// with the stand-in agents on its PATH. Commands run in the repository "shop".
func NewMachine(t testing.TB) *Machine {
	t.Helper()
	m := NewPlainMachine(t)
	var err error
	if m.life.boot, err = newBoot(m.Root); err != nil {
		t.Logf("no namespaces (%v), so a restart only ends the test's processes", err)
	}
	return m
}

// NewPlainMachine is NewMachine without namespaces, whose cost would blur a benchmark.
func NewPlainMachine(t testing.TB) *Machine {
	t.Helper()
	// Not t.TempDir, whose names are too long for a socket.
	root, err := os.MkdirTemp("", "muster")
	Must(t, err)
	root, err = filepath.EvalSymlinks(root)
	Must(t, err)
	m := &Machine{T: t, Root: root, Home: root + "/home", MusterHome: root + "/muster", Bin: root + "/bin", Dir: root, life: &life{}}
	m.tmuxProgram = "/usr/bin/tmux"
	m.Env = platform.Environment{
		"HOME": m.Home, "MUSTER_HOME": m.MusterHome, "PATH": m.Bin + ":/usr/bin:/bin", "SHELL": "/bin/bash", "LANG": "C.UTF-8",
		"TERM": "xterm-256color", "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=" + root + "/no-bus",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + root + "/no-bus",
	}
	maps.Copy(m.Env, Instruments())
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("tray log:\n%s%s", m.TrayLog()+ReadFile(m.MusterHome+"/logs/serve.log"), ReadFile(m.MusterHome+"/logs/crash.log"))
		}
		m.powerOff()
		if m.life.disk != "" {
			_ = syscall.Unmount(m.life.disk, syscall.MNT_DETACH)
		}
		_ = exec.Command("chmod", "-R", "u+rwX", root).Run()
		_ = os.RemoveAll(root)
	})
	WriteFile(t, m.Home+"/.gitconfig",
		"[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n")
	// Debian's /etc/profile replaces PATH; a user's profile adds their own folder again.
	WriteFile(t, m.Home+"/.profile", "PATH="+m.Bin+":$PATH\n")
	Must(t, os.Mkdir(m.Bin, 0o755))
	for _, standIn := range []string{"claude", "worker"} {
		Must(t, os.Symlink(filepath.Join(Checkout(), "e2e/testdata/stand-ins", standIn), filepath.Join(m.Bin, standIn)))
	}
	Must(t, os.Symlink(Binary("muster"), m.Bin+"/muster"))
	m.Dir = m.Repository("shop")
	return m
}

// Isolated reports whether the machine has namespaces of its own.
func (m *Machine) Isolated() bool { return m.life.boot != nil }

// Mount runs a mount command in the machine, and skips the test where it cannot have mounts of its own.
func (m *Machine) Mount(args ...string) {
	m.T.Helper()
	if !m.Isolated() {
		m.T.Skip("mounting needs a mount namespace")
	}
	Must(m.T, m.life.boot.privileged("mount "+platform.QuoteCommand(args)))
}

func (m *Machine) powerOff() {
	if m.life.boot != nil {
		m.life.boot.end()
	}
	m.life.desktop.Close()
	m.life.desktop = nil
	m.endEveryProcess()
}

// Restart cuts the power and boots again.
func (m *Machine) Restart() {
	m.T.Helper()
	m.powerOff()
	if m.Isolated() {
		var err error
		m.life.boot, err = newBoot(m.Root)
		Must(m.T, err)
	}
}

// Occupy gives a pid from before the restart to an unrelated process, and reports whether it could.
func (m *Machine) Occupy(pid int) bool {
	m.T.Helper()
	if !m.Isolated() {
		return false
	}
	got := m.Shell(fmt.Sprintf(`while :; do sleep 1000 >/dev/null 2>&1 & [ $! -ge %d ] && break; kill $!; done; echo $!`, pid))
	return got == strconv.Itoa(pid)
}

// In returns a view of the machine whose commands run in another folder.
func (m *Machine) In(dir string) *Machine {
	view := *m
	view.Dir = dir
	return &view
}

// With returns a view of the machine whose commands get NAME=VALUE too. An empty value takes a variable away.
func (m *Machine) With(variables ...string) *Machine {
	view := *m
	view.Env = maps.Clone(m.Env)
	maps.Copy(view.Env, platform.ParseEnvironment(variables))
	maps.DeleteFunc(view.Env, func(_, value string) bool { return value == "" })
	return &view
}

// Command returns a command to run on the machine. It is killed after a long wait.
func (m *Machine) Command(argv ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), commandLife)
	m.T.Cleanup(cancel)
	return m.commandUntil(ctx, argv)
}

func (m *Machine) commandUntil(ctx context.Context, argv []string) *exec.Cmd {
	if program, err := platform.FindProgram(argv[0], m.Env["PATH"], m.Dir); err == nil {
		argv = slices.Concat([]string{program}, argv[1:])
	}
	dir := m.Dir
	if m.Isolated() {
		argv, dir = slices.Concat(m.life.boot.enter(m.Dir), argv), "/"
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, m.Env.List(), time.Second
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Status         int
	// Waits are what Muster said that it was waiting for. They are not in Stderr, since any busy machine brings some.
	Waits []string
}

var waitLine = regexp.MustCompile(`(?m)^muster: waiting for (.*); Ctrl-C cancels\n`)

func resultOf(stdout, stderr string, status int) Result {
	result := Result{Stdout: stdout, Stderr: waitLine.ReplaceAllString(stderr, ""), Status: status}
	for _, match := range waitLine.FindAllStringSubmatch(stderr, -1) {
		result.Waits = append(result.Waits, match[1])
	}
	return result
}

// Try runs a command, which may fail.
func (m *Machine) Try(argv ...string) Result { return m.Begin(argv...)() }

// Begin starts a command, and returns what waits for its end.
func (m *Machine) Begin(argv ...string) (wait func() Result) {
	cmd := m.Command(argv...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Start()
	return func() Result {
		if err != nil {
			return Result{Stderr: err.Error(), Status: -1}
		}
		_ = cmd.Wait() // the status tells
		return resultOf(stdout.String(), stderr.String(), cmd.ProcessState.ExitCode())
	}
}

// Run runs a command that must succeed, and returns its output.
func (m *Machine) Run(argv ...string) string {
	m.T.Helper()
	result := m.Try(argv...)
	if result.Status != 0 {
		m.T.Fatalf("%.300q: exit %d\n%s%s", argv, result.Status, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Shell runs a script that must succeed.
func (m *Machine) Shell(script string) string {
	m.T.Helper()
	return m.Run("/bin/sh", "-ec", script)
}

// Background is a command that was left running.
type Background struct {
	// PID is as the machine sees it.
	PID   int
	ended chan struct{}
}

// Ended reports whether the command has ended.
func (b *Background) Ended() bool {
	select {
	case <-b.ended:
		return true
	default:
		return false
	}
}

// Start leaves a command running.
func (m *Machine) Start(argv ...string) *Background {
	m.T.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	m.T.Cleanup(cancel)
	cmd := m.commandUntil(ctx, slices.Concat([]string{"/bin/sh", "-c", `echo $$; exec "$@" >/dev/null`, "sh"}, argv))
	output, err := cmd.StdoutPipe()
	Must(m.T, errors.Join(err, cmd.Start()))
	background := &Background{ended: make(chan struct{})}
	_, err = fmt.Fscan(output, &background.PID)
	Must(m.T, err)
	go func() {
		_ = cmd.Wait()
		close(background.ended)
	}()
	return background
}

// Signal signals processes of the machine.
func (m *Machine) Signal(signal string, pids ...int) {
	m.T.Helper()
	m.Shell("kill -s " + signal + " " + strings.Trim(fmt.Sprint(pids), "[]"))
}

// Alive reports whether a process of the machine runs.
func (m *Machine) Alive(pid int) bool {
	stat := m.Try("cat", fmt.Sprintf("/proc/%d/stat", pid))
	return stat.Status == 0 && !strings.Contains(stat.Stdout, ") Z ")
}

// Parent returns a process's parent.
func (m *Machine) Parent(pid int) int {
	m.T.Helper()
	parent, err := strconv.Atoi(m.Shell(fmt.Sprintf(`sed -n 's/^PPid:\s*//p' /proc/%d/status`, pid)))
	Must(m.T, err)
	return parent
}

// Repository makes a git repository with one commit.
func (m *Machine) Repository(name string) string {
	m.T.Helper()
	dir := filepath.Join(m.Root, name)
	WriteFile(m.T, dir+"/README.md", "# "+name+"\n")
	WriteFile(m.T, dir+"/web/index.html", "<p>hello</p>\n")
	WriteFile(m.T, dir+"/.gitignore", "*.ignored\nbuild/\n")
	m.In(dir).Shell("git init -q && git add . && git commit -qm Begin")
	return dir
}
