package recovery

import (
	"slices"
	"sync"
)

// pauseAfter failures in a row point to a common cause, such as a lapsed
// sign-in, which the rest of the queue would only repeat.
const pauseAfter = 3

// queue decides which revive begins next. One agent of a kind starts alone, and the others once it is up,
// so that a sign-in which they share is refreshed once. Those of the kind "" wait for nobody.
type queue struct {
	kinds  []string
	atOnce int
	// waiting have not begun, and starting have but are not up. underWay also counts those that are up and have not ended.
	waiting, starting []int
	underWay          int
	proven            map[string]bool
	// failed is in the order in which they began.
	failed []bool
	// After a failure nothing starts until those under way have ended: failures
	// are quick and successes slow, so the order of ending would mislead.
	holding bool
}

// runQueue calls revive for each of some agents' kinds, until pauseAfter in a row have failed. It returns those that it has not tried.
// At most atOnce are starting at a time. A revive calls up when its agent is, and may then go on watching that.
func runQueue(kinds []string, atOnce int, revive func(i int, up func()) (ok bool)) (untried []int) {
	q := &queue{kinds: kinds, atOnce: atOnce, proven: map[string]bool{"": true}}
	for i := range kinds {
		q.waiting = append(q.waiting, i)
	}
	events := make(chan func())
	for {
		for i := q.next(); i >= 0; i = q.next() {
			turn := len(q.failed) - 1
			go func() {
				ok := revive(i, sync.OnceFunc(func() { events <- func() { q.up(i) } }))
				events <- func() { q.end(i, turn, ok) }
			}()
		}
		if q.underWay == 0 {
			return q.waiting
		}
		apply := <-events
		apply()
	}
}

// next begins the first that may, or returns -1.
func (q *queue) next() int {
	if q.holding || len(q.starting) >= q.atOnce {
		return -1
	}
	at := slices.IndexFunc(q.waiting, func(i int) bool {
		return q.proven[q.kinds[i]] || !slices.ContainsFunc(q.starting, func(other int) bool { return q.kinds[other] == q.kinds[i] })
	})
	if at < 0 {
		return -1
	}
	i := q.waiting[at]
	q.waiting = slices.Delete(q.waiting, at, at+1)
	q.starting = append(q.starting, i)
	q.failed = append(q.failed, false)
	q.underWay++
	return i
}

func (q *queue) up(i int) {
	q.proven[q.kinds[i]] = true
	q.leave(i)
}

func (q *queue) leave(i int) {
	q.starting = slices.DeleteFunc(q.starting, func(other int) bool { return other == i })
}

func (q *queue) end(i, turn int, ok bool) {
	q.leave(i)
	q.underWay--
	q.failed[turn] = !ok
	q.holding = q.holding || !ok
	if q.underWay == 0 {
		q.holding = hasRun(q.failed, pauseAfter)
	}
}

func hasRun(failed []bool, length int) bool {
	run := 0
	for _, didFail := range failed {
		run++
		if !didFail {
			run = 0
		}
		if run == length {
			return true
		}
	}
	return false
}
