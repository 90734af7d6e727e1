package hosted

import (
	"context"
	_ "embed" // for the supervisor
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tmux"
	"github.com/muster-app/muster/platform"
)

//go:embed supervisor.sh
var supervisorScript []byte

const (
	launchTimeout = 20 * time.Second
	// startingReply is the pane's word that it is about to become the agent.
	// Anything after it, or instead of it, is an error.
	startingReply = "starting\n"
)

// leftRunningError is a start that did not succeed, though an agent may be running. Nothing is undone after one.
type leftRunningError struct{ error }

func (e *leftRunningError) Unwrap() error { return e.error }

func leftRunning(err error) bool {
	_, running := errors.AsType[*leftRunningError](err)
	return running
}

// orders is what a pane needs to become the agent. They travel over a private
// socket: a process list would show arguments, and a file would store secrets.
// Once the socket is closed, a pane that tmux opens late finds no orders and ends.
type orders struct {
	Program      string
	Argv, Env    []string
	Dir          string
	Conversation string
	// Changed is the file to touch for whoever watches.
	Changed string
}

// prepare turns a launch into orders. It checks all that can be checked before anything starts.
func (s *Source) prepare(record store.Record, launch agent.Launch) (orders, error) {
	launch.Support = s.paths.Support()
	command, err := record.Agent.Agent().Command(launch)
	if err != nil {
		return orders{}, err
	}
	program, err := platform.FindProgram(command.Argv[0], launch.Env["PATH"], launch.Dir)
	if err != nil {
		return orders{}, err
	}
	env := maps.Clone(launch.Env)
	maps.Copy(env, command.Env)
	maps.Copy(env, platform.Environment{
		"PWD": launch.Dir, "MUSTER_BUILDER": record.ID, "MUSTER_WORKSPACE": record.Workspace, "MUSTER_ARCHITECT": record.Architect,
		agent.ReportVariable: s.folder(record.Key).reportFile(),
	})
	if delete(env, threadVariable); safefile.Exists(s.folder(record.Key).threadFile()) {
		env[threadVariable] = s.folder(record.Key).threadFile()
	}
	if s.paths.Home != "" {
		env["MUSTER_HOME"] = s.paths.Home
	}
	return orders{Program: program, Argv: command.Argv, Env: env.List(), Dir: launch.Dir, Conversation: launch.Conversation, Changed: s.paths.Changed()}, nil
}

// launch returns once the agent's program runs.
func (s *Source) launch(ctx context.Context, record store.Record, given orders) error {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	self, err := platform.Self()
	if err != nil {
		return err
	}
	supervisor := filepath.Join(s.paths.Support(), "supervisor.sh")
	if err := safefile.Ensure(supervisor, supervisorScript); err != nil {
		return err
	}
	token, dir := store.NewKey(), s.folder(record.Key)
	socket, err := s.paths.Socket(token)
	if err != nil {
		return err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return safefile.Explain(err)
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()

	window := tmux.Window{
		Session: record.Key, Dir: record.Dir, Label: strings.TrimSuffix(record.ID+" · "+builder.Shorten(record.Title, 60), " · "),
		Argv: []string{"/bin/sh", supervisor, self, string(dir), token, socket},
	}
	if record.Agent.Agent().Traits().ReadTitle != nil {
		window.TitleFile = dir.reportFile()
	}
	if err := s.tmux.Open(ctx, window); err != nil {
		return err
	}
	conn, err := listener.Accept()
	if err != nil {
		return fmt.Errorf("tmux opened a pane, but it never asked for its command (%w); nothing was started", context.Cause(ctx))
	}
	defer conn.Close()
	return handOver(conn, given)
}

// handOver sends the orders. The other end closes when the agent's program replaces it.
func handOver(conn net.Conn, given orders) error {
	_ = conn.SetDeadline(time.Now().Add(launchTimeout))
	sendErr := gob.NewEncoder(conn).Encode(given)
	reply, err := io.ReadAll(conn)
	cause, starting := strings.CutPrefix(string(reply), startingReply)
	switch {
	case cause == errAlreadyRunning.Error():
		return &leftRunningError{errAlreadyRunning}
	case cause != "":
		return errors.New(cause)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return &leftRunningError{errors.New("its pane did not say whether the agent started; `muster list` will show")}
	case !starting:
		return errors.Join(errors.New("its pane ended before the agent started"), sendErr)
	}
	return nil
}
