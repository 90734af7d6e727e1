//go:build unix

package platform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/muster-app/muster/platform/slow"
)

const (
	// One answer serves a queue of revives, yet an edited start-up file is soon noticed.
	loginAnswerLife = 30 * time.Second
	// Start-up files may print greetings; the variables stand between two marks.
	environmentMark = "--muster-environment--"
	// readingVariable lets a start-up file leave out what needs a terminal.
	readingVariable = "MUSTER_READING_ENVIRONMENT"
)

// loginAsk is one run of the login shell, which all who want its answer share.
type loginAsk struct {
	callOff context.CancelFunc
	done    chan struct{}
	// These are set once done is closed.
	env      Environment
	err      error
	answered time.Time
}

var login struct {
	sync.Mutex // guards ask
	ask        *loginAsk
}

// LoginEnvironment returns what a new terminal of the user's would have, however long the shell takes.
// With an error it returns this process's environment, in which no agent may be started.
func LoginEnvironment(ctx context.Context) (Environment, error) {
	ctx, over := slow.Wait(ctx, "your login shell")
	defer over()
	for ctx.Err() == nil {
		ask := currentLoginAsk()
		select {
		case <-ask.done:
			if !errors.Is(ask.err, context.Canceled) {
				return maps.Clone(ask.env), ask.err
			}
			// Another caller has cancelled it.
		case <-ctx.Done():
			// A shell that the user has given up on may hang for good. After a mere look it goes on, to serve the next.
			if errors.Is(ctx.Err(), context.Canceled) {
				ask.end()
			}
		}
	}
	return CurrentEnvironment(), context.Cause(ctx)
}

func currentLoginAsk() *loginAsk {
	login.Lock()
	defer login.Unlock()
	if login.ask != nil && !login.ask.outdated() {
		return login.ask
	}
	ctx, cancel := context.WithCancel(context.Background())
	ask := &loginAsk{callOff: cancel, done: make(chan struct{})}
	go func() {
		defer close(ask.done)
		defer cancel()
		ask.env, ask.err = askLoginShell(ctx, CurrentEnvironment())
		ask.answered = time.Now()
	}()
	login.ask = ask
	return ask
}

func (a *loginAsk) finished() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

func (a *loginAsk) outdated() bool {
	return a.finished() && (errors.Is(a.err, context.Canceled) || time.Since(a.answered) > loginAnswerLife)
}

func (a *loginAsk) end() {
	a.callOff()
	<-a.done
}

// ForgetLoginEnvironment makes the next call ask the shell again, so that a
// retry sees the fix that a failure asked for.
func ForgetLoginEnvironment() {
	login.Lock()
	defer login.Unlock()
	if login.ask != nil && login.ask.finished() {
		login.ask = nil
	}
}

// EndLoginShell ends a shell that has yet to answer, so that it does not outlive this process.
func EndLoginShell() {
	login.Lock()
	defer login.Unlock()
	if login.ask != nil {
		login.ask.end()
	}
}

// LoginPath returns the PATH that the shell's start-up files give by themselves, as they must at login.
func LoginPath(ctx context.Context) (string, error) {
	ctx, over := slow.Wait(ctx, "your login shell")
	defer over()
	bare := CurrentEnvironment()
	bare["PATH"] = "/usr/local/bin:/usr/bin:/bin"
	env, err := askLoginShell(ctx, bare)
	return env["PATH"], err
}

func askLoginShell(ctx context.Context, given Environment) (Environment, error) {
	// One plain command, which shells of every family read alike.
	report := fmt.Sprintf(`/bin/sh -c "echo %[1]s; /usr/bin/env -0; echo %[1]s"`, environmentMark)
	env, err := runLoginShell(ctx, given, report, nil)
	if err != nil && ctx.Err() == nil {
		// A start-up file that ends in `exec fish` drops the command, and the new shell reads its input instead.
		// That is not offered at first, since a start-up file that asks a question would take it for the answer.
		env, err = runLoginShell(ctx, given, report, strings.NewReader(report+"\n"))
	}
	if ctx.Err() != nil {
		return given, context.Cause(ctx)
	}
	if err != nil {
		return given, fmt.Errorf("the login shell %s did not give its environment (%w); "+
			"check its start-up files, and have them skip what needs a terminal where %s is set", UserShell(), err, readingVariable)
	}
	delete(env, readingVariable)
	// Debian's /etc/profile replaces PATH outright.
	env["PATH"] = JoinPaths(env["PATH"], given["PATH"])
	return env, nil
}

func runLoginShell(ctx context.Context, given Environment, report string, input io.Reader) (Environment, error) {
	output, err := askShell(ctx, given, report, input)
	parts := bytes.Split(output, []byte(environmentMark+"\n"))
	if len(parts) < 3 {
		return nil, cmp.Or(err, errors.New("it printed nothing"))
	}
	return ParseEnvironment(strings.Split(string(parts[1]), "\x00")), nil
}

// askShell runs a line as a new terminal of the user's would, and returns all that is printed.
func askShell(ctx context.Context, given Environment, line string, input io.Reader) ([]byte, error) {
	shell := UserShell()
	// A login shell, then an interactive one: bash reads its profile only as
	// the first and .bashrc only as the second.
	cmd := exec.CommandContext(ctx, shell, "-l", "-c", "exec "+QuoteCommand([]string{shell, "-i", "-c", line}))
	if name := filepath.Base(shell); strings.HasSuffix(name, "csh") {
		// The C shells take -l only by itself. A dash before their name means the same.
		cmd.Args = append([]string{"-" + name}, cmd.Args[2:]...)
	}
	cmd.Env = append(given.List(), readingVariable+"=1")
	cmd.Stdin = input
	cmd.Dir, _ = os.UserHomeDir()
	// With no terminal of its own, the shell cannot seize the caller's.
	OwnSession(cmd)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A start-up file may leave a daemon holding the pipe.
	cmd.WaitDelay = 200 * time.Millisecond
	var output bytes.Buffer
	err := RunPrinting(cmd, &output)
	return output.Bytes(), err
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
