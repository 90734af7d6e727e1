package builder

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
)

// Snapshot is all that Muster knows at one moment. It is never changed once made.
type Snapshot struct {
	// Workspaces is the user's list. Discovered are those that only a source knows.
	Workspaces []string  `json:"workspaces"`
	Discovered []string  `json:"discovered"`
	Builders   []Builder `json:"builders"`
	Architects []Builder `json:"architects"`
	// Plots has every known workspace, in order.
	Plots []Plot `json:"plots"`
	// Host is the machine's own name. Boot changes whenever the machine, or the container that it is, restarts.
	Host string `json:"host"`
	Boot string `json:"boot"`
	// Machines are the other machines. Builders, Architects, Plots, Problems and Revives have theirs too; all else is this one's.
	Machines []Machine `json:"machines"`
	// Agents are those that can be spawned by name, the default first.
	Agents []string `json:"agents"`
	// Trash changes whenever the trash does.
	Trash string `json:"trash"`
	// User is the user's name among teammates, if it is set. Incoming waits for them, as the remotes last said.
	User         string        `json:"user"`
	Incoming     []Incoming    `json:"incoming"`
	RemoteFaults []RemoteFault `json:"remoteFaults"`
	// Runs are the running and the latest headless runs, and History changes whenever any run does. Only a watched snapshot has them.
	Runs    []Run  `json:"runs"`
	History string `json:"history"`
	// Problems are faults that belong to no one builder.
	Problems []Problem `json:"problems"`
	// Revives are the revives that this process has been asked for, with their results.
	Revives    []Revive `json:"revives"`
	MaxAgeDays float64  `json:"maxAgeDays"`
	// SleepAfter is the seconds after which an idle agent is put to sleep, if any is.
	SleepAfter float64 `json:"sleepAfter,omitempty"`
	Autostart  bool    `json:"autostart"`
	// OfferAutostart holds until the user has once said yes or no to launch at login.
	OfferAutostart bool `json:"offerAutostart"`

	// own is the machine that On has narrowed it to.
	own     string
	lineage *lineage
}

// Problem is a fault in a source, the state or the configuration.
type Problem struct {
	// Machine is empty for this one.
	Machine string `json:"machine,omitempty"`
	Source  string `json:"source"`
	Message string `json:"message"`
	// Dark is true where the source cannot be read at all.
	Dark bool `json:"dark,omitempty"`
}

// ReviveState is how far a revive has come.
type ReviveState string

// The states of a revive.
const (
	Queued    ReviveState = "queued"
	Starting  ReviveState = "starting"
	Recovered ReviveState = "recovered"
	Failed    ReviveState = "failed"
	Paused    ReviveState = "paused" // not tried, since too many before it failed
	Cancelled ReviveState = "cancelled"
)

// Pending reports whether the revive has yet to end.
func (s ReviveState) Pending() bool { return s == Queued || s == Starting }

// Revive is one builder's way through the revive queue.
type Revive struct {
	Ref
	OK       bool        `json:"ok"`
	Error    string      `json:"error,omitempty"`
	State    ReviveState `json:"state"`
	Warnings []string    `json:"warnings,omitempty"`
	At       time.Time   `json:"at"`
	// Asleep is true where it has been left asleep, as was asked.
	Asleep bool `json:"asleep,omitempty"`
	// WaitingFor names what a pending revive has long been waiting for, such as "tmux".
	WaitingFor string `json:"waitingFor,omitempty"`
}

// Everyone returns the builders, then the architects.
func (s Snapshot) Everyone() []Builder { return slices.Concat(s.Builders, s.Architects) }

