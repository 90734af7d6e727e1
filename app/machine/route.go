package machine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// Do implements action.Machine. It takes a request to the machine that the request names.
func (f *Fleet) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	machine, request, err := addressOf(request)
	if err != nil {
		return nil, err
	}
	return f.actions.Route(ctx, f, machine, name, request)
}

// addressOf takes the machine's name out of a request.
func addressOf(request json.RawMessage) (machine string, rest json.RawMessage, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(request, &fields) != nil || fields[action.MachineField] == nil {
		return "", request, nil //nolint:nilerr // the action says what is wrong with it
	}
	if err := json.Unmarshal(fields[action.MachineField], &machine); err != nil {
		return "", nil, fmt.Errorf("the request's machine must be a name: %w", err)
	}
	delete(fields, action.MachineField)
	if builder.Elsewhere(machine) != "" {
		// The terminal that asks is not the one that the connection's process has.
		delete(fields, "fromTerminal")
	}
	rest, err = json.Marshal(fields)
	return builder.Elsewhere(machine), rest, err
}

func (f *Fleet) doOn(ctx context.Context, machine, name string, request json.RawMessage) (json.RawMessage, error) {
	if machine == "" {
		return f.local.Do(ctx, name, request)
	}
	l, err := f.link(machine)
	if err != nil {
		return nil, err
	}
	if tray := f.runningTray(); tray != nil {
		if request, err = action.Address(request, machine); err != nil {
			return nil, err
		}
		return tray.Do(ctx, name, request)
	}
	reply, err := l.do(ctx, name, request)
	if err == nil && l.keeper == nil {
		l.look(ctx, false) // with no stream, nothing else would bring its last known rows up to date
	}
	return reply, err
}

// direct is one machine, with no routing.
type direct struct {
	fleet   *Fleet
	machine string
}

// Direct implements action.Fleet.
func (f *Fleet) Direct(machine string) action.Doer { return direct{f, machine} }

func (d direct) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	return d.fleet.doOn(ctx, d.machine, name, request)
}

// Others implements action.Fleet.
func (f *Fleet) Others() builder.Snapshot { return f.others(false) }

// Config implements action.Fleet.
func (f *Fleet) Config() config.Config {
	conf, _, _ := config.Load(f.paths.ConfigFile()) // with a broken file, the defaults serve
	return conf
}

// scoped is a fleet whose requests go to one machine, unless that is "".
type scoped struct {
	*Fleet
	machine string
}

// On returns the fleet as a command with --machine uses it.
func (f *Fleet) On(machine string) action.Machine { return scoped{f, machine} }

func (s scoped) Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error) {
	request, err := action.Address(request, s.machine)
	if err != nil {
		return nil, err
	}
	return s.Fleet.Do(ctx, name, request)
}
