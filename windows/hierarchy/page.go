package hierarchy

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// kind is what an item of a plot is.
type kind int

const (
	noItem kind = iota
	machineItem
	plotItem
	architectItem
	builderItem
	leftoverItem
	// labelItem heads a group that has no agent, and noteItem is a remark. Neither can be selected.
	labelItem
	noteItem
)

// key names an item from one snapshot to the next.
type key struct {
	kind kind
	builder.Ref
}

// item is one line of a plot.
type item struct {
	key
	builder  builder.Builder
	leftover builder.Leftover
	text     string
	// dark marks what cannot be read, and fault a note that tells of it or of another fault.
	dark, fault bool
	// reviving is the state of a revive that is under way.
	reviving builder.ReviveState
	// folded counts the builders of each status, on the header of a plot that is folded.
	folded map[builder.Status]int
}

func (i item) selectable() bool { return i.kind < labelItem && i.key != key{kind: machineItem} }

// plot is a workspace. Its first item is its header.
type plot struct {
	home  builder.Ref
	dark  bool
	items []item
}

func (p *plot) fold() {
	header := p.items[0]
	header.folded = map[builder.Status]int{}
	for _, one := range p.items {
		if one.builder.ID != "" {
			header.folded[one.builder.Shown()]++
		}
	}
	p.items = []item{header}
}

// peer is a machine.
type peer struct {
	// Machine has only a host for this machine.
	builder.Machine
	// notes stand above its plots.
	notes []item
	plots []plot
	// The counts are the machine's, whatever the filter. shown counts the builders that pass that.
	workspaces, builders, shown int
}

// filter is what the user has narrowed the view to.
type filter struct {
	text    string
	needsMe bool
}

// page is all that the board shows of a snapshot.
type page struct {
	peers []peer
	// The totals are those of every machine, whatever the filter.
	machines, dark, workspaces, builders, needing int
	statuses                                      map[builder.Status]int
	filtered, compact                             bool
}

// describe is pure: the board draws its result and decides nothing.
func describe(snapshot builder.Snapshot, f filter, s shape, now time.Time) page {
	p := page{
		machines: 1 + len(snapshot.Machines), workspaces: len(snapshot.Plots), builders: len(snapshot.Builders),
		statuses: map[builder.Status]int{}, compact: s.Compact, needing: len(snapshot.Inbox()),
		filtered: f.needsMe || strings.TrimSpace(f.text) != "",
	}
	members := map[builder.Ref][]builder.Builder{}
	for _, b := range slices.Concat(snapshot.Architects, snapshot.Builders) {
		members[b.Ref().Home()] = append(members[b.Ref().Home()], b)
		if b.Role != builder.RoleArchitect {
			p.statuses[b.Shown()]++
		}
	}
	for _, state := range slices.Concat([]builder.Machine{{Host: snapshot.Host}}, snapshot.Machines) {
		one := describeMachine(snapshot, state, members, f)
		// A search looks into folded plots too.
		for i := range one.plots {
			if !p.filtered && slices.Contains(s.Folded, one.plots[i].home) {
				one.plots[i].fold()
			}
		}
		one.notes = machineNotes(one, p.filtered, now)
		if state.Reason != "" {
			p.dark++
		}
		if len(one.plots) > 0 || !p.filtered || !f.needsMe && state.Name != "" && f.matches(state.Name) {
			p.peers = append(p.peers, one)
		}
	}
	if len(p.peers) == 0 {
		p.peers = []peer{{Machine: builder.Machine{Host: snapshot.Host}, builders: p.builders}}
	}
	return p
}

func (f filter) matches(texts ...string) bool { return widgets.Matches(f.text, texts...) }

func describeMachine(snapshot builder.Snapshot, machine builder.Machine, members map[builder.Ref][]builder.Builder, f filter) peer {
	one := peer{Machine: machine}
	reviving := pendingRevives(snapshot)
	for _, state := range snapshot.Plots {
		if state.Machine != machine.Name {
			continue
		}
		place := machine.Name + " " + filepath.Base(state.Path)
		everyone := members[state.Ref()]
		// An environment is in the list of workspaces for its own view's sake.
		if state.Setup.Environment && len(everyone)+len(state.Leftovers) == 0 {
			continue
		}
		one.workspaces++
		one.builders += len(slices.DeleteFunc(slices.Clone(everyone), func(b builder.Builder) bool {
			return b.Role == builder.RoleArchitect
		}))
		rows := groups(everyone, func(b builder.Builder) bool {
			return (!f.needsMe || b.NeedsUser()) &&
				(f.text == "" || f.matches(append(b.Details(), place, b.ID, b.Title, b.Agent, b.Architect, b.Branch, string(b.Shown()))...))
		})
		state.Leftovers = slices.DeleteFunc(slices.Clone(state.Leftovers), func(l builder.Leftover) bool {
			return f.needsMe || !f.matches(place, filepath.Base(l.Path), l.Branch, "leftovers")
		})
		if len(rows)+len(state.Leftovers) == 0 && (f.needsMe || !f.matches(place)) {
			continue
		}
		for i, row := range rows {
			rows[i].reviving = reviving[row.Ref]
			if row.kind == builderItem {
				one.shown++
			}
		}
		if machine.Name == "" && slices.ContainsFunc(snapshot.RemoteFaults, func(fault builder.RemoteFault) bool {
			return fault.Workspace == state.Path && fault.Unreachable
		}) {
			rows = slices.Insert(rows, 0,
				item{key: key{kind: noteItem}, text: "Its remote cannot be reached, so its handoffs may be out of date."})
		}
		one.plots = append(one.plots, describePlot(state, everyone, rows, machine.Dark))
	}
	return one
}

