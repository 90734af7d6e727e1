package system

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/muster-app/muster/platform"
)

// Command is a program to run. It gets no terminal, and when its context ends, so does all that it has started.
type Command struct {
	Argv []string
	Dir  string
	Env  platform.Environment
	// Input, Output and Errors may each be nil.
	Input          io.Reader
	Output, Errors io.Writer
	// Log, if set, takes the place of Output and Errors. Unlike them, it serves a daemon that the command leaves behind.
	Log *os.File
	// IsClient marks a command whose server must outlive it, and may hold its pipes.
	IsClient bool
	// Started, if set, is told its pid. It is not called for a command with a Log.
	Started func(pid int)
}

func run(ctx context.Context, command Command) error {
	cmd := exec.CommandContext(ctx, command.Argv[0], command.Argv[1:]...)
	cmd.Dir = command.Dir
	cmd.Env = command.Env.List()
	cmd.Stdin = command.Input
	if command.IsClient {
		platform.OwnSession(cmd)
		cmd.WaitDelay = 200 * time.Millisecond
	} else {
		platform.CancelWithFamily(cmd)
		cmd.WaitDelay = time.Second
	}
	if command.Log != nil {
		cmd.Stdout = command.Log
		cmd.Stderr = command.Log
		return cmd.Run()
	}
	cmd.Stderr = command.Errors
	if command.Output == nil {
		command.Output = io.Discard
	}
	wait, err := platform.StartPrinting(cmd, command.Output)
	if err != nil {
		return err
	}
	if command.Started != nil {
		command.Started(cmd.Process.Pid)
	}
	err = wait()
	// What it has left behind may have kept a pipe open.
	if cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return nil
	}
	return err
}

// Capture runs a command, and returns what it printed on each stream, also with an error.
func Capture(ctx context.Context, command Command) (output, complaints string, err error) {
	var stdout, stderr strings.Builder
	command.Output = &stdout
	command.Errors = &stderr
	err = Run(ctx, command)
	return stdout.String(), stderr.String(), err
}

// ExitStatus returns the status behind Run's error, or -1 if the program did not end by itself.
func ExitStatus(err error) int {
	var exit interface{ ExitCode() int }
	if errors.As(err, &exit) {
		return exit.ExitCode()
	}
	return -1
}
