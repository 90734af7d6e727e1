package builder

import (
	"cmp"
	"path"
	"slices"
	"time"
)

// Machine is another machine's own state. Its builders and plots are in the snapshot's lists, each with its name.
type Machine struct {
	Name string `json:"name"`
	// Dark is true while it cannot be reached, and Reason says why. Connecting marks a first try that has yet to end.
	Dark       bool   `json:"dark"`
	Reason     string `json:"reason,omitempty"`
	Connecting bool   `json:"connecting,omitempty"`
	// Fix is set where the user must act, and Reason or Notice then says how.
	Fix Fix `json:"fix,omitempty"`
	// Since is when it went dark, or was connected to. SeenAt is when a dark one's rows were true.
	Since  time.Time `json:"since,omitzero"`
	SeenAt time.Time `json:"seenAt,omitzero"`
	// Via is its SSH target, or its command.
	Via string `json:"via,omitempty"`
	// Notice is what is amiss with a connection that works.
	Notice string `json:"notice,omitempty"`

	// The rest is its own word, as in a Snapshot.
	Host       string   `json:"host,omitempty"`
	Version    string   `json:"version,omitempty"`
	Boot       string   `json:"boot,omitempty"`
	Workspaces []string `json:"workspaces,omitempty"`
	Agents     []string `json:"agents,omitempty"`
	Trash      string   `json:"trash,omitempty"`
}

// Fix is the kind of act that a machine needs.
type Fix string

// The fixes.
const (
	FixByInstall Fix = "install"
	FixByHand    Fix = "by-hand"
)

// Darkness words why a dark machine is so.
func (l Machine) Darkness() string {
	if l.Connecting && l.Reason == "" {
		return l.Name + " has not answered yet"
	}
	return l.Name + " cannot be reached: " + l.Reason
}

// Trouble words a dark machine's reason, with its times.
func (l Machine) Trouble(now time.Time) string {
	if l.Reason == "" {
		return "connecting…"
	}
	when := func(at time.Time) string {
		at = at.In(now.Location())
		if at.Format(time.DateOnly) == now.Format(time.DateOnly) {
			return at.Format("15:04")
		}
		return at.Format("2 Jan 15:04")
	}
	words := l.Reason + " (since " + when(l.Since)
	if !l.SeenAt.IsZero() && when(l.SeenAt) != when(l.Since) {
		words += "; last seen " + when(l.SeenAt)
	}
	return words + ")"
}

// MachineName returns what users call the machine of a Ref or a Plot, where this one is "".
func MachineName(machine string) string { return cmp.Or(machine, LocalMachine) }

// Elsewhere is MachineName's inverse.
func Elsewhere(name string) string {
	if name == LocalMachine {
		return ""
	}
	return name
}

// Home returns the name of a builder's workspace.
func (r Ref) Home() Ref { return Ref{Machine: r.Machine, Workspace: r.Workspace} }

// Place names the workspace briefly, as in "shop" or "shop on box".
func (r Ref) Place() string { return OneLine(path.Base(r.Workspace)) + r.On() }

// On is " on box" for another machine, and empty for this one.
func (r Ref) On() string {
	if r.Machine == "" {
		return ""
	}
	return " on " + r.Machine
}

// Machine returns another machine's state, or the zero Machine.
func (s Snapshot) Machine(name string) Machine {
	if i := slices.IndexFunc(s.Machines, func(peer Machine) bool { return peer.Name == name }); i >= 0 {
		return s.Machines[i]
	}
	return Machine{}
}

// On returns one machine's part of the snapshot. Known and Plot then answer for that machine.
func (s Snapshot) On(machine string) Snapshot {
	if len(s.Machines) == 0 && machine == "" {
		return s
	}
	s.Builders = only(s.Builders, func(b Builder) bool { return b.Ref().Machine == machine })
	s.Architects = only(s.Architects, func(b Builder) bool { return b.Ref().Machine == machine })
	s.Plots = only(s.Plots, func(plot Plot) bool { return plot.Machine == machine })
	s.Problems = only(s.Problems, func(problem Problem) bool { return problem.Machine == machine })
	s.Revives = only(s.Revives, func(revive Revive) bool { return revive.Machine == machine })
	s.Machines = only(s.Machines, func(peer Machine) bool { return peer.Name == machine })
	if peer := s.Machine(machine); machine != "" {
		s.own = machine
		s.Host = peer.Host
		s.Boot = peer.Boot
		s.Workspaces = peer.Workspaces
		s.Agents = peer.Agents
		s.Trash = peer.Trash
		s.Discovered = nil
		for _, plot := range s.Plots {
			if !slices.Contains(s.Workspaces, plot.Path) {
				s.Discovered = append(s.Discovered, plot.Path)
			}
		}
	}
	return s
}

// With returns the snapshot joined by the parts of other machines.
func (s Snapshot) With(others ...Snapshot) Snapshot {
	s.Builders = joined(s.Builders, others, func(other Snapshot) []Builder { return other.Builders })
	s.Architects = joined(s.Architects, others, func(other Snapshot) []Builder { return other.Architects })
	s.Plots = joined(s.Plots, others, func(other Snapshot) []Plot { return other.Plots })
	s.Problems = joined(s.Problems, others, func(other Snapshot) []Problem { return other.Problems })
	s.Revives = joined(s.Revives, others, func(other Snapshot) []Revive { return other.Revives })
	s.Machines = joined(s.Machines, others, func(other Snapshot) []Machine { return other.Machines })
	return s
}

func joined[T any](own []T, others []Snapshot, listOf func(Snapshot) []T) []T {
	lists := [][]T{own}
	for _, other := range others {
		if list := listOf(other); len(list) > 0 {
			lists = append(lists, list)
		}
	}
	if len(lists) == 1 {
		return own
	}
	return slices.Concat(lists...)
}

// only returns a new list, which is never nil.
func only[T any](list []T, passes func(T) bool) []T {
	kept := []T{}
	for _, item := range list {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
