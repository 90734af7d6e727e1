// Package action is the one door through which commands, routes and menus act.
package action

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform/slow"
)

// Machine is a computer that runs builders, in this process or behind the API.
type Machine interface {
	Snapshot(context.Context) (builder.Snapshot, error)
	// Watch calls show with a snapshot, then with each new one, until ctx ends or the machine is lost.
	Watch(ctx context.Context, show func(builder.Snapshot)) error
	Do(ctx context.Context, name string, request json.RawMessage) (json.RawMessage, error)
}

// Detailer is a machine that can add builder.Detail and the plots' details to its snapshots.
type Detailer interface{ Detailed() Machine }

// Detailed returns a machine's detailed view, or the machine itself if it has none.
func Detailed(machine Machine) Machine {
	if detailer, can := machine.(Detailer); can {
		return detailer.Detailed()
	}
	return machine
}

// Action is something that a user can ask for.
type Action[Request, Result any] struct {
	Name string
	// Check says why it cannot be done now. It is pure, so that a menu can ask it. It may be nil.
	Check func(builder.Snapshot, Request) error
	// Run is given the snapshot that passed Check.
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
func (a Action[Request, Result]) Do(ctx context.Context, machine Machine, request Request) (Result, error) {
	var result Result
	encoded, err := json.Marshal(request)
	if err == nil {
		encoded, err = Address(encoded, a.machine)
	}
	if err != nil {
		return result, err
	}
	reply, err := machine.Do(ctx, a.Name, encoded)
	if err == nil {
		err = json.Unmarshal(reply, &result)
	}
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

// Decode reads a request as its action's handler does.
func (a Action[Request, Result]) Decode(encoded json.RawMessage) (request Request, err error) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, fmt.Errorf("the request for %s cannot be read: %w", a.Name, err)
	}
	return request, nil
}

// Handler is an action as a machine serves it.
type Handler func(context.Context, *Host, json.RawMessage) (json.RawMessage, error)

// Table is the actions that a machine serves, by name.
type Table map[string]Handler

// AddTo enters the action in a table.
func (a Action[Request, Result]) AddTo(table Table) {
	table[a.Name] = func(ctx context.Context, host *Host, encoded json.RawMessage) (json.RawMessage, error) {
		request, err := a.Decode(encoded)
		if err != nil {
			return nil, err
		}
		// Most actions need no answer from a slow part, and must not wait for one.
		snapshot, err := a.admit(slow.Briefly(ctx), host, request)
		if unanswered(err) {
			snapshot, err = a.admit(ctx, host, request)
		}
		if err != nil {
			return nil, err
		}
		result, err := a.Run(ctx, host, snapshot, request)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// admit reads the machine, and checks a request against it.
func (a Action[Request, Result]) admit(ctx context.Context, host *Host, request Request) (builder.Snapshot, error) {
	snapshot, err := host.Read(ctx, nil)
	if err == nil && a.Check != nil {
		err = a.Check(snapshot, request)
	}
	return snapshot, err
}

// unanswered reports whether an error may go away by waiting for a slow part.
func unanswered(err error) bool {
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		return refusal.unanswered
	}
	_, gaveUp := errors.AsType[*slow.NoAnswerError](err)
	return gaveUp
}

// ErrUnknown is the answer to a name that no action has.
var ErrUnknown = errors.New("there is no such action")

// Do runs the action with this name.
func (t Table) Do(ctx context.Context, host *Host, name string, request json.RawMessage) (json.RawMessage, error) {
	handler, known := t[name]
	if !known {
		return nil, fmt.Errorf("%w: %q", ErrUnknown, name)
	}
	return handler(ctx, host, request)
}
