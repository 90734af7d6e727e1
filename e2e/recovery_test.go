package e2e

import (
	"fmt"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
)

func TestAnAgentThatReportsNothingIsRecoveredWithAWarning(t *testing.T) {
	m := newMachine(t)
	m.SpawnClaude("a")
	m.Restart()
	m.OnStart("a", "echo Welcome; exec sleep 1000")
	result := m.Apply()["a"]
	expect.Equal(t, "ok", result.OK, true)
	expect.Contains(t, fmt.Sprint(result.Warnings), "has not confirmed its conversation")
}
