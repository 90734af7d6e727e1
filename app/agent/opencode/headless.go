package opencode

import (
	"cmp"
	"strings"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type stream struct{}

func (*stream) Command(job headless.Job) ([]string, platform.Environment) {
	words := []string{"run", "--format", "json", "--", job.Goal}
	// Its agent "plan" is not read-only: that one's shell can write.
	if job.Mode == builder.ReadOnly {
		return words, platform.Environment{"OPENCODE_PERMISSION": `{"edit":"deny","bash":"deny"}`}
	}
	return words, nil
}

type streamLine struct {
	Type headless.Text
	Part struct {
		Tool, Text, Reason headless.Text
		State              struct {
			Status, Error headless.Text
			Input         struct {
				headless.ToolInput
				// Tool is the one that was asked for, where Part.Tool is "invalid".
				Tool headless.Text
			}
		}
		Cost   float64
		Tokens struct {
			Input, Output int64
			Cache         struct{ Read, Write int64 }
		}
	}
	Error struct {
		Name headless.Text
		Data struct{ Message headless.Text }
	}
}

func (*stream) Read(line []byte, r *headless.Report) {
	l, _ := headless.Decode[streamLine](line)
	switch part := l.Part; l.Type {
	case "text":
		r.SetAnswer(string(part.Text))
		r.AddStep(headless.Step{Action: "answer"})
	case "tool_use":
		tool := part.Tool
		failed := part.State.Status == "error"
		if tool == "invalid" {
			tool = part.State.Input.Tool
			failed = true
		}
		r.AddStep(part.State.Input.Step(tool))
		r.EndTool(headless.Edits(tool), failed, string(part.State.Error))
		if strings.Contains(string(part.State.Error), "rejected permission") {
			r.Refused = true
			r.Fail("It was not permitted to use " + string(tool) + ", which ended the run.")
		}
	case "step_finish":
		// Only the last counts: a rejected permission ends the run early, with exit 0.
		r.Outcome = headless.OutcomeOf(part.Reason == "stop")
		r.Usage.InputTokens += part.Tokens.Input + part.Tokens.Cache.Read + part.Tokens.Cache.Write
		r.Usage.OutputTokens += part.Tokens.Output
		r.Usage.CostUSD += part.Cost
	case "error":
		r.Outcome = builder.OutcomeFailed
		r.Fail(string(cmp.Or(l.Error.Data.Message, l.Error.Name)))
	}
}

// Headless implements headless.Runner.
func (CLI) Headless() headless.Agent { return &stream{} }
