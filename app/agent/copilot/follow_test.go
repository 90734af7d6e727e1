package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
)

func TestOnlyEventsSinceAReportChangeItsState(t *testing.T) {
	const asks, answered = `"type":"permission.requested"`, `"type":"permission.completed"`
	const first, second = `,"data":{"requestId":"1"}`, `,"data":{"requestId":"2"}`
	const calls, fails, report = `"type":"assistant.message"`, `"type":"session.error"`, "report"
	const sums = `"type":"session.usage_checkpoint"`
	const plans = `"type":"tool.execution_start","data":{"toolName":"exit_plan_mode","toolCallId":"p"}`
	const planned = `"type":"tool.execution_complete","data":{"toolCallId":"p"}`
	for name, c := range map[string]struct {
		events      []string
		state, want builder.Status
	}{
		"a failure":             {[]string{report, fails}, builder.Working, builder.Idle},
		"the last turn's":       {[]string{fails, report}, builder.Working, builder.Working},
		"a sub-agent's":         {[]string{report, fails + `,"agentId":"sub"`}, builder.Working, builder.Working},
		"Esc":                   {[]string{report, `"type":"abort","data":{"reason":"user_initiated"}`}, builder.Waiting, builder.Idle},
		"a withdrawn message":   {[]string{calls, report, sums}, builder.Working, builder.Idle},
		"a shutdown":            {[]string{calls, report, `"type":"user.message"`, sums}, builder.Working, builder.Working},
		"a plan":                {[]string{report, calls, plans}, builder.Working, builder.Waiting},
		"an accepted plan":      {[]string{report, calls, plans, planned}, builder.Working, builder.Working},
		"an open question":      {[]string{calls, asks + first, report}, builder.Waiting, builder.Waiting},
		"an answer":             {[]string{calls, asks + first, report, answered + first}, builder.Waiting, builder.Working},
		"one answer out of two": {[]string{calls, asks + first, asks + second, report, answered + first}, builder.Waiting, builder.Waiting},
	} {
		var lines strings.Builder
		var reported time.Time
		for i, fields := range c.events {
			if at := time.Unix(int64(i), 0); fields == report {
				reported = at
			} else {
				fmt.Fprintf(&lines, "{%s,\"timestamp\":%q}\n", fields, agent.Timestamp(at))
			}
		}
		path := filepath.Join(t.TempDir(), "events.jsonl")
		if err := os.WriteFile(path, []byte(lines.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		expect.Equal(t, name, stateSince(path, c.state, reported), c.want)
	}
}
