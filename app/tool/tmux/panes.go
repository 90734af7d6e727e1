package tmux

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

// Pane is one terminal in the server.
type Pane struct {
	ID string
	// Session is that of the Window that it was opened for, and SessionName what tmux calls that.
	Session, SessionName string
	// PID is the process that tmux started in it.
	PID        int
	Dead       bool
	LastOutput time.Time
	// Alerts is true until it prints, after AlertOnOutput.
	Alerts bool

	// config is the stamp of the server's configuration.
	config string
}

// paneFormat takes a session's name for its key where that was opened by a release that named sessions so.
const paneFormat = "#{pane_id} #{pane_pid} #{pane_dead} #{window_activity} #{?@muster_alert,#{monitor-activity},0} " +
	"#{@muster_config} #{@muster_key} #{session_name}"

// Panes lists every pane.
func (s Server) Panes(ctx context.Context) ([]Pane, error) {
	output, err := s.run(ctx, "", command{"list-panes", "-a", "-F", paneFormat})
	if complained(err, "no current target") {
		return nil, nil // a server with no session
	}
	if err != nil {
		return nil, err
	}
	return panesIn(output)
}

// PanesAmong lists some panes, and perhaps others. Where those are few, it costs the same however many the server has.
func (s Server) PanesAmong(ctx context.Context, ids []string) ([]Pane, error) {
	const few = 16
	if len(ids) > few {
		return s.Panes(ctx)
	}
	var commands []command
	for _, id := range ids {
		commands = append(commands, command{"list-panes", "-t", id, "-F", paneFormat})
	}
	output, err := s.run(ctx, "", commands...)
	// One that is gone ends the list.
	if _, refused := errors.AsType[complaint](err); refused {
		return s.Panes(ctx)
	}
	if err != nil {
		return nil, err
	}
	return panesIn(output)
}

func panesIn(output string) (panes []Pane, _ error) {
	for line := range strings.Lines(output) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 8)
		if len(fields) != 8 {
			return nil, fmt.Errorf("tmux listed a pane as %q, which Muster cannot read", line)
		}
		pid, _ := strconv.Atoi(fields[1])
		seconds, _ := strconv.ParseInt(fields[3], 10, 64)
		// tmux counts whole seconds; the end of that second never calls a builder silent too soon.
		panes = append(panes, Pane{
			ID: fields[0], PID: pid, Dead: fields[2] == "1", LastOutput: time.Unix(seconds+1, 0), Alerts: fields[4] == "1",
			config: fields[5], Session: cmp.Or(fields[6], fields[7]), SessionName: fields[7],
		})
	}
	return panes, nil
}

// Screen returns the text that a pane shows, after that many lines of its history.
func (s Server) Screen(ctx context.Context, pane string, history int) (string, error) {
	return s.run(ctx, "", command{"capture-pane", "-p", "-J", "-S", strconv.Itoa(-history), "-t", pane})
}

// Capture is a pane's screen, row by row, with the escape sequences of its styles.
type Capture struct {
	Styled      string
	CursorRow   int
	CursorShown bool
}

// Capture returns what several panes show, by pane, without a process for each.
func (s Server) Capture(ctx context.Context, panes ...string) (map[string]Capture, error) {
	captures := map[string]Capture{}
	end := rand.Text()
	for batch := range slices.Chunk(panes, commandsAtOnce/2) {
		var commands []command
		for _, pane := range batch {
			commands = append(commands,
				command{"capture-pane", "-p", "-e", "-t", pane},
				command{"display-message", "-p", "-t", pane, end + "#{cursor_y} #{cursor_flag}"})
		}
		output, err := s.run(ctx, "", commands...)
		if err != nil {
			return captures, err
		}
		for _, pane := range batch {
			var capture Capture
			var cursor string
			capture.Styled, output, _ = strings.Cut(output, end)
			cursor, output, _ = strings.Cut(output, "\n")
			_, _ = fmt.Sscan(cursor, &capture.CursorRow, &capture.CursorShown) // without it, no prompt is found
			captures[pane] = capture
		}
	}
	return captures, nil
}

// Paste gives a pane text, as a paste, so that none of it is read as keys.
func (s Server) Paste(ctx context.Context, pane, text string) error {
	const dead = "muster-dead-pane"
	buffer := "muster" + rand.Text()
	_, err := s.run(ctx, text,
		command{"load-buffer", "-b", buffer, "-"},
		// A paste into a dead pane crashes tmux 3.3, and every builder with it. There this value is
		// invalid, which ends the list. An if-shell would leak memory at each paste (tmux #5531).
		command{"set-option", "-pF", "-t", pane, "remain-on-exit", "#{?pane_dead," + dead + ",#{remain-on-exit}}"},
		command{"paste-buffer", "-p", "-d", "-b", buffer, "-t", pane})
	if complained(err, dead) {
		_, _ = s.run(ctx, "", command{"delete-buffer", "-b", buffer}) // one that stays harms nothing
		return errors.New("its agent has just ended")
	}
	return err
}

// InputUnread reports whether a pane's program has yet to read something that was typed.
func (s Server) InputUnread(ctx context.Context, pane string) bool {
	terminal, err := s.run(ctx, "", command{"display-message", "-p", "-t", pane, "#{pane_tty}"})
	return err == nil && platform.InputUnread(strings.TrimSpace(terminal))
}

// Press presses a key in a pane, also one that the user has scrolled back.
func (s Server) Press(ctx context.Context, pane, key string) error {
	_, err := s.run(ctx, "", command{"copy-mode", "-q", "-t", pane}, command{"send-keys", "-t", pane, key})
	return err
}

// Close closes a session, with all its panes. It only tidies up, so it does not wait for a slow server.
func (s Server) Close(ctx context.Context, session string) error {
	ctx = slow.Briefly(ctx)
	panes, err := s.Panes(ctx)
	if i := slices.IndexFunc(panes, func(pane Pane) bool { return pane.Session == session }); i >= 0 {
		_, err = s.run(ctx, "", command{"kill-session", "-t", panes[i].ID})
	}
	return err
}

// CloseDead closes a session's panes whose command has ended. It too does not wait.
func (s Server) CloseDead(ctx context.Context, session string) error {
	ctx = slow.Briefly(ctx)
	panes, err := s.Panes(ctx)
	for _, pane := range panes {
		if pane.Session == session && pane.Dead && err == nil {
			_, err = s.run(ctx, "", command{"kill-pane", "-t", pane.ID})
		}
	}
	if errors.Is(err, ErrNoServer) {
		return nil
	}
	return err
}
