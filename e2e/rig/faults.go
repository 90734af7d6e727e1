package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/muster-app/muster/platform"
)

// processes returns those with the scratch home, which only the test's can have, whose command line passes a test.
func (m *Machine) processes(passes func(argv []string) bool) (ours []platform.Process) {
	table, _ := platform.Processes()
	for _, process := range table {
		if argv := process.Argv(); len(argv) > 0 && passes(argv) {
			environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", process.PID))
			if bytes.Contains(append([]byte{0}, environ...), []byte("\x00HOME="+m.Home+"\x00")) {
				ours = append(ours, process.Process)
			}
		}
	}
	return ours
}

// Runs reports whether some process of the machine has a command line that passes a test.
func (m *Machine) Runs(passes func(argv []string) bool) bool { return len(m.processes(passes)) > 0 }

// KillAll kills such processes.
func (m *Machine) KillAll(passes func(argv []string) bool) {
	for _, process := range m.processes(passes) {
		_ = process.Signal(syscall.SIGKILL)
	}
}

// endEveryProcess stands in for the end of a boot where namespaces are not allowed.
func (m *Machine) endEveryProcess() {
	all := func([]string) bool { return true }
	for m.Runs(all) {
		// Frozen first, so that none sees another die.
		for _, process := range m.processes(all) {
			_ = process.Signal(syscall.SIGSTOP)
		}
		m.KillAll(all)
	}
}

// Unmount undoes Mount.
func (m *Machine) Unmount(dir string) {
	m.T.Helper()
	Must(m.T, m.life.boot.privileged("umount --lazy "+dir))
}

// PutStateOnASmallDisk gives Muster's folder a disk that outlasts restarts, and reports whether it could, which needs root. Call it first.
func (m *Machine) PutStateOnASmallDisk() bool {
	m.T.Helper()
	Must(m.T, os.Mkdir(m.MusterHome, 0o700))
	if !m.Isolated() || syscall.Mount("tmpfs", m.MusterHome, "tmpfs", 0, "size=16m,mode=700") != nil {
		m.T.Log("there is no small disk, so no round has a full or a read-only one")
		return false
	}
	m.life.disk = m.MusterHome
	m.Restart()
	return true
}

// SkewVariable holds the seconds by which the clock of a Skewed muster is off.
const SkewVariable = "CLOCK_SKEW"

const skewedClock = `
var clockSkew = func() int64 {
	text, _ := syscall.Getenv("` + SkewVariable + `")
	seconds, _ := atoi(text)
	return int64(seconds)
}()
`

// Skewed builds the headless muster on a standard library whose clock can be set:
// a test may not set the machine's, and a Go program reads that past any shim.
func Skewed(t testing.TB) string {
	t.Helper()
	program, err := buildSkewed()
	Must(t, err)
	return program
}

var buildSkewed = sync.OnceValues(func() (string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	source, dir := filepath.Join(strings.TrimSpace(string(root)), "src", "time", "time.go"), filepath.Join(binaries, "skewed")
	const reading = "func Now() Time {\n\tsec, nsec, mono := runtimeNow()\n"
	text := ReadFile(source)
	if err != nil || !strings.Contains(text, reading) {
		return "", errors.Join(fmt.Errorf("%s does not read the clock as it did", source), err)
	}
	text = strings.NewReplacer(reading, reading+"\tsec += clockSkew\n", "\npackage time\n",
		"\npackage time\n\nimport \"syscall\"\n").Replace(text) + skewedClock
	err = errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(dir+"/time.go", []byte(text), 0o644),
		os.WriteFile(dir+"/overlay.json", fmt.Appendf(nil, `{"Replace": {%q: %q}}`, source, dir+"/time.go"), 0o644))
	if err != nil {
		return "", err
	}
	return dir + "/muster", Build(dir+"/muster", ".", []string{"CGO_ENABLED=0"}, "-tags", "headless", "-overlay", dir+"/overlay.json")
})
