// Package tmux is the one doorway to Muster's private tmux server.
package tmux

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"syscall"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// ErrNoServer says that nothing listens on the server's socket.
var ErrNoServer = errors.New("its tmux server is gone")

// Server is the tmux server of one Muster home. It need not be running.
type Server struct{ Paths config.Paths }

// client returns the words that start a tmux client for this server.
func (s Server) client(ctx context.Context) ([]string, error) {
	program, err := platform.FindTool(ctx, "tmux")
	if err != nil {
		return nil, err
	}
	socket, err := s.Paths.Socket("tmux")
	return []string{program, "-u", "-S", socket}, err
}

// CheckInstalled fails if there is no tmux.
func (s Server) CheckInstalled(ctx context.Context) error {
	if !platform.HostsBuilders {
		return platform.ErrNoHosting
	}
	_, err := s.client(ctx)
	return err
}

// listening asks the socket, so that "no server" never rests on reading tmux's error text.
func (s Server) listening() bool {
	socket, err := s.Paths.Socket("tmux")
	if err != nil {
		return true
	}
	conn, err := net.Dial("unix", socket) // a full queue fails at once, and is no sign of absence
	if err == nil {
		_ = conn.Close()
	}
	return !errors.Is(err, syscall.ENOENT) && !errors.Is(err, syscall.ECONNREFUSED)
}

// command is one tmux command and its arguments.
type command []string

// run gives the server commands, in order, with nothing happening between them.
func (s Server) run(ctx context.Context, input string, commands ...command) (string, error) {
	client, err := s.client(ctx)
	if err != nil {
		return "", err
	}
	output, err := execute(ctx, slices.Concat(client, joinCommands(commands)), input)
	if err != nil && (!s.listening() || complained(err, "server exited")) {
		return "", ErrNoServer
	}
	return output, err
}

func joinCommands(commands []command) []string {
	var words []string
	for i, command := range commands {
		if i > 0 {
			words = append(words, ";")
		}
		for _, word := range command {
			// tmux takes a final semicolon for the end of the command.
			if text, found := strings.CutSuffix(word, ";"); found {
				word = text + `\;`
			}
			words = append(words, word)
		}
	}
	return words
}

// execute runs a client. One that is given up on may still have its commands carried out.
func execute(ctx context.Context, argv []string, input string) (string, error) {
	ctx, over := slow.Wait(ctx, "tmux")
	defer over()
	client := system.Command{Argv: argv, Dir: "/", Env: serverEnvironment(ctx), IsClient: true}
	if input != "" {
		client.Input = strings.NewReader(input)
	}
	output, complaints, err := system.Capture(ctx, client)
	switch {
	case err == nil:
		return output, nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	default:
		return "", complaint(cmp.Or(strings.TrimSpace(complaints), err.Error()))
	}
}

// complaint is what a client printed before it failed.
type complaint string

func (c complaint) Error() string { return "tmux: " + string(c) }

// complained reports whether tmux refused in these words. It exits with 1 whatever the cause.
func complained(err error, words string) bool {
	said, refused := errors.AsType[complaint](err)
	return refused && strings.Contains(string(said), words)
}

// serverEnvironment is all that the server may know: every pane inherits it.
// It is enough for a shell that the user opens beside an agent. With
// XDG_RUNTIME_DIR, tmux 3.4 and later give each such shell a systemd scope of its own.
func serverEnvironment(ctx context.Context) platform.Environment {
	own := system.Env(ctx)
	env := platform.Environment{"PATH": platform.JoinPaths(own["PATH"], "/usr/bin:/bin")}
	for _, name := range []string{"HOME", "USER", "LOGNAME", "SHELL", "LANG", "XDG_RUNTIME_DIR"} {
		if value := own[name]; value != "" {
			env[name] = value
		}
	}
	return env
}
