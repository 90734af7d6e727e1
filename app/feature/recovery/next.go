package recovery

import (
	"math"

	"github.com/muster-app/muster/app/builder"
)

// Step is what a user would do next with a stopped builder.
type Step string

// The steps.
const (
	// StepTrust is to review a teammate's files, and StepChoose to say which conversation is the builder's.
	StepTrust  Step = "trust"
	StepChoose Step = "choose"
	// StepFresh is to accept a new conversation, since the builder's own is gone.
	StepFresh Step = "fresh"
	// StepRetry is to recover one whose latest revive failed.
	StepRetry   Step = "retry"
	StepRecover Step = "recover"
	// StepStart is for one that is not offered, whatever its age, such as one that the user has stopped.
	StepStart Step = "start"
)

// NextStep is the one function that says what every surface offers first for a stopped builder. It is pure.
func NextStep(b builder.Builder) Step {
	reason := Decide(b, b.LastActivity, math.Inf(1)).Reason
	switch {
	case len(b.Untrusted) > 0 && reason != HandedOff:
		return StepTrust
	case b.MustChoose:
		return StepChoose
	case b.NeedsFresh:
		return StepFresh
	case reason != "":
		return StepStart
	case b.LastError != "":
		return StepRetry
	}
	return StepRecover
}
