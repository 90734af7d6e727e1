package gemini

import (
	"slices"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type stream struct {
	editing []headless.Text
	// answering is true while a message comes in pieces.
	answering bool
}

func (*stream) Command(job headless.Job) ([]string, platform.Environment) {
	approval := "auto_edit"
	if job.Mode == builder.ReadOnly {
		approval = "default"
	}
	return []string{"-o", "stream-json", "--approval-mode", approval, "--prompt=" + job.Goal}, trustOf(job.Place)
}

type streamLine struct {
	Type, Role, Content, Status headless.Text
	Tool                        headless.Text `json:"tool_name"`
	Call                        headless.Text `json:"tool_id"`
	Parameters                  headless.ToolInput
	Error                       struct{ Message headless.Text }
	Stats                       struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

func (g *stream) Read(line []byte, r *headless.Report) {
	switch l, _ := headless.Decode[streamLine](line); {
	case l.Type == "message" && l.Role == "assistant":
		if !g.answering {
			r.Summary = ""
			g.answering = true
			r.AddStep(headless.Step{Action: "answer"})
		}
		if len(r.Summary) < headless.MaxSummary {
			r.Summary += string(l.Content)
		}
	case l.Type == "tool_use":
		g.answering = false
		r.AddStep(l.Parameters.Step(l.Tool))
		if headless.Edits(l.Tool) {
			g.editing = append(g.editing[max(0, len(g.editing)-headless.MaxSteps):], l.Call)
		}
	case l.Type == "tool_result":
		r.EndTool(slices.Contains(g.editing, l.Call), l.Status == "error", string(l.Error.Message))
	case l.Type == "result":
		r.Outcome = headless.OutcomeOf(l.Status == "success")
		r.Usage = headless.Usage{
			InputTokens:  l.Stats.Input,
			OutputTokens: l.Stats.Output,
		}
		r.SetAnswer(r.Summary)
		r.Fail(string(l.Error.Message))
	}
}

// Headless implements headless.Runner.
func (CLI) Headless() headless.Agent { return &stream{} }
