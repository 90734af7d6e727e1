package tmux

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/platform/slow"
)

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

// Opened is a window's pane.
type Opened struct {
	// PID is the process that tmux started in it.
	PID      int
	Warnings []string
}

// Open runs a window's command, and starts the server if need be. Panes that
// the user has opened in the session stay as they are.
func (s Server) Open(ctx context.Context, window Window) (Opened, error) {
	// Of two clients that start the server at once, one can fail.
	waiting, over := slow.Wait(ctx, "tmux")
	unlock, err := safefile.Lock(waiting, s.Paths.Lock("tmux"))
	over()
	if err != nil {
		return Opened{}, err
	}
	defer unlock()
	const tries = 3
	for try := 1; ; try++ {
		opened, err := s.open(ctx, window)
		if !overtaken(err) || try == tries {
			return opened, err
		}
	}
}

// overtaken reports whether tmux opened nothing because its sessions had changed since they were listed. A server
// may end with its last session, and a start that was cancelled may open a session late, which then closes by itself.
func overtaken(err error) bool {
	if err == nil {
		return false
	}
	return errors.Is(err, ErrNoServer) || strings.Contains(err.Error(), "duplicate session") || strings.Contains(err.Error(), "can't find session")
}

func (s Server) open(ctx context.Context, window Window) (opened Opened, err error) {
	panes, err := s.Panes(ctx)
	if err != nil && !errors.Is(err, ErrNoServer) {
		return opened, err
	}
	commands := openCommands(window, panes)
	if len(panes) == 0 {
		if opened.Warnings, err = s.start(ctx); err != nil {
			return opened, err
		}
		commands = append(commands, command{"set-option", "-s", "exit-empty", "on"})
	}
	output, err := s.run(ctx, "", commands...)
	if err != nil {
		return opened, err
	}
	opened.PID, err = pidIn(output)
	return opened, err
}

func openCommands(window Window, panes []Pane) []command {
	target := "=" + window.Session + ":"
	// The folder is read as a format. A label is not, but its styles are.
	dir, label := strings.ReplaceAll(window.Dir, "#", "##"), strings.ReplaceAll(window.Label, "#", "##")
	opener := command{"new-session", "-d", "-s", window.Session}
	var closers []command
	for _, pane := range panes {
		if pane.Session != window.Session {
			continue
		}
		opener = command{"new-window", "-t", target}
		if pane.Dead {
			closers = append(closers, command{"kill-pane", "-t", pane.ID})
		}
	}
	return append([]command{
		slices.Concat(opener, command{"-P", "-F", "#{pane_pid}", "-c", dir, "--"}, window.Argv),
		{"set-option", "-t", target, "@muster_label", label},
		{"set-option", "-p", "-t", target, "@muster_report", window.TitleFile},
	}, closers...)
}

// pidIn reads the pid that a command printed last. Before it may stand tmux's remarks on the user's configuration.
func pidIn(output string) (int, error) {
	words := strings.Fields(output)
	if len(words) > 0 {
		if pid, err := strconv.Atoi(words[len(words)-1]); err == nil {
			return pid, nil
		}
	}
	return 0, fmt.Errorf("tmux answered %q, where Muster asked for a pid", output)
}
