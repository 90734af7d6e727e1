//go:build unix

package platform

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	loginShellTimeout = 10 * time.Second
	// One answer serves a queue of revives, yet an edited start-up file is soon noticed.
	loginAnswerLife = 30 * time.Second
	// Start-up files may print greetings; the variables stand between two marks.
	environmentMark = "--muster-environment--"
)

var login struct {
	sync.Mutex
	env  Environment
	err  error
	read time.Time
}

// LoginEnvironment returns what a new terminal of the user's would have. If the
// shell does not answer, it returns this process's environment and the cause.
func LoginEnvironment(ctx context.Context) (Environment, error) {
	login.Lock()
	defer login.Unlock()
	if time.Since(login.read) > loginAnswerLife {
		login.env, login.err = askLoginShell(context.WithoutCancel(ctx), CurrentEnvironment())
		login.read = time.Now()
	}
	return maps.Clone(login.env), login.err
}

// ForgetLoginEnvironment makes the next call ask the shell again, so that a
// retry sees the fix that a failure asked for.
func ForgetLoginEnvironment() {
	login.Lock()
	defer login.Unlock()
	login.read = time.Time{}
}

// LoginPath returns the PATH that the shell's start-up files give by themselves, as they must at login.
func LoginPath(ctx context.Context) (string, error) {
	bare := CurrentEnvironment()
	bare["PATH"] = "/usr/local/bin:/usr/bin:/bin"
	env, err := askLoginShell(ctx, bare)
	return env["PATH"], err
}

func askLoginShell(ctx context.Context, given Environment) (Environment, error) {
	ctx, cancel := context.WithTimeout(ctx, loginShellTimeout)
	defer cancel()
	shell := UserShell()
	// A login shell, then an interactive one: bash reads its profile only as
	// the first and .bashrc only as the second.
	report := fmt.Sprintf("echo %[1]s; /usr/bin/env -0; echo %[1]s", environmentMark)
	cmd := exec.CommandContext(ctx, shell, "-l", "-c", "exec "+QuoteCommand([]string{shell, "-i", "-c", report}))
	cmd.Env = given.List()
	cmd.Dir, _ = os.UserHomeDir()
	// With no terminal of its own, the shell cannot seize the caller's.
	OwnSession(cmd)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A start-up file may leave a daemon holding the pipe.
	cmd.WaitDelay = 200 * time.Millisecond
	var output bytes.Buffer
	err := RunPrinting(cmd, &output)

	parts := bytes.Split(output.Bytes(), []byte(environmentMark+"\n"))
	if len(parts) < 3 {
		cause := cmp.Or(ctx.Err(), err, fmt.Errorf("it printed nothing"))
		return given, fmt.Errorf("the login shell %s did not give its environment (%w); check its start-up files", shell, cause)
	}
	env := ParseEnvironment(strings.Split(string(parts[1]), "\x00"))
	// Debian's /etc/profile replaces PATH outright.
	env["PATH"] = JoinPaths(env["PATH"], given["PATH"])
	return env, nil
}

// UserShell returns the user's shell.
func UserShell() string { return cmp.Or(os.Getenv("SHELL"), accountShell(), "/bin/sh") }

// accountShell is the shell in the user's account, for a start at login that was given no SHELL.
func accountShell() string {
	accounts, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(strings.TrimSpace(line), ":"); len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) {
			return fields[6]
		}
	}
	return ""
}
