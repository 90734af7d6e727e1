package tmux

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/platform"
)

// AttachCommand returns the command that shows a pane in the caller's terminal,
// whose TMUX variable is given.
func (s Server) AttachCommand(ctx context.Context, pane, callerTmux string) ([]string, error) {
	client, err := s.client(ctx)
	if err != nil {
		return nil, err
	}
	// A client of another release than the server's cannot hand over its terminal.
	if running, err := s.Running(ctx); err == nil {
		if running.Program != "" {
			client[0] = running.Program
		}
		if !running.configured {
			_ = s.refresh(ctx) // on a full disk, the earlier configuration serves
		}
	}
	show := command{"attach-session", "-t", pane}
	if strings.HasPrefix(callerTmux, client[len(client)-1]+",") {
		show = command{"switch-client", "-t", pane}
	} else {
		// tmux refuses to nest, though the outer one is another server.
		client = slices.Concat([]string{"/usr/bin/env", "-u", "TMUX", "-u", "TMUX_PANE"}, client)
	}
	return slices.Concat(client, joinCommands([]command{{"select-window", "-t", pane}, {"select-pane", "-t", pane}, show})), nil
}

// Running is a server that runs.
type Running struct {
	Version string
	// Program runs the server's own program, if that is no longer the installed one and the system can reach it.
	Program    string
	configured bool
}

// Running asks the server about itself.
func (s Server) Running(ctx context.Context) (Running, error) {
	client, err := s.client(ctx)
	if err != nil {
		return Running{}, err
	}
	output, err := s.run(ctx, "", command{"display-message", "-p", "#{pid} #{version} #{@muster_config}"})
	if err != nil {
		return Running{}, err
	}
	fields := append(strings.Fields(output), "", "", "")
	pid, _ := strconv.Atoi(fields[0])
	return Running{Version: fields[1], Program: platform.ReplacedProgram(pid, client[0]), configured: fields[2] == configStamp}, nil
}

// Clients returns the flags of each terminal that shows a pane.
func (s Server) Clients(ctx context.Context, pane string) (clients [][]string) {
	output, _ := s.run(ctx, "", command{"list-clients", "-F", "#{pane_id} #{client_flags}"}) // with no answer, none is known
	for line := range strings.Lines(output) {
		if shown, flags, _ := strings.Cut(strings.TrimSpace(line), " "); shown == pane {
			clients = append(clients, strings.Split(flags, ","))
		}
	}
	return clients
}

// Focused reports whether the user is looking at a pane. A terminal that never speaks of its focus always has it.
func (s Server) Focused(ctx context.Context, pane string) bool {
	return slices.ContainsFunc(s.Clients(ctx, pane), func(flags []string) bool { return slices.Contains(flags, "focused") })
}
