package recovery

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/muster-app/muster/app/base/expect"
)

func TestTheQueuePausesOnlyAfterThreeNeighboursFail(t *testing.T) {
	// x fails at once, and a dot succeeds slowly.
	for outcomes, wantTried := range map[string]int{
		"": 0, "........": 8, "xxxxxxxx": 3, "x.x.x.x.x.": 10, "xx.xx.xx.": 9, "...xxx......": 6, ".xxx......": 6, "..xxx": 5,
	} {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			underWay, most, calls := 0, 0, make([]int, len(outcomes))
			tried := len(outcomes) - len(runQueue(make([]string, len(outcomes)), 3, func(i int, _ func()) bool {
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
			}))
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

func TestOneOfAKindStartsFirstAndTheNextOnceOneIsUp(t *testing.T) {
	// Each letter is a kind. An agent is up after a second and confirmed much later; a capital fails instead, and a dash is never tried.
	for agents, wantSeconds := range map[string]string{
		"aaaaaaaa": "01112223",
		"aaabbc":   "011010",
		"aabbccdd": "01010123",
		"Aaaaa":    "01222",
		"AAAaa":    "012--",
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			began := slices.Repeat([]string{"-"}, len(agents))
			runQueue(strings.Split(strings.ToLower(agents), ""), 3, func(i int, up func()) bool {
				began[i] = fmt.Sprint(time.Since(start).Round(time.Second).Seconds())
				// The milliseconds give those that end together an order.
				time.Sleep(time.Second + time.Duration(i)*time.Millisecond)
				if agents[i] < 'a' {
					return false
				}
				up()
				time.Sleep(time.Minute)
				return true
			})
			expect.Equal(t, agents, strings.Join(began, ""), wantSeconds)
		})
	}
}
