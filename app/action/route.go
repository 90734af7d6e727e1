package action

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// Fleet is this machine together with the others, as a Route needs it. This machine's name is "".
type Fleet interface {
	Doer
	// Direct returns one machine, with no routing.
	Direct(machine string) Doer
	// Others returns the other machines' part of a snapshot, as they last said.
	Others() builder.Snapshot
	// TerminalCommand returns the command that shows something of another machine's in a terminal here.
	TerminalCommand(ctx context.Context, machine string, showing Showing) ([]string, error)
	// Config returns this machine's settings, or the defaults if they cannot be read.
	Config() config.Config
}

// Showing is what a terminal on another machine should show: a builder, or else a shell in a folder.
type Showing struct {
	Attach ShownBuilder `json:"attach,omitzero"`
	Shell  string       `json:"shell,omitempty"`
}

// ShownBuilder is a builder's terminal, or its dev server's.
type ShownBuilder struct {
	builder.Ref
	Dev bool `json:"dev,omitempty"`
}

// Router is what a Route is given.
type Router[Request, Result any] struct {
	Fleet
	// Machine is the one that the request names.
	Machine string

	name string
}

// Send asks one machine for the action.
func (r Router[Request, Result]) Send(ctx context.Context, machine string, request Request) (Result, error) {
	return Action[Request, Result]{Name: r.name}.Do(ctx, r.Direct(machine), request)
}

// Local reports whether some builders, and the request that lists them, are all this machine's.
func (r Router[Request, Result]) Local(refs []builder.Ref) bool {
	for _, ref := range refs {
		if ref.Machine != "" {
			return false
		}
	}
	return r.Machine == ""
}

// Spread does work for each builder's machine, all at once, with the builders as that machine names them.
// It first gives each of refs its machine.
func (r Router[Request, Result]) Spread(refs []builder.Ref, work func(machine string, share []builder.Ref)) {
	shares := map[string][]builder.Ref{}
	for i, ref := range refs {
		machine := builder.Elsewhere(cmp.Or(ref.Machine, r.Machine))
		refs[i].Machine = machine
		shares[machine] = append(shares[machine], builder.Ref{Workspace: ref.Workspace, ID: ref.ID})
	}
	var working sync.WaitGroup
	for machine, share := range shares {
		working.Go(func() { work(machine, share) })
	}
	working.Wait()
}

func (a Action[Request, Result]) route(ctx context.Context, fleet Fleet, machine string, encoded json.RawMessage) (json.RawMessage, error) {
	if a.Desktop && machine != "" {
		return nil, Refuse(CodeOtherMachine, "it is on "+machine, "that would open on the desktop of %s; open a terminal there instead",
			machine)
	}
	if a.Route == nil {
		return fleet.Direct(machine).Do(ctx, a.Name, encoded)
	}
	request, err := a.decode(encoded)
	if err != nil {
		return nil, err
	}
	result, err := a.Route(ctx, Router[Request, Result]{Fleet: fleet, Machine: machine, name: a.Name}, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}
