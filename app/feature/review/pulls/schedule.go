package pulls

import (
	"time"

	"github.com/muster-app/muster/app/tool/gh"
)

const (
	// afterTurn is the least time between two questions, where a turn has ended or the user looks.
	afterTurn = 10 * time.Second
	// A forge cannot push. It is asked after soonest, and then ever more rarely while nothing changes, or while it does not answer.
	soonest, whileChecking, whileQuiet, whileFailing = 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute
	// reserve is the part of the account's hourly allowance that is left to the user and the agents.
	reserve = 500
)

// schedule is when a repository's forge may be asked again. Its methods are pure.
type schedule struct {
	Asked time.Time     `json:"asked"`
	Pause time.Duration `json:"pause"`
	// NotBefore holds every question back but the user's own.
	NotBefore time.Time `json:"notBefore,omitzero"`
}

// outcome is how a question has gone.
type outcome struct {
	failed, changed, checking bool
	limit                     gh.Limit
}

// after returns the schedule that follows a question.
func (s schedule) after(got outcome, now time.Time) schedule {
	next := schedule{Asked: now, Pause: max(soonest, 2*s.Pause)}
	switch {
	case got.failed:
		next.Pause = min(next.Pause, whileFailing)
		next.NotBefore = now.Add(next.Pause)
	case got.changed:
		next.Pause = soonest
	case got.checking:
		next.Pause = min(next.Pause, whileChecking)
	default:
		next.Pause = min(next.Pause, whileQuiet)
	}
	if got.limit.Remaining < reserve && got.limit.ResetAt.After(next.NotBefore) {
		next.NotBefore = got.limit.ResetAt
	}
	return next
}

// due returns when to ask next, or the zero time for never. open says that some pull request is, and stirred that one may have come.
func (s schedule) due(open, stirred bool, now time.Time) time.Time {
	pause := s.Pause
	switch {
	case stirred:
		pause = afterTurn
	case !open:
		return time.Time{}
	}
	at := s.Asked.Add(pause)
	if s.NotBefore.After(at) {
		at = s.NotBefore
	}
	// Nothing is put off for over an hour, unless the clock has been set back.
	if at.Before(now) || at.Sub(now) > time.Hour+time.Minute {
		return now
	}
	return at
}
