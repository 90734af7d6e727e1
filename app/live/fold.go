package live

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
)

// maxRecordsAlone is where reading records one by one comes to cost more than reading the state.
const maxRecordsAlone = 8

// fold reads the outdated builders alone, and returns the rows that differ from a reading's. It fails where that could concern another.
func (r Reader) fold(ctx context.Context, whole *reading, due outdated) (changed []builder.Builder, ok bool) {
	handles := due.handles()
	if len(handles) == 0 {
		return nil, true
	}
	query := whole.query
	query.Now = time.Now()
	query.Earlier = query.Kept
	query.Kept = nil
	query.State.Records, ok = r.recordsOf(ctx, whole.query.State.Records, due)
	if !ok || whole.own == nil {
		return nil, false
	}
	report := whole.own.Report(ctx, query)
	if len(report.Builders) != len(handles) || ctx.Err() != nil {
		return nil, false
	}
	for _, b := range report.Builders {
		for _, mark := range whole.marks {
			mark(ctx, &b)
		}
		b.Attention = builder.AttentionOf(b)
		was, err := whole.Find(b.Ref())
		if err != nil || concernsOthers(whole.Snapshot, was, b) {
			return nil, false
		}
		if !reflect.DeepEqual(was, b) {
			changed = append(changed, b)
		}
	}
	whole.keep(report)
	return changed, true
}

// recordsOf returns the records of the outdated builders, and brings those among all up to date that are outdated themselves.
func (r Reader) recordsOf(ctx context.Context, all []store.Record, due outdated) (records []store.Record, ok bool) {
	read := 0
	for handle := range due.handles() {
		i := indexOfRecord(all, handle)
		if i < 0 {
			return nil, false
		}
		if due[part{oneRecord, handle}] {
			if read++; read > maxRecordsAlone {
				return nil, false
			}
			record, err := r.Store.Get(ctx, handle)
			// The trash is not made of rows.
			if err != nil || record.Salvage != nil || all[i].Salvage != nil {
				return nil, false
			}
			all[i] = record
		}
		records = append(records, all[i])
	}
	return records, true
}

func indexOfRecord(records []store.Record, key string) int {
	for i := range records {
		if records[i].Key == key {
			return i
		}
	}
	return -1
}

// concernsOthers reports whether a builder's change could change more of a snapshot than its own row.
func concernsOthers(snapshot builder.Snapshot, was, now builder.Builder) bool {
	switch {
	case was.Handle != now.Handle, was.Role != now.Role, was.WorktreePath != now.WorktreePath, !slices.Equal(was.Dev, now.Dev),
		was.Handoff != nil, now.Handoff != nil, was.Status == builder.Unknown, now.Status == builder.Unknown:
		return true
	case was.Status.Running() && now.Status.Running() && was.ConversationID == now.ConversationID:
		return false
	}
	// One that starts, stops or changes its conversation may do so in another's conversation or worktree.
	for other := range snapshot.Rows() {
		shares := other.ConversationID != "" && (other.ConversationID == was.ConversationID || other.ConversationID == now.ConversationID)
		if other.Handle != now.Handle && (shares || len(other.Conversations) > 0 || other.HandedOffTo != "") {
			return true
		}
	}
	return false
}

// endedRevives returns the parts that the revives which have ended since a reading have outdated.
// A revive that is shown as over must come with its builder as that is afterwards.
func (r *reading) endedRevives(revives []builder.Revive) (parts []part) {
	known := make(map[builder.Ref]time.Time, len(r.Revives))
	for _, revive := range r.Revives {
		known[revive.Ref] = revive.At
	}
	for _, revive := range revives {
		if revive.State.Pending() || revive.At.Equal(known[revive.Ref]) {
			continue
		}
		if b, err := r.Find(revive.Ref); err == nil && indexOfRecord(r.query.State.Records, b.Handle) >= 0 {
			parts = append(parts, part{oneRecord, b.Handle})
		} else {
			parts = append(parts, part{kind: recordList})
		}
	}
	return parts
}
