package builder

import (
	"reflect"
	"slices"
	"sync/atomic"
)

// maxEdits is how many snapshots a watcher may skip and still learn which rows have changed.
const maxEdits = 32

var lastSerial atomic.Uint64

// lineage says which rows of a snapshot differ from those of the few before it, so that its watchers need not compare them all.
type lineage struct {
	serial uint64
	// builders and architects are the lists that it speaks of. A snapshot that is given others has no lineage.
	builders, architects []Builder
	edits                []edit
}

// Places are the indexes of some of a snapshot's rows.
type Places struct{ Builders, Architects []int }

// edit leads from the snapshot with a serial number to the next.
type edit struct {
	from uint64
	Places
}

// SameList reports whether two slices are the very same, which in a snapshot proves that they are equal.
func SameList[T any](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

func (s Snapshot) hasLineage() bool {
	return s.lineage != nil && SameList(s.lineage.builders, s.Builders) && SameList(s.lineage.architects, s.Architects)
}

// following returns the snapshot as one that differs from an earlier one in some places.
func (s Snapshot) following(earlier Snapshot, places Places) Snapshot {
	s.lineage = &lineage{serial: lastSerial.Add(1), builders: s.Builders, architects: s.Architects}
	if earlier.hasLineage() {
		edits := earlier.lineage.edits
		s.lineage.edits = slices.Concat(edits[max(0, len(edits)+1-maxEdits):], []edit{{earlier.lineage.serial, places}})
	}
	return s
}

// After returns the snapshot as the successor of an earlier one, and whether the two are equal.
func (s Snapshot) After(earlier Snapshot) (next Snapshot, equal bool) {
	builders, sameBuilders := differing(earlier.Builders, s.Builders)
	architects, sameArchitects := differing(earlier.Architects, s.Architects)
	if !sameBuilders || !sameArchitects {
		return s.following(Snapshot{}, Places{}), false
	}
	equal = len(builders)+len(architects) == 0 && reflect.DeepEqual(s.WithoutRows(), earlier.WithoutRows())
	return s.following(earlier, Places{builders, architects}), equal
}

// differing compares two lists, if they have the same names in the same order.
func differing(old, next []Builder) (places []int, sameNames bool) {
	if len(old) != len(next) {
		return nil, false
	}
	for i := range next {
		if old[i].Ref() != next[i].Ref() {
			return nil, false
		}
		if !reflect.DeepEqual(&old[i], &next[i]) {
			places = append(places, i)
		}
	}
	return places, true
}

// WithoutRows returns all of the snapshot but its builders and architects.
func (s Snapshot) WithoutRows() Snapshot {
	s.Builders = nil
	s.Architects = nil
	s.lineage = nil
	return s
}

// Replacing returns the snapshot with later readings of some of its builders.
func (s Snapshot) Replacing(rows ...Builder) Snapshot {
	next := s
	var places Places
	next.Builders, places.Builders = replacing(s.Builders, rows)
	next.Architects, places.Architects = replacing(s.Architects, rows)
	return next.following(s, places)
}

func replacing(list, rows []Builder) (_ []Builder, places []int) {
	for _, b := range rows {
		if i := indexOf(list, b.Ref()); i >= 0 {
			if len(places) == 0 {
				list = slices.Clone(list)
			}
			list[i] = b
			places = append(places, i)
		}
	}
	return list, places
}

// EditedSince returns the places, in order, of the rows that may differ from an earlier snapshot's.
// known is false where that cannot be told, and so wherever a row has come, gone or moved.
func (s Snapshot) EditedSince(earlier Snapshot) (places Places, known bool) {
	if !s.hasLineage() || !earlier.hasLineage() {
		return places, false
	}
	known = s.lineage.serial == earlier.lineage.serial
	for _, one := range s.lineage.edits {
		known = known || one.from == earlier.lineage.serial
		if one.from >= earlier.lineage.serial {
			places.Builders = append(places.Builders, one.Builders...)
			places.Architects = append(places.Architects, one.Architects...)
		}
	}
	slices.Sort(places.Builders)
	slices.Sort(places.Architects)
	return Places{slices.Compact(places.Builders), slices.Compact(places.Architects)}, known
}

// Follower is given one snapshot after another. Its zero value is ready.
type Follower struct{ last Snapshot }

// Next returns the builders and architects that may have changed since the last snapshot.
// With everyone true those are all that there are, and others may have gone.
func (f *Follower) Next(snapshot Snapshot) (changed []Builder, everyone bool) {
	places, known := snapshot.EditedSince(f.last)
	f.last = snapshot
	if !known {
		return snapshot.Everyone(), true
	}
	for _, i := range places.Builders {
		changed = append(changed, snapshot.Builders[i])
	}
	for _, i := range places.Architects {
		changed = append(changed, snapshot.Architects[i])
	}
	return changed, false
}
