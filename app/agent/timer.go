package agent

import (
	"slices"
	"time"
)

// Timer is a tool with which an agent has itself called again, for as long as its process lives.
type Timer struct {
	Tool string
	// Lasts is how long it may take to go off. Cancel, if set, is the tool that takes one back.
	Lasts  time.Duration
	Cancel string
}

// RunningTimer names the tool of a timer that some steps have set since the agent started, and that may yet go off. It is pure.
func RunningTimer(timers []Timer, steps []Step, started, now time.Time) string {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return step.Call.Failed || step.At.Before(started) })
	for _, timer := range timers {
		running := 0
		for _, step := range steps {
			if step.Call.Tool == timer.Tool && now.Sub(step.At) < timer.Lasts {
				running++
			} else if timer.Cancel != "" && step.Call.Tool == timer.Cancel {
				running = max(0, running-1)
			}
		}
		if running > 0 {
			return timer.Tool
		}
	}
	return ""
}
