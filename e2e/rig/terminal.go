package rig

import (
	"fmt"
	"slices"
	"strings"
)

// ByHand starts a command in a terminal of the user's own.
func (m *Machine) ByHand(command string) Terminal {
	m.T.Helper()
	term := Terminal{m: m}
	term.Pane = term.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "120", "-y",
		"40", "-c", m.Dir, "sh", "-c", command+"; sleep 1000")
	return term
}

// Say types a line into the stand-in for Claude, as a person would.
func (term Terminal) Say(line string) {
	term.m.T.Helper()
	Await(term.m.T, "the stand-in is ready", func() bool { return strings.Contains(term.Screen(), "conversation") })
	term.Tmux("send-keys", "-t", term.Pane, "-l", line, ";", "send-keys", "-t", term.Pane, "Enter")
}

// CloseInTurn closes the terminal once its agent works, and waits until that shows as interrupted.
func (term Terminal) CloseInTurn(id string) {
	term.m.T.Helper()
	term.m.AwaitStatus(id, "working")
	term.Tmux("kill-server")
	term.m.AwaitAttention(id, "interrupted")
}

// Adopted returns the agents that were started by hand.
func (m *Machine) Adopted() []Builder {
	return slices.DeleteFunc(m.List().Builders, func(b Builder) bool { return b.Source != "adopted" })
}

// AwaitAdopted waits until n agents are adopted, each with its conversation.
func (m *Machine) AwaitAdopted(n int) (adopted []Builder) {
	m.T.Helper()
	defer func() {
		if m.T.Failed() {
			m.T.Logf("adopted: %+v", adopted)
		}
	}()
	Await(m.T, fmt.Sprint(n, " are adopted"), func() bool {
		adopted = m.Adopted()
		return len(adopted) == n && !slices.ContainsFunc(adopted, func(b Builder) bool { return b.ConversationID == "" })
	})
	return adopted
}

// Terminal is a window of the user's own tmux server.
type Terminal struct {
	m    *Machine
	Pane string
}

// Tmux gives a command to the user's own tmux server.
func (term Terminal) Tmux(args ...string) string {
	return term.m.Run(append([]string{"tmux", "-u", "-S", term.m.Root + "/users.sock"}, args...)...)
}

// Screen returns what the terminal shows.
func (term Terminal) Screen() string { return term.Tmux("capture-pane", "-p", "-t", term.Pane) }

// Attach runs `muster attach` after prefix, and waits until the builder shows.
func (m *Machine) Attach(id, prefix string) Terminal {
	m.T.Helper()
	term := Terminal{m: m}
	term.Pane = term.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "120", "-y", "40", prefix+" muster attach "+id)
	Await(m.T, id+" shows in the terminal", func() bool { return strings.Contains(term.Screen(), "the builder keeps running") })
	return term
}
