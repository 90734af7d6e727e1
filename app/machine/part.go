package machine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/builder"
)

// A part is a snapshot with one machine, and that machine's rows. Whatever a machine says of itself,
// all of it gets the machine's name here, so that nothing of its can pass for this one's.

// partOf is pure: it turns a machine's own snapshot into its part.
func partOf(peer builder.Machine, own builder.Snapshot) builder.Snapshot {
	peer.Host = quotable(own.Host, 80)
	peer.Boot = own.Boot
	peer.Workspaces = own.Workspaces
	peer.Agents = own.Agents
	peer.Trash = own.Trash
	name := func(b *builder.Builder) { b.Machine = peer.Name }
	return builder.Snapshot{
		Machines: []builder.Machine{peer}, Builders: changed(own.Builders, name), Architects: changed(own.Architects, name),
		Plots:   changed(own.Plots, func(plot *builder.Plot) { plot.Machine = peer.Name }),
		Revives: changed(own.Revives, func(revive *builder.Revive) { revive.Machine = peer.Name }),
		Problems: changed(own.Problems, func(problem *builder.Problem) {
			problem.Machine, problem.Message = peer.Name, "on "+peer.Name+": "+quotable(problem.Message, 1000)
		}),
	}
}

// darkened returns a part's rows as the last that were known, under a machine that is dark.
func darkened(peer builder.Machine, part builder.Snapshot) builder.Snapshot {
	why := peer.Darkness()
	dim := func(b *builder.Builder) {
		b.Status, b.LastKnown, b.Dark, b.Problem, b.PID, b.Unread = builder.Unknown, cmp.Or(b.LastKnown, b.Status), why, why, 0, false
		b.Attention = nil
	}
	part = plain(part)
	return builder.Snapshot{
		Machines:   []builder.Machine{peer},
		Builders:   changed(part.Builders, dim),
		Architects: changed(part.Architects, dim),
		Plots:      part.Plots,
	}
}

// plain takes away what only a detailed snapshot has.
func plain(part builder.Snapshot) builder.Snapshot {
	strip := func(b *builder.Builder) { b.Detail = nil }
	part.Builders, part.Architects = changed(part.Builders, strip), changed(part.Architects, strip)
	part.Plots = changed(part.Plots, func(plot *builder.Plot) { plot.Setup, plot.Leftovers = builder.Setup{}, nil })
	return part
}

func changed[T any](list []T, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}

// claim gives the machine's name to each builder and workspace in an action's result.
func claim(name string, result json.RawMessage) (json.RawMessage, error) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(result))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("%s answered, but %w (%w)", name, wire.ErrNotAPI, err)
	}
	claimWithin(name, value)
	return json.Marshal(value)
}

func claimWithin(name string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			claimWithin(name, item)
		}
	case map[string]any:
		named := false
		for key, field := range value {
			// Go reads a key in any letter case.
			if strings.EqualFold(key, action.MachineField) {
				delete(value, key)
			}
			named = named || strings.EqualFold(key, "id") || strings.EqualFold(key, "workspace")
			claimWithin(name, field)
		}
		if named {
			value[action.MachineField] = name
		}
	}
}
