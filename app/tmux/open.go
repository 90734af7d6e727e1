package tmux

import (
	"context"
	_ "embed" // for the server's configuration
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/platform"
)

//go:embed tmux.conf
var serverConfig []byte

// Window is a command to run in a builder's session.
type Window struct {
	// Session must hold only letters and digits, which tmux leaves as they are.
	Session string
	// Label is shown in the status line, and Dir is where a split pane opens.
	Label, Dir string
	Argv       []string
	// TitleFile, if set, gets a line for each change of the pane's title.
	TitleFile string
}

// Open runs a window's command, and starts the server if need be. Panes that
// the user has opened in the session stay as they are.
func (s Server) Open(ctx context.Context, window Window) error {
	// Of two clients that start the server at once, one can fail.
	unlock, err := safefile.Lock(ctx, s.Paths.Lock("tmux"))
	if err != nil {
		return err
	}
	defer unlock()
	err = s.open(ctx, window)
	// A server that has just lost its last session may still take the connection.
	if errors.Is(err, ErrNoServer) {
		err = s.open(ctx, window)
	}
	return err
}

func (s Server) open(ctx context.Context, window Window) error {
	target := "=" + window.Session + ":"
	// The folder is read as a format. A label is not, but its styles are.
	dir, label := strings.ReplaceAll(window.Dir, "#", "##"), strings.ReplaceAll(window.Label, "#", "##")
	commands := []command{
		slices.Concat(command{"new-session", "-d", "-s", window.Session, "-c", dir, "--"}, window.Argv),
		{"set-option", "-t", target, "@muster_label", label},
		{"set-option", "-p", "-t", target, "@muster_report", window.TitleFile},
	}
	panes, err := s.Panes(ctx)
	if err != nil && !errors.Is(err, ErrNoServer) {
		return err
	}
	panes = slices.DeleteFunc(panes, func(pane Pane) bool { return pane.Session != window.Session })
	if len(panes) > 0 {
		commands[0] = slices.Concat(command{"new-window", "-t", target, "-c", dir, "--"}, window.Argv)
	}
	for _, pane := range panes {
		if pane.Dead {
			commands = append(commands, command{"kill-pane", "-t", pane.ID})
		}
	}
	return s.start(ctx, commands)
}

// start gives the server commands, and starts it first if it is not running.
func (s Server) start(ctx context.Context, commands []command) error {
	client, err := s.client(ctx)
	if err != nil {
		return err
	}
	config := filepath.Join(s.Paths.Support(), "tmux.conf")
	if err := safefile.Ensure(config, serverConfig); err != nil {
		return err
	}
	client = append(client, "-f", config)
	if users := filepath.Join(s.Paths.ConfigDir, "tmux.conf"); safefile.Exists(users) {
		client = append(client, "-f", users)
	}
	argv := slices.Concat(client, joinCommands(commands))
	if scope := platform.OwnScope(); scope != nil && !s.listening() {
		scoped := slices.Concat(scope, []string{"/usr/bin/env", "-i"}, serverEnvironment(), argv)
		// If systemd refuses, a server in the caller's own scope is better than none.
		if _, err := execute(ctx, scoped, os.Environ(), ""); err == nil {
			return nil
		}
	}
	_, err = execute(ctx, argv, serverEnvironment(), "")
	if err != nil && strings.Contains(err.Error(), "server exited") {
		return ErrNoServer
	}
	return err
}
