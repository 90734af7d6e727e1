package tmux

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/platform/slow"
)

// Window is a command to run in a builder's session.
type Window struct {
	// Session tells the builder from every other, and holds only letters and digits. Name is what the user calls it.
	Session, Name string
	// Label is shown in the status line, and Dir is where a split pane opens.
	Label, Dir string
	Argv       []string
	// TitleFile, if set, gets a line for each change of the pane's title.
	TitleFile string
	// AfterTurn, if set, is a shell script to run when the title says that a turn is over, and when the pane gains the focus.
	AfterTurn string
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
	return errors.Is(err, ErrNoServer) || complained(err, "duplicate session") || complained(err, "can't find session")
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
	} else if panes[0].config != configStamp {
		if err := s.refresh(ctx); err != nil {
			return opened, err
		}
	}
	output, err := s.run(ctx, "", commands...)
	if err != nil {
		return opened, err
	}
	opened.PID, err = pidIn(output)
	return opened, err
}

func openCommands(window Window, panes []Pane) []command {
	name, exists := sessionName(window, panes)
	target := "=" + name + ":"
	// The folder is read as a format. A label is not, but its styles are.
	dir := strings.ReplaceAll(window.Dir, "#", "##")
	label := strings.ReplaceAll(window.Label, "#", "##")
	opener := command{"new-session", "-d", "-s", name}
	if exists {
		opener = command{"new-window", "-t", target}
	}
	commands := []command{
		slices.Concat(opener, command{"-P", "-F", "#{pane_pid}", "-c", dir, "--"}, window.Argv),
		{"set-option", "-t", target, "@muster_key", window.Session},
		{"set-option", "-t", target, "@muster_label", label},
		{"set-option", "-p", "-t", target, "@muster_report", window.TitleFile},
		{"set-option", "-p", "-t", target, "@muster_after", window.AfterTurn},
	}
	for _, pane := range panes {
		if pane.Session == window.Session && pane.Dead {
			commands = append(commands, command{"kill-pane", "-t", pane.ID})
		}
	}
	return commands
}

// Relabel changes what the status line of a pane's session shows.
func (s Server) Relabel(ctx context.Context, pane, label string) error {
	_, err := s.run(slow.Briefly(ctx), "", command{"set-option", "-t", pane, "@muster_label", strings.ReplaceAll(label, "#", "##")})
	return err
}

// sessionName returns what tmux calls a builder's session, which the user meets in its lists. Two workspaces may have one id.
func sessionName(window Window, panes []Pane) (name string, exists bool) {
	name = strings.Map(func(r rune) rune {
		if r == '-' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, window.Name)
	taken := name == ""
	for _, pane := range panes {
		if pane.Session == window.Session {
			return pane.SessionName, true
		}
		taken = taken || pane.SessionName == name
	}
	if taken {
		name += "-" + window.Session
	}
	return name, false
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
