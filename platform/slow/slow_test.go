package slow

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyALongWaitIsToldOfAndItNeverGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var told []string
		ctx := Telling(t.Context(), func(what string) { told = append(told, what) })
		_, short := Wait(ctx, "git")
		time.Sleep(time.Second)
		short()

		outer, outerOver := Wait(ctx, "claude to start")
		time.Sleep(time.Minute)
		inner, innerOver := Wait(outer, "tmux")
		time.Sleep(24 * time.Hour)
		if inner.Err() != nil {
			t.Fatalf("it gave up: %v", inner.Err())
		}
		innerOver()
		outerOver()
		if want := []string{"claude to start", "tmux", "claude to start", ""}; !slices.Equal(told, want) {
			t.Fatalf("told %q, want %q", told, want)
		}
	})
}

func TestALookGivesUpAndSaysOnWhom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		ctx, over := Wait(Briefly(t.Context()), "tmux")
		defer over()
		<-ctx.Done()
		silent, _ := errors.AsType[*NoAnswerError](context.Cause(ctx))
		if silent == nil || silent.From != "tmux" || time.Since(began) != Glance {
			t.Fatalf("after %v: %v", time.Since(began), context.Cause(ctx))
		}
	})
}
