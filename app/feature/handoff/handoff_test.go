package handoff

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestARemoteThatDoesNotAnswerIsAskedEverMoreRarely(t *testing.T) {
	var waits []time.Duration
	var next turn
	for _, answered := range []bool{true, false, false, false, false, false, true} {
		next = next.after(answered, time.Time{})
		waits = append(waits, next.wait/time.Minute)
	}
	if want := []time.Duration{2, 4, 8, 16, 32, 32, 2}; !slices.Equal(waits, want) {
		t.Fatalf("got %d minutes, want %d", waits, want)
	}
}

func TestAnOwnershipFollowsItsRecord(t *testing.T) {
	record := func(seq int, holder string) stored {
		return stored{Commit: "c", Record: Record{Seq: seq, Holder: holder}}
	}
	for name, c := range map[string]struct {
		from stage
		now  stored
		want string
	}{
		"a push that never arrived":   {sending, stored{}, "held false"},
		"a push that did":             {sending, record(6, ""), "away true"},
		"a later push that did not":   {sending, record(5, "me"), "held false"},
		"taken back":                  {held, record(6, "other"), "away true"},
		"an answer that was too slow": {held, record(4, "other"), "held false"},
		"picked up by the recipient":  {away, record(6, "other"), "away false"},
		"a take-back cut off":         {away, record(6, "me"), "receiving false"},
		"a record that was deleted":   {away, stored{}, "away false"},
		"a record that was spoilt":    {held, stored{Commit: "c", Skipped: "malformed"}, "held false"},
	} {
		after := ownership{Stage: c.from, Holder: "me", Record: Record{Seq: 5}}.after(c.now)
		if got := fmt.Sprint(after.Stage, " ", after.StopDue); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
