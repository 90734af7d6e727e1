package recovery

import (
	"flag"
	"math"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/muster-app/muster/app/builder"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a flag on the command line still wins
	os.Exit(m.Run())
}

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestEveryReason(t *testing.T) {
	const week = 7 * 24 * time.Hour
	for name, c := range map[string]struct {
		change func(*builder.Builder)
		want   Reason
	}{
		"killed":             {func(*builder.Builder) {}, ""},
		"exactly a week old": {func(b *builder.Builder) { b.LastActivity = now.Add(-week) }, ""},
		"from the future":    {func(b *builder.Builder) { b.LastActivity = now.Add(week) }, ""},
		"of unknown age":     {func(b *builder.Builder) { b.LastActivity = time.Time{} }, ""},
		"failed before":      {func(b *builder.Builder) { b.LastError, b.NeedsFresh = "no licence", true }, ""},
		"older":              {func(b *builder.Builder) { b.LastActivity = now.Add(-week - time.Second) }, Stale},
		"stalled":            {func(b *builder.Builder) { b.Status = builder.Stalled }, Running},
		"cannot tell":        {func(b *builder.Builder) { b.Status, b.Problem = builder.Unknown, "tmux hangs" }, Unreadable},
		"quit":               {func(b *builder.Builder) { b.Ending = builder.Finished }, Finished},
		"stopped":            {func(b *builder.Builder) { b.Ending = builder.StoppedByUser }, StoppedByUser},
		"unsupported":        {func(b *builder.Builder) { b.Unsupported = "a task" }, Unsupported},
		"homeless":           {func(b *builder.Builder) { b.WorktreeMissing = true }, WorktreeMissing},
		"handed off":         {func(b *builder.Builder) { b.HandedOffTo = "someone" }, HandedOff},
	} {
		b := builder.Builder{Status: builder.Stopped, LastActivity: now.Add(-time.Hour)}
		c.change(&b)
		if got := Decide(b, now, 7); got.Reason != c.want || (got.Detail == "") != (c.want == "") || got.AgeDays < 0 {
			t.Errorf("%s: got %q (%s), aged %v; want %q", name, got.Reason, got.Detail, got.AgeDays, c.want)
		}
	}
}

func TestOnlyTheUnwillinglyStoppedAreOfferedAndAgeHidesNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := builder.Builder{
			Status: rapid.SampledFrom([]builder.Status{
				builder.Stopped, builder.Stopped, builder.Working, builder.Waiting, builder.Unknown,
			}).Draw(t, "status"),
			Ending:          rapid.SampledFrom([]builder.Ending{"", "", builder.Finished, builder.StoppedByUser}).Draw(t, "ending"),
			WorktreeMissing: rapid.Bool().Draw(t, "missing"),
			LastActivity:    now.Add(-time.Duration(rapid.IntRange(-48, 480).Draw(t, "hours")) * time.Hour),
		}
		limited, unlimited := Decide(b, now, rapid.Float64Range(0, 20).Draw(t, "limit")), Decide(b, now, math.Inf(1))
		if fit := b.Status == builder.Stopped && b.Ending == "" && !b.WorktreeMissing; unlimited.Offered() != fit {
			t.Fatalf("offered is %v for %+v", unlimited.Offered(), b)
		}
		if limited.Reason != unlimited.Reason && (limited.Reason != Stale || !unlimited.Offered()) {
			t.Fatalf("the limit turned %q into %q", unlimited.Reason, limited.Reason)
		}
	})
}
