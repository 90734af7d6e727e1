package builder

import (
	"testing"
	"time"
)

func TestActivityCountsSamplesAndMovesWithTime(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var activity Activity
	for _, second := range []int{0, 1, 4, 5, 29, 3, 61} {
		activity = activity.With(start.Add(time.Duration(second) * time.Second))
	}
	for after, want := range map[time.Duration][ActivityBuckets]uint8{
		70 * time.Second: {17: 3, 19: 1}, 90 * time.Second: {16: 3, 18: 1}, 10 * time.Minute: {1: 1}, time.Hour: {},
		-time.Hour: {17: 3, 19: 1},
	} {
		if got := activity.At(start.Add(after)); got != want {
			t.Errorf("after %v: got %v, want %v", after, got, want)
		}
	}
}
