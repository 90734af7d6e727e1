package live

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// reading is a snapshot with all that it takes to bring a few of its builders up to date.
type reading struct {
	builder.Snapshot
	query source.Query
	// common is what calls for a whole new reading.
	common watch.Triggers
	// own is what concerns one builder alone, by its handle, and from the source that has said so.
	own  map[string]watch.Triggers
	from source.Source
}

// triggers returns all that may outdate the reading.
func (r *reading) triggers() watch.Triggers {
	all := r.common
	all.Files = slices.Clone(all.Files)
	for _, own := range r.own {
		all.Files = append(all.Files, own.Files...)
	}
	all.Deadline = builder.Sooner(all.Deadline, r.ownDeadline())
	return all
}

func (r *reading) ownDeadline() (soonest time.Time) {
	for _, own := range r.own {
		soonest = builder.Sooner(soonest, own.Deadline)
	}
	return soonest
}

// concerned returns the builders that the time and some changed files concern. alone is false if a file is not only theirs.
func (r *reading) concerned(files map[string]bool, now time.Time) (handles map[string]bool, alone bool) {
	handles = map[string]bool{}
	owned := map[string]bool{}
	for handle, own := range r.own {
		if !own.Deadline.IsZero() && !now.Before(own.Deadline) {
			handles[handle] = true
		}
		for _, file := range own.Files {
			if files[file] {
				handles[handle] = true
				owned[file] = true
			}
		}
	}
	return handles, len(owned) == len(files) && !slices.ContainsFunc(r.common.Files, func(file string) bool { return files[file] })
}

// folded is what a fold has done.
type folded struct {
	// changed is true if the snapshot is another, and rewatch has the files of those that now have others.
	changed bool
	rewatch []string
}

// fold reads some builders alone, and puts them into a reading. It fails, and changes nothing, where that could concern another.
func (r Reader) fold(ctx context.Context, whole *reading, handles map[string]bool) (result folded, ok bool) {
	query := whole.query
	query.Now = time.Now()
	query.State.Records = nil
	for i := range whole.query.State.Records {
		if record := &whole.query.State.Records[i]; handles[record.Key] {
			query.State.Records = append(query.State.Records, *record)
		}
	}
	report := whole.from.Report(ctx, query)
	if len(report.Builders) != len(handles) || len(report.Problems) > 0 || report.Dark != "" || ctx.Err() != nil {
		return result, false
	}
	part := builder.Snapshot{Workspaces: whole.Workspaces}
	r.complete(ctx, query, &part, report.Builders, &watch.Triggers{})
	next := whole.Snapshot
	next.Builders = slices.Clone(next.Builders)
	next.Architects = slices.Clone(next.Architects)
	for _, b := range part.Everyone() {
		was := placeOf(&next, b.Handle)
		if was == nil || !sameToOthers(*was, b) {
			return folded{}, false
		}
		result.changed = result.changed || !reflect.DeepEqual(*was, b)
		*was = b
	}
	whole.Snapshot = next
	for handle := range handles {
		own := report.Own[handle]
		own.Deadline = builder.Sooner(own.Deadline, report.Deadline)
		if !slices.Equal(own.Files, whole.own[handle].Files) {
			result.rewatch = append(result.rewatch, own.Files...)
		}
		whole.own[handle] = own
	}
	return result, true
}

func placeOf(snapshot *builder.Snapshot, handle string) *builder.Builder {
	for _, builders := range [][]builder.Builder{snapshot.Builders, snapshot.Architects} {
		for i := range builders {
			if builders[i].Handle == handle {
				return &builders[i]
			}
		}
	}
	return nil
}

// sameToOthers reports whether a builder's change leaves alone all that other builders' rows and the watch on processes depend on.
func sameToOthers(was, now builder.Builder) bool {
	return was.Status.Running() && now.Status.Running() && was.Handoff == nil && was.Ref() == now.Ref() &&
		was.ConversationID == now.ConversationID && was.WorktreePath == now.WorktreePath &&
		slices.Equal(was.Processes, now.Processes) && slices.Equal(was.Dev, now.Dev)
}
