package hierarchy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// kind is what an item of a plot is.
type kind int

const (
	noItem kind = iota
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
}

func (i item) selectable() bool { return i.kind < labelItem }

// plot is a workspace. Its first item is its header.
type plot struct {
	path  string
	dark  bool
	items []item
}

// filter is what the user has narrowed the view to.
type filter struct {
	text    string
	needsMe bool
}

// page is all that the board shows of a snapshot.
type page struct {
	host  string
	plots []plot
	// The totals are the machine's, whatever the filter.
	workspaces, builders, needing int
	statuses                      map[builder.Status]int
	// shown counts the builders that pass the filter.
	shown    int
	filtered bool
}

// describe is pure: the board draws its result and decides nothing.
func describe(snapshot builder.Snapshot, f filter) page {
	words := strings.Fields(strings.ToLower(f.text))
	p := page{
		host: snapshot.Host, workspaces: len(snapshot.Plots), builders: len(snapshot.Builders), statuses: map[builder.Status]int{},
		filtered: f.needsMe || len(words) > 0,
	}
	members, reviving := map[string][]builder.Builder{}, pendingRevives(snapshot)
	for _, b := range slices.Concat(snapshot.Architects, snapshot.Builders) {
		members[b.Workspace] = append(members[b.Workspace], b)
		if b.Role != builder.RoleArchitect {
			p.statuses[b.Status]++
		}
		if b.NeedsUser() {
			p.needing++
		}
	}
	for _, state := range snapshot.Plots {
		name := filepath.Base(state.Path)
		matches := func(texts ...string) bool {
			all := strings.ToLower(strings.Join(append(texts, name), " "))
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
		}
		passes := func(b builder.Builder) bool {
			return !p.filtered || (!f.needsMe || b.NeedsUser()) && matches(append(b.Details(), b.ID, b.Title, b.Agent, b.Architect, b.Branch, string(b.Status))...)
		}
		rows := groups(members[state.Path], passes)
		state.Leftovers = slices.DeleteFunc(slices.Clone(state.Leftovers), func(l builder.Leftover) bool {
			return f.needsMe || !matches(filepath.Base(l.Path), l.Branch, "leftovers")
		})
		if len(rows)+len(state.Leftovers) == 0 && (f.needsMe || !matches()) {
			continue
		}
		for i, row := range rows {
			if rows[i].reviving = reviving[row.Ref]; row.kind == builderItem {
				p.shown++
			}
		}
		if slices.ContainsFunc(snapshot.RemoteFaults, func(fault builder.RemoteFault) bool { return fault.Workspace == state.Path && fault.Unreachable }) {
			rows = slices.Insert(rows, 0, item{key: key{kind: noteItem}, text: "Its remote cannot be reached, so its handoffs may be out of date."})
		}
		p.plots = append(p.plots, describePlot(state, members[state.Path], rows))
	}
	return p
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
	names, under, heads := []string{builder.MainArchitect}, map[string][]item{}, map[string]item{}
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
		if !headed {
			head = item{key: key{kind: labelItem}, text: name}
		}
		rows = append(append(rows, head), under[name]...)
	}
	return rows
}

func describePlot(state builder.Plot, members []builder.Builder, rows []item) plot {
	p := plot{path: state.Path, items: []item{{key: key{plotItem, builder.Ref{Workspace: state.Path}}}}}
	reasons := []string{state.Dark}
	for _, b := range members {
		if !slices.Contains(reasons, b.Dark) {
			reasons = append(reasons, b.Dark)
		}
	}
	lit := slices.ContainsFunc(members, func(b builder.Builder) bool { return b.Dark == "" && b.Status != builder.Stopped })
	p.dark = state.Dark != "" || !lit && slices.ContainsFunc(members, func(b builder.Builder) bool { return b.Dark != "" })
	for _, reason := range reasons {
		if reason != "" {
			p.items = append(p.items, item{key: key{kind: noteItem}, text: reason, dark: true, fault: true})
		}
	}
	if state.Setup.Problem != "" && state.Dark == "" {
		p.items = append(p.items, item{key: key{kind: noteItem}, text: strings.ReplaceAll(state.Setup.Problem, state.Path+"/", ""), fault: true})
	}
	p.items = append(p.items, rows...)
	if len(members) == 0 && !p.dark {
		p.items = append(p.items, item{key: key{kind: noteItem}, text: "No builders yet. Press + to spawn one."})
	}
	if len(state.Leftovers) > 0 {
		p.items = append(p.items, item{key: key{kind: labelItem}, text: "leftovers"})
	}
	for _, leftover := range state.Leftovers {
		p.items = append(p.items, item{key: key{leftoverItem, builder.Ref{Workspace: state.Path, ID: leftover.Path}}, leftover: leftover})
	}
	for i := range p.items {
		p.items[i].dark = p.items[i].dark || p.dark
	}
	return p
}
