package recovery

import (
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
)

func TestAStoppedBuilderHasOneNextStep(t *testing.T) {
	for want, b := range map[Step]builder.Builder{
		StepRecover: {},
		StepRetry:   {LastError: "it is signed out"},
		StepFresh:   {NeedsFresh: true, LastError: "no conversation"},
		StepChoose:  {MustChoose: true, NeedsFresh: true},
		StepTrust:   {Untrusted: []string{".envrc"}, MustChoose: true},
		StepStart:   {Ending: builder.StoppedByUser, LastError: "it is signed out"},
	} {
		b.Status = builder.Stopped
		expect.Equal(t, "the step", NextStep(b), want)
	}
}
