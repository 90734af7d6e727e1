package builder

import "time"

// Status is what a builder is doing.
type Status string

// The statuses.
const (
	Working Status = "working"
	Waiting Status = "waiting" // at a gate
	Idle    Status = "idle"    // its turn is over
	Stalled Status = "stalled" // should be working, but is silent
	Stopped Status = "stopped" // no process
	Unknown Status = "unknown" // cannot tell, which is not the same as stopped
)

// Running reports whether the builder is known to have a process.
func (s Status) Running() bool { return s != Stopped && s != Unknown }

// Glyph is the status's shape, for where there is only text.
func (s Status) Glyph() string {
	return map[Status]string{Working: "●", Waiting: "◆", Idle: "○", Stalled: "▲", Stopped: "■", Unknown: "?"}[s]
}

// LiveStatus decides the status of a builder that has a process, from what its
// agent last reported (empty if it reports nothing) and when it last printed.
// It also returns when silence would change the answer, or the zero time.
func LiveStatus(reported Status, lastOutput, now time.Time, stallAfter time.Duration) (Status, time.Time) {
	if reported == Waiting || reported == Idle {
		return reported, time.Time{}
	}
	if deadline := lastOutput.Add(stallAfter); now.Before(deadline) {
		return Working, deadline
	}
	return Stalled, time.Time{}
}
