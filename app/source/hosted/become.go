package hosted

import (
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform"
)

// BecomeRole is the first argument with which the supervisor starts its child.
const BecomeRole = "become-agent"

// SuperviseRole is the first argument with which a pane starts the supervisor.
const SuperviseRole = "supervise"

// Supervise replaces this process with the supervisor, as the parent of all that the agent will leave behind. It returns only an error.
func Supervise(argv []string) error {
	platform.AdoptOrphans()
	return platform.Execute(argv[0], argv, os.Environ())
}

// lifeLockFD is where the supervisor has opened the life lock.
const lifeLockFD = 9

// BecomeAgent runs in a pane, as the supervisor's child. It takes the life lock,
// records the run, and replaces this process with the agent. It returns only an error.
func BecomeAgent(dir, token, socket string) error {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return fmt.Errorf("the launch was called off: %w", err)
	}
	defer conn.Close()
	var given orders
	if err := gob.NewDecoder(conn).Decode(&given); err != nil {
		return fmt.Errorf("the launch was called off: %w", err)
	}
	if err = recordRun(folder(dir), token, given); err == nil {
		_, _ = conn.Write([]byte(startingReply))
		err = execute(given)
	}
	// With no exit file, the supervisor closes the pane and records nothing.
	_ = os.Remove(folder(dir).exitFile(token))
	_, _ = conn.Write([]byte(err.Error()))
	return err
}

func recordRun(dir folder, token string, given orders) error {
	if err := takeLifeLock(); err != nil {
		return err
	}
	// An agent can outlive a killed supervisor, and so its lock.
	if earlier, err := dir.readRun(); err == nil {
		if alive, _ := earlier.Agent.Alive(); alive {
			return errAlreadyRunning
		}
	}
	if err := os.Chdir(given.Dir); err != nil {
		return fmt.Errorf("its folder cannot be entered: %w", err)
	}
	supervisor, err := platform.Inspect(os.Getppid())
	if err != nil {
		return err
	}
	self, err := platform.Inspect(os.Getpid())
	if err != nil {
		return err
	}
	for _, path := range []string{dir.reportFile(), dir.exitFile(token)} {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return safefile.Explain(err)
		}
	}
	_ = os.Remove(dir.askedFile()) // most runs leave none
	current := run{
		Token: token, Supervisor: supervisor.Process, Agent: self.Process, Pane: os.Getenv("TMUX_PANE"),
		Started: time.Now(), Conversation: given.Conversation,
	}
	if err := safefile.WriteJSON(dir.runFile(), current); err != nil {
		return err
	}
	dir.clearExits(token)
	safefile.Touch(given.Changed)
	return nil
}

var errAlreadyRunning = errors.New("it is already running")

// takeLifeLock locks the supervisor's open file, so the lock lasts as long as
// the supervisor does. The agent does not inherit it: a daemon that it left
// behind would hold the builder for ever.
func takeLifeLock() error {
	// A reader that asks whether the lock is held holds it for an instant.
	for range 20 {
		if taken, err := platform.LockInherited(lifeLockFD); taken || err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return errAlreadyRunning
}

func execute(given orders) error {
	// A shell's background command ignores these two. Handled signals, unlike
	// ignored ones, return to their default in the new program.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT)
	env := platform.ParseEnvironment(given.Env)
	// The terminal is tmux, whichever one the builder was spawned from. It passes 24-bit colour on, or the nearest that there is.
	for _, name := range []string{"TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION"} {
		env[name] = os.Getenv(name)
	}
	env["COLORTERM"] = "truecolor"
	err := platform.Execute(given.Program, given.Argv, env.List())
	if errors.Is(err, syscall.ENOEXEC) { // a script with no #! line, which a shell would run
		err = platform.Execute("/bin/sh", append([]string{"sh", given.Program}, given.Argv[1:]...), env.List())
	}
	return fmt.Errorf("%s cannot be run: %w", given.Program, err)
}
