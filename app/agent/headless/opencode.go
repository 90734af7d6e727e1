package headless

import (
	"cmp"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type opencode struct{}

func (*opencode) Command(job Job) ([]string, platform.Environment) {
	words := []string{"run", "--format", "json", "--", job.Goal}
	// Its agent "plan" is not read-only: that one's shell can write.
	if job.Mode == builder.ReadOnly {
		return words, platform.Environment{"OPENCODE_PERMISSION": `{"edit":"deny","bash":"deny"}`}
	}
	return words, nil
}

type opencodeLine struct {
	Type text
	Part struct {
		Tool, Text, Reason text
		State              struct {
			Status, Error text
			Input         struct {
				toolInput
				// Tool is the one that was asked for, where Part.Tool is "invalid".
				Tool text
			}
		}
		Cost   float64
		Tokens struct {
			Input, Output int64
			Cache         struct{ Read, Write int64 }
		}
	}
	Error struct {
		Name text
		Data struct{ Message text }
	}
}

func (*opencode) Read(line []byte, r *Report) {
	l, _ := decode[opencodeLine](line)
	switch part := l.Part; l.Type {
	case "text":
		r.answer(string(part.Text))
		r.step(Step{Action: "answer"})
	case "tool_use":
		tool, failed := part.Tool, part.State.Status == "error"
		if tool == "invalid" {
			tool, failed = part.State.Input.Tool, true
		}
		r.step(part.State.Input.step(tool))
		if r.ended(edits(tool), failed, string(part.State.Error)); strings.Contains(string(part.State.Error), "rejected permission") {
			r.Refused = true
			r.Fail("It was not permitted to use " + string(tool) + ", which ended the run.")
		}
	case "step_finish":
		// Only the last counts: a rejected permission ends the run early, with exit 0.
		r.Outcome = verdict(part.Reason == "stop")
		r.Usage.InputTokens += part.Tokens.Input + part.Tokens.Cache.Read + part.Tokens.Cache.Write
		r.Usage.OutputTokens, r.Usage.CostUSD = r.Usage.OutputTokens+part.Tokens.Output, r.Usage.CostUSD+part.Cost
	case "error":
		r.Outcome = builder.OutcomeFailed
		r.Fail(string(cmp.Or(l.Error.Data.Message, l.Error.Name)))
	}
}
