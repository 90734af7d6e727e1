package wire

import (
	"reflect"
	"slices"

	"github.com/muster-app/muster/app/builder"
)

// The types of event. Clients pass over those that they do not know.
const (
	SnapshotEvent         = "snapshot"
	builderEvent          = "builder"
	builderRemovedEvent   = "builder-removed"
	architectEvent        = "architect"
	architectRemovedEvent = "architect-removed"
	workspaceEvent        = "workspace"
	workspaceRemovedEvent = "workspace-removed"
	machineEvent          = "machine"
)

// Event is one message of the stream.
type Event struct {
	Type     string `json:"type"`
	StreamID string `json:"streamId"`
	Seq      int    `json:"seq"`
	// More says that the next event is part of the same change.
	More     bool              `json:"more,omitempty"`
	Snapshot *builder.Snapshot `json:"snapshot,omitempty"`
	// Machine is the snapshot without its builders, architects and plots.
	Machine *builder.Snapshot `json:"machine,omitempty"`
	// Builder or Plot is new, changed or moved, and Index is its place in its list.
	Builder *builder.Builder `json:"builder,omitempty"`
	Plot    *builder.Plot    `json:"plot,omitempty"`
	Index   *int             `json:"index,omitempty"`
	// MachineName, Workspace and ID name what was removed.
	MachineName string `json:"machineName,omitempty"`
	Workspace   string `json:"workspace,omitempty"`
	ID          string `json:"id,omitempty"`
}

// Changes returns the events that lead from one snapshot to the next.
func Changes(old, next builder.Snapshot) []Event {
	var events []Event
	if rest := withoutLists(next); !reflect.DeepEqual(withoutLists(old), rest) {
		events = append(events, Event{Type: machineEvent, Machine: &rest})
	}
	if !builder.SameList(old.Plots, next.Plots) {
		same := func(a, b builder.Plot) bool { return reflect.DeepEqual(a, b) }
		put := func(plot builder.Plot) Event { return Event{Type: workspaceEvent, Plot: &plot} }
		events = append(events, listChanges(old.Plots, next.Plots, builder.Plot.Ref, same, workspaceRemovedEvent, put)...)
	}
	if places, known := next.EditedSince(old); known {
		return slices.Concat(events,
			rowEdits(old.Architects, next.Architects, places.Architects, architectEvent),
			rowEdits(old.Builders, next.Builders, places.Builders, builderEvent))
	}
	builders := func(kind string) func(builder.Builder) Event {
		return func(b builder.Builder) Event { return Event{Type: kind, Builder: &b} }
	}
	return slices.Concat(events,
		listChanges(old.Architects, next.Architects, builder.Builder.Ref, looksSame, architectRemovedEvent, builders(architectEvent)),
		listChanges(old.Builders, next.Builders, builder.Builder.Ref, looksSame, builderRemovedEvent, builders(builderEvent)))
}

func looksSame(a, b builder.Builder) bool { return reflect.DeepEqual(a.Public(), b.Public()) }

func rowEdits(old, next []builder.Builder, places []int, kind string) (events []Event) {
	for _, i := range places {
		if !looksSame(old[i], next[i]) {
			events = append(events, Event{Type: kind, Builder: new(next[i]), Index: &i})
		}
	}
	return events
}

func withoutLists(snapshot builder.Snapshot) builder.Snapshot {
	snapshot.Plots = nil
	return snapshot.WithoutRows()
}

func listChanges[T any](old, next []T, name func(T) builder.Ref, same func(a, b T) bool, removed string, put func(T) Event) []Event {
	var events []Event
	unplaced := make(map[builder.Ref]bool, len(next))
	for _, item := range next {
		unplaced[name(item)] = true
	}
	for _, item := range old {
		if ref := name(item); !unplaced[ref] {
			events = append(events, Event{Type: removed, MachineName: ref.Machine, Workspace: ref.Workspace, ID: ref.ID})
		}
	}
	for i, item := range next {
		for len(old) > 0 && !unplaced[name(old[0])] {
			old = old[1:]
		}
		if len(old) == 0 || !same(old[0], item) {
			event := put(item)
			event.Index = &i
			events = append(events, event)
		}
		delete(unplaced, name(item))
	}
	return events
}

// Apply returns the snapshot after the event. The one given is not changed.
func (e Event) Apply(snapshot builder.Snapshot) builder.Snapshot {
	gone := builder.Ref{Machine: e.MachineName, Workspace: e.Workspace, ID: e.ID}
	switch {
	case e.Type == SnapshotEvent && e.Snapshot != nil:
		return *e.Snapshot
	case e.Type == machineEvent && e.Machine != nil:
		next := *e.Machine
		next.Builders = snapshot.Builders
		next.Architects = snapshot.Architects
		next.Plots = snapshot.Plots
		return next
	case e.Type == builderEvent, e.Type == builderRemovedEvent:
		snapshot.Builders = edit(snapshot.Builders, builder.Builder.Ref, gone, e.Builder, e.Index)
	case e.Type == architectEvent, e.Type == architectRemovedEvent:
		snapshot.Architects = edit(snapshot.Architects, builder.Builder.Ref, gone, e.Builder, e.Index)
	case e.Type == workspaceEvent, e.Type == workspaceRemovedEvent:
		snapshot.Plots = edit(snapshot.Plots, builder.Plot.Ref, gone, e.Plot, e.Index)
	}
	return snapshot
}

// edit returns a copy of the list with an item at an index or, if there is no item, without the one that is gone.
func edit[T any](list []T, name func(T) builder.Ref, gone builder.Ref, item *T, index *int) []T {
	if item != nil {
		gone = name(*item)
	}
	list = slices.DeleteFunc(append(make([]T, 0, len(list)+1), list...), func(other T) bool { return name(other) == gone })
	if item == nil || index == nil {
		return list
	}
	return slices.Insert(list, min(max(0, *index), len(list)), *item)
}
