package recovery

import (
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheQueuePausesOnlyAfterThreeNeighboursFail(t *testing.T) {
	// x fails at once, and a dot succeeds slowly.
	for outcomes, wantTried := range map[string]int{
		"": 0, "........": 8, "xxxxxxxx": 3, "x.x.x.x.x.": 10, "xx.xx.xx.": 9, "...xxx......": 6, ".xxx......": 6, "..xxx": 5,
	} {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			underWay, most, calls := 0, 0, make([]int, len(outcomes))
			tried := runQueue(len(outcomes), 3, func(i int) bool {
				mu.Lock()
				underWay++
				calls[i]++
				most = max(most, underWay)
				mu.Unlock()
				time.Sleep(map[byte]time.Duration{'x': time.Millisecond, '.': time.Minute}[outcomes[i]])
				mu.Lock()
				defer mu.Unlock()
				underWay--
				return outcomes[i] == '.'
			})
			if tried != wantTried || most != min(3, len(outcomes)) {
				t.Errorf("%q: tried %d with %d at once; want %d with 3", outcomes, tried, most, wantTried)
			}
			for i, n := range calls {
				if (n == 1) != (i < tried) || n > 1 {
					t.Errorf("%q: %s^ was revived %d times", outcomes, strings.Repeat(" ", i), n)
				}
			}
		})
	}
}
