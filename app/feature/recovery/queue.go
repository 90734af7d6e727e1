package recovery

// pauseAfter failures in a row point to a common cause, such as a lapsed
// sign-in, which the rest of the queue would only repeat.
const pauseAfter = 3

// runQueue calls revive for 0 to n-1, in order and at most atOnce at a time,
// until pauseAfter neighbours have failed. It returns how many it tried.
func runQueue(n, atOnce int, revive func(i int) (ok bool)) (tried int) {
	type outcome struct {
		i  int
		ok bool
	}
	done := make(chan outcome)
	failed := make([]bool, n)
	// After a failure nothing starts until those under way have ended: failures
	// are quick and successes slow, so the order of ending would mislead.
	underWay, holding := 0, false
	for {
		for !holding && underWay < atOnce && tried < n {
			go func(i int) { done <- outcome{i, revive(i)} }(tried)
			tried++
			underWay++
		}
		if underWay == 0 {
			return tried
		}
		result := <-done
		underWay--
		failed[result.i] = !result.ok
		holding = holding || !result.ok
		if underWay == 0 {
			holding = hasRun(failed[:tried], pauseAfter)
		}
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
