// Package action is the one door through which commands, routes and menus act.
package action

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/muster-app/muster/app/builder"
)

// Doer carries out actions, in this process or behind the API.
type Doer interface {
	Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error)
}

// Machine is a computer that runs builders.
type Machine interface {
	Doer
	Snapshot(context.Context) (builder.Snapshot, error)
	// Watch calls show with a snapshot, then with each new one, until ctx ends or the machine is lost.
	Watch(ctx context.Context, show func(builder.Snapshot)) error
}

// Detailer is a machine that can add builder.Detail and the workspaces' details to its snapshots.
type Detailer interface{ Detailed() Machine }

// Detailed returns a machine's detailed view, or the machine itself if it has none.
func Detailed(machine Machine) Machine {
	if detailer, can := machine.(Detailer); can {
		return detailer.Detailed()
	}
	return machine
}

// Action is something that a user can ask for. Its declaration is all that the door, the API and the reference know of it.
type Action[Request, Result any] struct {
	Name string
	// Description says in full sentences what it does. It goes into docs/openapi.yaml.
	Description string
	// Route serves the request where other machines are known. Without one, the request goes to the machine that it names.
	Route func(context.Context, Router[Request, Result], Request) (Result, error)
	// Desktop marks an action that opens something on the desktop, and so cannot be asked of another machine.
	Desktop bool
	// Lock is what the door holds while Run runs.
	Lock Lock
	// Alone marks an action whose request is Named, and that looks at no other builder. The door then need read none.
	Alone bool
	// Check says why it cannot be done now. It is pure, so that a menu can ask it. It may be nil.
	Check func(builder.Snapshot, Request) error
	// Run is given the snapshot that passed Check under the lock.
	Run func(context.Context, *Host, builder.Snapshot, Request) (Result, error)

	machine string
}

// On returns the action as asked of another machine, for a request that names none itself. "" is this one.
func (a Action[Request, Result]) On(machine string) Action[Request, Result] {
	a.machine = machine
	return a
}

// MachineField is the field by which any request can name the machine that it is for.
const MachineField = "machine"

// None is the request or the result of an action that has none.
type None struct{}

// Do asks a machine for the action.
func (a Action[Request, Result]) Do(ctx context.Context, machine Doer, request Request) (Result, error) {
	var result Result
	encoded, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	encoded, err = Address(encoded, a.machine)
	if err != nil {
		return result, err
	}
	reply, err := machine.Do(ctx, a.Name, encoded)
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(reply, &result)
	return result, err
}

// Address makes a request one for a machine, unless that is "".
func Address(request json.RawMessage, machine string) (json.RawMessage, error) {
	if machine == "" {
		return request, nil
	}
	fields := map[string]json.RawMessage{}
	if err := json.Unmarshal(request, &fields); err != nil {
		return nil, err
	}
	fields[MachineField], _ = json.Marshal(machine)
	return json.Marshal(fields)
}

func (a Action[Request, Result]) decode(encoded json.RawMessage) (Request, error) {
	var request Request
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, Refuse(CodeInvalid, "it cannot be read", "the request for %s cannot be read: %v", a.Name, err)
	}
	return request, nil
}
