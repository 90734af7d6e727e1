package e2e

import (
	"fmt"
	"testing"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/e2e/rig"
)

func TestRealAgentsRunHeadlessInEachMode(t *testing.T) {
	forEachRealAgent(t, func(t *testing.T, name string, m *rig.Machine, model *rig.Model) {
		const made = "/made-by-the-mock"
		run := func(mode string) rig.StoredRun {
			return m.RunJSON("run", "--agent", name, "--mode", mode, "--", "--make a file")
		}
		answer := run("read-only")
		expect.Equal(t, "an answer", answer.Outcome+" "+answer.Summary+fmt.Sprint(answer.Errors), "answered The mock has answered.[]")
		// Copilot's stream names none.
		expect.Equal(t, "tokens are counted", answer.Usage.InputTokens > 0, name != "copilot")
		model.AwaitRequest("--make a file")
		model.Edit()
		expect.Equal(t, "read-only, with a model that writes", run("read-only").Stats()+fmt.Sprint(rig.Exists(m.Dir+made)), "nonefalse")
		for _, want := range [][2]string{{"propose", "proposed 1 1 0 false"}, {"write", "applied 1 1 0 true"}} {
			model.Edit()
			got := run(want[0])
			expect.Equal(t, fmt.Sprint(got), fmt.Sprint(got.Outcome, " ", got.Stats(), " ", rig.Exists(m.Dir+made)), want[1])
			expect.Equal(t, "it has steps", got.Steps > 0, true)
		}
		model.Fail()
		for _, mode := range []string{"read-only", "propose", "write"} {
			got := run(mode)
			expect.Contains(t, got.Status+fmt.Sprint(got.Errors), "failed", "the mock refuses")
		}
	})
}