// Rows is Everyone without the copies, for what looks at every row of every snapshot.
func (s Snapshot) Rows() iter.Seq[*Builder] {
	return func(yield func(*Builder) bool) {
		for _, list := range [][]Builder{s.Builders, s.Architects} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

// Known returns the listed workspaces, then any other that a source knows or that has a builder.
func (s Snapshot) Known() []string {
	known := slices.Concat(s.Workspaces, s.Discovered)
	for _, list := range [][]Builder{s.Builders, s.Architects} {
		for i := range list {
			if path := list[i].Workspace; Elsewhere(list[i].Machine) == s.own && (i == 0 || path != list[i-1].Workspace) &&
				!slices.Contains(known, path) {
				known = append(known, path)
			}
		}
	}
	return known
}

// Within returns the part of the snapshot that is in some workspaces. With none named, that is all of it.
func (s Snapshot) Within(workspaces []string) Snapshot {
	if len(workspaces) == 0 {
		return s
	}
	s.Workspaces = within(s.Workspaces, workspaces, func(path string) string { return path })
	s.Discovered = within(s.Discovered, workspaces, func(path string) string { return path })
	s.Builders = within(s.Builders, workspaces, func(b Builder) string { return b.Workspace })
	s.Architects = within(s.Architects, workspaces, func(b Builder) string { return b.Workspace })
	s.Plots = within(s.Plots, workspaces, func(plot Plot) string { return plot.Path })
	s.Incoming = within(s.Incoming, workspaces, func(entry Incoming) string { return entry.Workspace })
	s.RemoteFaults = within(s.RemoteFaults, workspaces, func(fault RemoteFault) string { return fault.Workspace })
	s.Runs = within(s.Runs, workspaces, func(run Run) string { return run.Workspace })
	s.Revives = within(s.Revives, workspaces, func(revive Revive) string { return revive.Workspace })
	return s
}

func within[T any](list []T, workspaces []string, workspaceOf func(T) string) []T {
	return only(list, func(item T) bool { return slices.Contains(workspaces, workspaceOf(item)) })
}

// Find returns the builder or architect with this name.
func (s Snapshot) Find(ref Ref) (Builder, error) {
	for _, list := range [][]Builder{s.Builders, s.Architects} {
		if i := indexOf(list, ref); i >= 0 {
			return list[i], nil
		}
	}
	return Builder{}, &NotFoundError{Ref: ref}
}

// indexOf goes by index: menus ask once for each row, and a Builder is large to copy.
func indexOf(list []Builder, ref Ref) int {
	for i := range list {
		if list[i].ID == ref.ID && list[i].Ref() == ref {
			return i
		}
	}
	return -1
}

// ReviveOf returns a builder's latest revive, or the zero Revive.
func (s Snapshot) ReviveOf(ref Ref) Revive {
	if i := slices.IndexFunc(s.Revives, func(revive Revive) bool { return revive.Ref == ref }); i >= 0 {
		return s.Revives[i]
	}
	return Revive{}
}

// NotFoundError says that no builder has a name.
type NotFoundError struct{ Ref Ref }

func (e *NotFoundError) Error() string {
	where := ""
	if e.Ref.Workspace != "" {
		where = " in " + e.Ref.Workspace
	}
	return fmt.Sprintf("no builder has the id %q%s%s; `muster list` and `muster trash list` show the ids", e.Ref.ID, where, e.Ref.On())
}

// Scope says where to look for an id.
type Scope struct {
	// Only, if set, is the one workspace to look in.
	Only string
	// Nearby is the workspace to look in first. It is on Machine, which is empty for this one.
	Nearby, Machine string
}

// Resolve picks the one among known that an id means.
func Resolve(known []Ref, id string, scope Scope) (Ref, error) {
	var matches []Ref
	var places []string
	choose := "--workspace"
	for _, ref := range known {
		if ref.ID == id && (scope.Only == "" || ref.Workspace == scope.Only) && !slices.Contains(matches, ref) {
			matches, places = append(matches, ref), append(places, ref.Workspace+ref.On())
			if ref.Machine != matches[0].Machine {
				choose = "--machine or --workspace"
			}
		}
	}
	switch nearby := (Ref{Machine: scope.Machine, Workspace: scope.Nearby, ID: id}); {
	case len(matches) == 0:
		return Ref{}, &NotFoundError{Ref: Ref{Machine: scope.Machine, Workspace: scope.Only, ID: id}}
	case len(matches) == 1:
		return matches[0], nil
	case slices.Contains(matches, nearby):
		return nearby, nil
	}
	return Ref{}, fmt.Errorf("the id %q is in several workspaces; choose one with %s:\n  %s", id, choose, strings.Join(places, "\n  "))
}

// Refs returns the builders' names.
func Refs(builders []Builder) []Ref {
	refs := make([]Ref, len(builders))
	for i, b := range builders {
		refs[i] = b.Ref()
	}
	return refs
}
