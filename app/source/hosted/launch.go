package hosted

import (
	"cmp"
	"context"
	_ "embed" // for the supervisor
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/tmux"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

//go:embed supervisor.sh
var supervisorScript []byte

// startingReply is the pane's word that it is about to become the agent.
// Anything after it, or instead of it, is an error.
const startingReply = "starting\n"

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
func (s *Source) prepare(ctx context.Context, j job, launch agent.Launch) (orders, error) {
	launch.Support = s.paths.Support()
	launch.Instructions = j.instructions
	command, err := j.agent.Agent().Command(launch)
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
		"PWD": launch.Dir, "MUSTER_BUILDER": j.id, "MUSTER_WORKSPACE": j.workspace, "MUSTER_ARCHITECT": j.architect,
		agent.ReportVariable: s.folder(j.key).reportFile(),
	})
	if j.portsOf != "" {
		port, _ := s.store.Port(ctx, j.portsOf) // an agent is better started with none than not at all
		for name, value := range agent.PortVariables(port) {
			env[name] = cmp.Or(j.agent.Settings[name], value)
		}
	}
	delete(env, threadVariable)
	if safefile.Exists(s.folder(j.key).threadFile()) {
		env[threadVariable] = s.folder(j.key).threadFile()
	}
	if s.paths.Home != "" {
		env["MUSTER_HOME"] = s.paths.Home
	}
	return orders{
		Program: program, Argv: command.Argv, Env: env.List(), Dir: launch.Dir, Conversation: launch.Conversation,
		Changed: s.changedFile(j),
	}, nil
}

// changedFile is what tells the watchers of a job's start, or of why it ended. A dev server has no record.
func (s *Source) changedFile(j job) string {
	if file := s.paths.ChangeOf(j.key); safefile.Exists(file) {
		return file
	}
	return s.paths.Changed()
}

// launch returns once the agent's program runs. It waits for as long as the pane lives.
func (s *Source) launch(ctx context.Context, j job, given orders) (warnings []string, err error) {
	self, err := platform.Self()
	if err != nil {
		return nil, err
	}
	supervisor := s.paths.Supervisor()
	if err := safefile.Ensure(supervisor, supervisorScript); err != nil {
		return nil, err
	}
	token := store.NewKey()
	dir := s.folder(j.key)
	socket, err := s.paths.Socket(token)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, safefile.Explain(err)
	}
	defer listener.Close()

	window := tmux.Window{
		Session: j.key, Name: j.id, Dir: given.Dir, Label: label(j.id, j.title),
		Argv: []string{self, SuperviseRole, "/bin/sh", supervisor, self, string(dir), token, socket},
	}
	traits := j.agent.Agent().Traits()
	if traits.ReadTitle != nil {
		window.TitleFile = dir.reportFile()
	}
	if traits.Reports {
		window.AfterTurn = dir.reportFile() + agent.AfterTurn
		if err := safefile.Ensure(window.AfterTurn, s.afterTurnScript(system.Env(ctx), self, j.key)); err != nil {
			return nil, err
		}
	}
	opened, err := s.tmux.Open(ctx, window)
	if err != nil {
		return nil, err
	}
	pane, _ := platform.Inspect(opened.PID) // one that has ended already is never alive
	conn, err := acceptWhileAlive(ctx, listener, pane.Process)
	if errors.Is(err, net.ErrClosed) {
		return nil, fmt.Errorf("its pane ended before it asked for its command, so nothing was started; check that %s still runs", self)
	}
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	// Until it has its orders the pane starts nothing, so all of the builder will be in the scope.
	scope := platform.Scope{Kind: "builder", ResultFile: dir.resultFile(token), WakeFile: s.changedFile(j)}
	if err := scope.EnterWithFamily(ctx, pane.Process); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		opened.Warnings = append(opened.Warnings, "if it runs out of memory other builders may end too, since "+err.Error())
	}
	return opened.Warnings, handOver(ctx, conn, given)
}

// acceptWhileAlive waits for a pane to connect. If the pane ends first, the error is net.ErrClosed.
func acceptWhileAlive(ctx context.Context, listener net.Listener, pane platform.Process) (net.Conn, error) {
	ctx, over := slow.Wait(ctx, "its terminal to open")
	defer over()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_ = pane.WaitExit(watching) // either way, nothing more is awaited
		_ = listener.Close()
	}()
	conn, err := listener.Accept()
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return conn, err
}

// handOver sends the orders. The other end closes when the agent's program replaces it.
func handOver(ctx context.Context, conn net.Conn, given orders) error {
	ctx, over := slow.Wait(ctx, "its terminal to open")
	defer over()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	sendErr := gob.NewEncoder(conn).Encode(given)
	reply, err := io.ReadAll(conn)
	cause, starting := strings.CutPrefix(string(reply), startingReply)
	switch {
	case cause == errAlreadyRunning.Error():
		return &leftRunningError{errAlreadyRunning}
	case cause != "":
		return errors.New(cause)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return &leftRunningError{errors.New("it was cancelled as its agent was starting; `muster list` shows whether that runs")}
	case !starting:
		return errors.Join(errors.New("its pane ended before the agent started"), sendErr)
	}
	return nil
}
