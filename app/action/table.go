package action

import (
	"context"
	"encoding/json"
	"reflect"
)

// Entry is an action with its types erased, so that all fit in one table.
type Entry struct {
	Name, Description string
	Lock              Lock
	Request, Result   reflect.Type

	serve func(context.Context, *Host, json.RawMessage) (json.RawMessage, error)
	route func(ctx context.Context, fleet Fleet, machine string, request json.RawMessage) (json.RawMessage, error)
}

// Declared is any Action.
type Declared interface{ Entry() Entry }

// Entry implements Declared.
func (a Action[Request, Result]) Entry() Entry {
	serve := func(ctx context.Context, host *Host, encoded json.RawMessage) (json.RawMessage, error) {
		request, err := a.decode(encoded)
		if err != nil {
			return nil, err
		}
		result, err := a.serve(ctx, host, request)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
	return Entry{
		Name: a.Name, Description: a.Description, Lock: a.Lock,
		Request: reflect.TypeFor[Request](), Result: reflect.TypeFor[Result](),
		serve: serve, route: a.route,
	}
}

// Table is the actions that a machine serves, by name.
type Table map[string]Entry

// NewTable returns the table of some actions.
func NewTable(actions ...Declared) Table {
	table := Table{}
	for _, declared := range actions {
		entry := declared.Entry()
		table[entry.Name] = entry
	}
	return table
}

// Do runs the action with this name on this machine.
func (t Table) Do(ctx context.Context, host *Host, name string, request json.RawMessage) (json.RawMessage, error) {
	entry, known := t[name]
	if !known {
		return nil, Refuse(CodeUnknownAction, "there is no such action", "there is no such action: %q", name)
	}
	return entry.serve(ctx, host, request)
}

// Route takes a request where its action says. One that is unknown here may be known to the machine that it names.
func (t Table) Route(ctx context.Context, fleet Fleet, machine, name string, request json.RawMessage) (json.RawMessage, error) {
	entry, known := t[name]
	if !known {
		return fleet.Direct(machine).Do(ctx, name, request)
	}
	return entry.route(ctx, fleet, machine, request)
}