func machineNotes(one peer, filtered bool, now time.Time) (notes []item) {
	note := func(text string, fault bool) {
		notes = append(notes, item{key: key{kind: noteItem}, text: text, fault: fault})
	}
	switch {
	case one.Reason != "":
		note("Muster keeps trying to reach it: "+one.Trouble(now)+".", true)
	case one.Notice != "":
		note(widgets.Sentence(one.Notice)+".", false)
	}
	if one.workspaces == 0 && !one.Dark && !filtered {
		hint := "No workspaces there yet. Press + to add one."
		if one.Name == "" {
			hint = "No workspaces here yet. Ctrl+O adds one."
		}
		note(hint, false)
	}
	return notes
}

func pendingRevives(snapshot builder.Snapshot) map[builder.Ref]builder.ReviveState {
	pending := map[builder.Ref]builder.ReviveState{}
	for _, revive := range snapshot.Revives {
		if revive.State.Pending() {
			pending[revive.Ref] = revive.State
		}
	}
	return pending
}

// groups puts each builder under the architect that spawned it, with main first.
func groups(members []builder.Builder, passes func(builder.Builder) bool) (rows []item) {
	names := []string{builder.MainArchitect}
	under := map[string][]item{}
	heads := map[string]item{}
	for _, b := range members {
		row := item{key: key{builderItem, b.Ref()}, builder: b, dark: b.Dark != ""}
		if _, headed := heads[b.Architect]; b.Role == builder.RoleArchitect && !headed {
			row.kind = architectItem
			heads[b.Architect] = row
		} else if passes(b) {
			under[b.Architect] = append(under[b.Architect], row)
		}
		if !slices.Contains(names, b.Architect) {
			names = append(names, b.Architect)
		}
	}
	for _, name := range names {
		head, headed := heads[name]
		if len(under[name]) == 0 && (!headed || !passes(head.builder)) {
			continue
		}
		switch {
		case headed:
			rows = append(rows, head)
		// Those of no architect in particular come first, and "main" over them would read as a branch.
		case name != builder.MainArchitect:
			rows = append(rows, item{key: key{kind: labelItem}, text: "for the architect " + name})
		}
		rows = append(rows, under[name]...)
	}
	return rows
}

func describePlot(state builder.Plot, members []builder.Builder, rows []item, onDarkMachine bool) plot {
	p := plot{home: state.Ref(), items: []item{{key: key{plotItem, state.Ref()}}}}
	reasons := []string{state.Dark}
	for _, b := range members {
		// A dark machine gives its reason once.
		if !onDarkMachine && !slices.Contains(reasons, b.Dark) {
			reasons = append(reasons, b.Dark)
		}
	}
	lit := slices.ContainsFunc(members, func(b builder.Builder) bool { return b.Dark == "" && b.Status != builder.Stopped })
	p.dark = onDarkMachine || state.Dark != "" || !lit && slices.ContainsFunc(members, func(b builder.Builder) bool { return b.Dark != "" })
	for _, reason := range reasons {
		if reason != "" {
			p.items = append(p.items, item{key: key{kind: noteItem}, text: reason, dark: true, fault: true})
		}
	}
	if state.Setup.Problem != "" && state.Dark == "" {
		p.items = append(p.items,
			item{key: key{kind: noteItem}, text: strings.ReplaceAll(state.Setup.Problem, state.Path+"/", ""), fault: true})
	}
	p.items = append(p.items, rows...)
	if len(members) == 0 && !p.dark {
		p.items = append(p.items, item{key: key{kind: noteItem}, text: "No builders yet. Press + to spawn one."})
	}
	if len(state.Leftovers) > 0 {
		p.items = append(p.items, item{key: key{kind: labelItem}, text: "leftovers"})
	}
	for _, leftover := range state.Leftovers {
		p.items = append(p.items,
			item{key: key{leftoverItem, builder.Ref{Machine: state.Machine, Workspace: state.Path, ID: leftover.Path}}, leftover: leftover})
	}
	for i := range p.items {
		p.items[i].dark = p.items[i].dark || p.dark
	}
	return p
}
