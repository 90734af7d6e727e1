package store

import (
	"testing"
	"time"
)

func TestOnlyTheDowntimeSinceIsForgiven(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	downtime := Downtime{{From: day(2), To: day(4)}, {From: day(10), To: day(18)}}
	for then, want := range map[int]int{1: 11, 3: 12, 5: 13, 20: 20} {
		if got := downtime.Forgive(day(then)); !got.Equal(day(want)) {
			t.Errorf("day %d: got %v, want day %d", then, got, want)
		}
	}
}
