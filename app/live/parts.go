package live

import (
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// part is what can be outdated by itself in a reading.
type part struct {
	kind partKind
	// handle names the record, or the builder of the row.
	handle string
}

type partKind int

const (
	everything partKind = iota
	// recordList is which records there are.
	recordList
	oneRecord
	// oneRow is what the source of the records has said of one builder.
	oneRow
	reviveList
	// theRest is what the other sources and the overlays have said.
	theRest
)

// outdated is a set of parts.
type outdated map[part]bool

func (o outdated) has(kind partKind) bool { return o[part{kind: kind}] }

// handles returns those of the builders whose rows must be read again.
func (o outdated) handles() map[string]bool {
	handles := map[string]bool{}
	for one := range o {
		if one.handle != "" {
			handles[one.handle] = true
		}
	}
	return handles
}

// hasRecords reports whether the state must be read again.
func (o outdated) hasRecords() bool {
	for one := range o {
		if one.kind == oneRecord {
			return true
		}
	}
	return o.has(recordList)
}

// reading is a snapshot with all that it takes to bring parts of it up to date.
type reading struct {
	builder.Snapshot
	query    source.Query
	triggers map[part]watch.Triggers
	// own is the source of the records. Its rows, as it has given them, are in query.Kept.
	own   source.Source
	marks []Mark
}

// keep takes in the rows that the source of the records has read.
func (r *reading) keep(report source.Report) {
	for _, b := range report.Builders {
		triggers, wasRead := report.Own[b.Handle]
		if !wasRead {
			continue
		}
		r.triggers[part{oneRow, b.Handle}] = triggers
		r.query.Kept[b.Handle] = b
		// Nothing announces that it can be read again.
		if b.Status == builder.Unknown {
			delete(r.query.Kept, b.Handle)
		}
	}
}

// allTriggers returns all that may outdate the reading.
func (r *reading) allTriggers() (all watch.Triggers) {
	for _, one := range r.triggers {
		all.Files = append(all.Files, one.Files...)
		all.Processes = append(all.Processes, one.Processes...)
		all.Deadline = builder.Sooner(all.Deadline, one.Deadline)
	}
	return all
}
