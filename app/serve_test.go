package app

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestAWatcherThatFailsOrPanicsIsStartedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		starts := 0
		err := restarting(ctx, "a watch", func(ctx context.Context) error {
			starts++
			switch starts {
			case 1:
				return errors.New("it failed")
			case 2:
				panic("it broke")
			}
			stop()
			return ctx.Err()
		})()
		if err != nil || starts != 3 {
			t.Fatalf("it started %d times, and ended with %v", starts, err)
		}
	})
}
