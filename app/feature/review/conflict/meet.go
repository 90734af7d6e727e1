package conflict

import (
	"path"
	"slices"

	"github.com/muster-app/muster/app/builder"
)

// files is a set of paths, with the folders that they lie in.
type files struct{ names, folders map[string]bool }

func filesOf(names []string) files {
	set := files{names: map[string]bool{}, folders: map[string]bool{}}
	for _, name := range names {
		set.names[name] = true
		for folder := path.Dir(name); folder != "." && !set.folders[folder]; folder = path.Dir(folder) {
			set.folders[folder] = true
		}
	}
	return set
}

func (f files) has(name string) bool { return f.names[name] || f.folders[name] }

// meets reports whether two sets share a file, or one has a file where the other has a folder.
func (f files) meets(other files) bool {
	if len(f.names) > len(other.names) {
		return other.meets(f)
	}
	for name := range f.names {
		if other.has(name) {
			return true
		}
	}
	for folder := range f.folders {
		if other.names[folder] {
			return true
		}
	}
	return false
}

// meeting is a merge that is worth trying: of one builder's work with another's or, with no other, with its base.
type meeting struct {
	one, other *side
	conflicts  []string
}

func (m meeting) commits() [2]string {
	if m.other == nil {
		return [2]string{m.one.target.Commit, m.one.commit}
	}
	return [2]string{m.one.commit, m.other.commit}
}

// meetingsOf returns those that touch the same files, the ones with a base first.
func meetingsOf(sides []*side) (meetings []meeting) {
	for _, s := range sides {
		if s.touched.meets(s.moved) {
			meetings = append(meetings, meeting{one: s})
		}
	}
	for i, one := range sides {
		for _, other := range sides[i+1:] {
			if one.Pair.Base == other.Pair.Base && one.Pair.Top != other.Pair.Top && one.touched.meets(other.touched) {
				meetings = append(meetings, meeting{one: one, other: other})
			}
		}
	}
	return meetings
}

// conflictsOf returns each builder's conflicts, given the meetings that have been tried.
func conflictsOf(meetings []meeting) map[builder.Ref][]builder.Conflict {
	conflicts := map[builder.Ref][]builder.Conflict{}
	withBase := map[*side][]string{}
	for _, m := range meetings {
		one := m.one.Ref
		if m.other == nil {
			withBase[m.one] = m.conflicts
			if len(m.conflicts) > 0 {
				conflicts[one] = append(conflicts[one], builder.Conflict{With: m.one.target.Name, Files: m.conflicts, Base: true})
			}
			continue
		}
		// One that began later has the base's changes, and the other's conflict with those is not its own.
		own := slices.DeleteFunc(slices.Clone(m.conflicts), func(name string) bool {
			return slices.Contains(withBase[m.one], name) && !m.other.touched.has(name) ||
				slices.Contains(withBase[m.other], name) && !m.one.touched.has(name)
		})
		if other := m.other.Ref; len(own) > 0 {
			conflicts[one] = append(conflicts[one], builder.Conflict{With: other.ID, Files: own})
			conflicts[other] = append(conflicts[other], builder.Conflict{With: one.ID, Files: own})
		}
	}
	return conflicts
}
