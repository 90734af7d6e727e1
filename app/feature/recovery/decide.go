// Package recovery decides who is offered for recovery, and revives them.
package recovery

import (
	"fmt"
	"math"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// Reason is why a builder is not offered.
type Reason string

// The reasons.
const (
	Running         Reason = "running"
	Finished        Reason = "finished"
	StoppedByUser   Reason = "stopped-by-user"
	Asleep          Reason = "asleep"
	Unsupported     Reason = "unsupported"
	WorktreeMissing Reason = "worktree-missing"
	Stale           Reason = "stale"
	HandedOff       Reason = "handed-off"
	Unreadable      Reason = "unreadable"
	Untrusted       Reason = "untrusted"
)

// Policy is the limit on age.
type Policy struct {
	// MaxAgeDays, if set, replaces the configured limit.
	MaxAgeDays   *float64 `json:"maxAgeDays,omitempty"`
	IncludeStale bool     `json:"includeStale,omitempty"`
}

// Limit returns the greatest age, in days, at which a builder is offered.
func (p Policy) Limit(snapshot builder.Snapshot) float64 {
	switch {
	case p.IncludeStale:
		return math.Inf(1)
	case p.MaxAgeDays != nil:
		return *p.MaxAgeDays
	}
	return snapshot.MaxAgeDays
}

// Verdict is the decision on one builder.
type Verdict struct {
	Builder builder.Builder
	// Reason is empty for a builder that is offered. Detail says it in words.
	Reason  Reason
	Detail  string
	AgeDays float64
}

// Offered reports whether the builder is recoverable.
func (v Verdict) Offered() bool { return v.Reason == "" }

// Decide is the one function that says whether a builder is offered. It is pure.
func Decide(b builder.Builder, now time.Time, maxAgeDays float64) Verdict {
	verdict := Verdict{Builder: b}
	// A clock that was set back must not make a builder younger than new.
	if !b.LastActivity.IsZero() {
		verdict.AgeDays = max(0, now.Sub(b.LastActivity).Hours()/24)
	}
	switch {
	case b.HandedOffTo != "":
		verdict.Reason = HandedOff
		verdict.Detail = "it is owned by @" + b.HandedOffTo
	case b.Status == builder.Unknown, b.Problem != "":
		verdict.Reason = Unreadable
		verdict.Detail = b.Problem
	case len(b.Untrusted) > 0 && b.Status == builder.Stopped:
		verdict.Reason = Untrusted
		verdict.Detail = "it has a teammate's files that you have not trusted; `muster pickup " + b.ID +
			"` shows them"
	case b.Ending == builder.Finished:
		verdict.Reason = Finished
		verdict.Detail = "it has finished, or you quit it"
	case b.Asleep && !b.WorktreeMissing:
		verdict.Reason = Asleep
		verdict.Detail = "a message or an attach wakes it"
	case b.Ending == builder.StoppedByUser:
		verdict.Reason = StoppedByUser
		verdict.Detail = "you stopped it"
	case b.Unsupported != "":
		verdict.Reason = Unsupported
		verdict.Detail = b.Unsupported
	case b.WorktreeMissing:
		verdict.Reason = WorktreeMissing
		verdict.Detail = "its worktree " + b.WorktreePath + " is gone"
		if b.Rebuildable {
			verdict.Detail += "; `muster rebuild " + b.ID + "` makes it again"
		}
	case b.Status != builder.Stopped:
		verdict.Reason = Running
		verdict.Detail = "it is running"
	case verdict.AgeDays > maxAgeDays && (b.AgeFrom.IsZero() || now.Sub(b.AgeFrom).Hours()/24 > maxAgeDays):
		verdict.Reason = Stale
		verdict.Detail = fmt.Sprintf("it was last active %.1f days ago, and the limit is %g",
			verdict.AgeDays, maxAgeDays)
	}
	return verdict
}

// Offer is the verdicts on a snapshot's builders.
type Offer struct {
	Recoverable, Skipped []Verdict
	Problems             []builder.Problem
}

// Plan decides on every builder of a snapshot.
func Plan(snapshot builder.Snapshot, now time.Time, policy Policy) Offer {
	offer := Offer{Problems: snapshot.Problems}
	for _, b := range snapshot.Builders {
		if verdict := Decide(b, now, policy.Limit(snapshot)); verdict.Offered() {
			offer.Recoverable = append(offer.Recoverable, verdict)
		} else {
			offer.Skipped = append(offer.Skipped, verdict)
		}
	}
	return offer
}

// OnOffer is Plan's first half, at next to no cost for a builder that runs.
func OnOffer(snapshot builder.Snapshot, now time.Time, policy Policy) (offered []Verdict) {
	for i := range snapshot.Builders {
		if b := &snapshot.Builders[i]; !b.Status.Running() {
			if verdict := Decide(*b, now, policy.Limit(snapshot)); verdict.Offered() {
				offered = append(offered, verdict)
			}
		}
	}
	return offered
}

// SkippedFor returns the builders that were left out for one reason.
func (o Offer) SkippedFor(reason Reason) []Verdict {
	var verdicts []Verdict
	for _, verdict := range o.Skipped {
		if verdict.Reason == reason {
			verdicts = append(verdicts, verdict)
		}
	}
	return verdicts
}

// Refs returns the names of the verdicts' builders.
func Refs(verdicts []Verdict) []builder.Ref {
	refs := make([]builder.Ref, len(verdicts))
	for i, verdict := range verdicts {
		refs[i] = verdict.Builder.Ref()
	}
	return refs
}

// Headline words the offer of n builders.
func Headline(n int) string { return builder.Count(n, "builder") + " stopped — Recover?" }
