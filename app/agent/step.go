package agent

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"

	"github.com/muster-app/muster/app/base/transcript"
)

// Step is a message or, where Call names a tool, a call of that.
type Step struct {
	Turn
	Call Call
}

// Steps returns messages as steps.
func (t Turns) Steps() (steps []Step) {
	for _, turn := range t {
		steps = append(steps, Step{Turn: turn})
	}
	return steps
}

// YieldBackward yields some steps from the last one up, and reports whether more are wanted.
func YieldBackward(steps []Step, yield func(Step) bool) bool {
	for _, step := range slices.Backward(steps) {
		if !yield(step) {
			return false
		}
	}
	return true
}

// LastSteps takes at most so many of the steps that come from the last one up, and returns them in their order.
func LastSteps(backward iter.Seq[Step], most int) (steps []Step, more bool) {
	for step := range backward {
		if len(steps) == most {
			more = true
			break
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps, more
}

// Pending returns the calls of the last turn that have no result, the latest first.
func Pending(steps []Step) (calls []Call) {
	for _, step := range slices.Backward(steps) {
		if step.FromUser {
			break
		}
		if step.Call.Tool != "" && !step.Call.Done {
			calls = append(calls, step.Call)
		}
	}
	return calls
}

// ReadAsked returns the last calls in a file that Asked describes, the latest first. A sub-agent's are there too.
func ReadAsked(path string) (calls []Call) {
	const most = 32
	for line := range transcript.Backward(path) {
		name, object, _ := bytes.Cut(line, []byte(" "))
		var asked struct {
			Tool  string          `json:"tool_name"`
			Input json.RawMessage `json:"tool_input"`
		}
		if json.Unmarshal(object, &asked) == nil && asked.Tool != "" {
			calls = append(calls, Call{ID: string(name), Tool: asked.Tool, Input: asked.Input})
		}
		if len(calls) == most {
			break
		}
	}
	return calls
}
