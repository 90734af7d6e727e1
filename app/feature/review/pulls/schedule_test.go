package pulls

import (
	"fmt"
	"testing"
	"time"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/tool/gh"
)

func TestAForgeIsAskedEverMoreRarelyAndWithinItsLimit(t *testing.T) {
	now := time.Now()
	pauses := func(got outcome) string {
		var s schedule
		var all []time.Duration
		for range 8 {
			s = s.after(got, now)
			all = append(all, s.due(true, false, now).Sub(now))
		}
		return fmt.Sprint(all)
	}
	expect.Equal(t, "quiet", pauses(outcome{}), "[30s 1m0s 2m0s 4m0s 8m0s 10m0s 10m0s 10m0s]")
	expect.Equal(t, "checking", pauses(outcome{checking: true}), "[30s 1m0s 2m0s 2m0s 2m0s 2m0s 2m0s 2m0s]")
	expect.Equal(t, "failing", pauses(outcome{failed: true}), "[30s 1m0s 2m0s 4m0s 8m0s 16m0s 30m0s 30m0s]")

	quiet := schedule{Pause: time.Hour}.after(outcome{}, now)
	expect.Equal(t, "with none open", quiet.due(false, false, now).IsZero(), true)
	expect.Equal(t, "after a turn", quiet.due(false, true, now).Sub(now), afterTurn)
	expect.Equal(t, "after a change", quiet.after(outcome{changed: true}, now).Pause, soonest)
	earlier := now.Add(-48 * time.Hour)
	expect.Equal(t, "with the clock set back", quiet.due(true, false, earlier), earlier)

	reset := now.Add(40 * time.Minute)
	expect.Equal(t, "near the limit", quiet.after(outcome{limit: gh.Limit{Remaining: 9, ResetAt: reset}}, now).due(true, true, now), reset)
	expect.Equal(t, "far from it", quiet.after(outcome{limit: gh.Limit{Remaining: 4000, ResetAt: reset}}, now).NotBefore.IsZero(), true)
}
