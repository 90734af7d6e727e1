package builder

import (
	"cmp"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/pattern"
)

// resetWords finds "resets 3pm (Europe/Berlin)" and "resets Jan 5, 3:30pm", as Claude Code says it,
// and "try again at Jan 5th, 2027 3:04 PM", as Codex does.
var resetWords = pattern.Lazy(`(?i)(?:resets?|try again)(?: at)? (?:([a-z]{3} \d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?(?:at )?)?` +
	`(\d\d?)(:\d\d)? ?([ap]m)(?: \(([^)]+)\))?`)

// ResetsAt returns when the usage limit that a turn has failed at is reset, or the zero time if its failure does not say.
func (s Setback) ResetsAt() time.Time {
	found := resetWords().FindStringSubmatch(s.Failure)
	if found == nil {
		return time.Time{}
	}
	zone, err := time.LoadLocation(cmp.Or(found[5], "Local"))
	if err != nil {
		return time.Time{}
	}
	failed := s.At.In(zone)
	day := cmp.Or(found[1], failed.Format("Jan 2"))
	clock := found[2] + cmp.Or(found[3], ":00") + strings.ToLower(found[4])
	reset, err := time.ParseInLocation("2006 Jan 2 3:04pm", failed.Format("2006 ")+day+" "+clock, zone)
	switch {
	case err != nil:
		return time.Time{}
	// The words leave out the seconds.
	case failed.Sub(reset) < time.Minute:
	case found[1] == "":
		reset = reset.AddDate(0, 0, 1)
	default:
		reset = reset.AddDate(1, 0, 0)
	}
	return reset.UTC()
}

// Clock words a time that is near, as in "15:00" or "Tue 15:00".
func Clock(at, now time.Time) string {
	if at.Sub(now).Abs() < 20*time.Hour {
		return at.Local().Format("15:04")
	}
	return at.Local().Format("Mon 15:04")
}
