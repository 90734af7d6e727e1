package claude

import (
	"cmp"
	"slices"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type stream struct {
	// editing are the ids of the edits that have no result yet.
	editing []headless.Text
}

func (*stream) Command(job headless.Job) ([]string, platform.Environment) {
	mode := []string{"--permission-mode", "acceptEdits"}
	if job.Mode == builder.ReadOnly {
		mode = []string{"--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"}
	}
	return slices.Concat([]string{"-p", "--output-format", "stream-json", "--verbose"}, mode, []string{"--", job.Goal}), nil
}

type streamLine struct {
	Type    headless.Text
	Message struct {
		Content []struct {
			Type, ID, Name, Text, Content headless.Text
			Input                         headless.ToolInput
			Call                          headless.Text `json:"tool_use_id"`
			IsError                       bool          `json:"is_error"`
		}
	}
	// A failure has the subtype "success" too.
	IsError bool `json:"is_error"`
	Result  headless.Text
	Errors  []headless.Text
	Cost    float64 `json:"total_cost_usd"`
	Usage   struct {
		Input        int64 `json:"input_tokens"`
		CacheWritten int64 `json:"cache_creation_input_tokens"`
		CacheRead    int64 `json:"cache_read_input_tokens"`
		Output       int64 `json:"output_tokens"`
	}
	Denials []struct {
		Tool headless.Text `json:"tool_name"`
	} `json:"permission_denials"`
}

func (c *stream) Read(line []byte, r *headless.Report) {
	l, _ := headless.Decode[streamLine](line)
	for _, part := range l.Message.Content {
		switch {
		case part.Type == "text" && l.Type == "assistant":
			r.SetAnswer(string(part.Text))
			r.AddStep(headless.Step{Action: "answer"})
		case part.Type == "tool_use":
			r.AddStep(part.Input.Step(part.Name))
			if headless.Edits(part.Name) {
				c.editing = append(c.editing[max(0, len(c.editing)-headless.MaxSteps):], part.ID)
			}
		case part.Type == "tool_result":
			r.EndTool(slices.Contains(c.editing, part.Call), part.IsError, string(part.Content))
		}
	}
	if l.Type == "result" {
		l.conclude(r)
	}
}

func (l streamLine) conclude(r *headless.Report) {
	r.Outcome = headless.OutcomeOf(!l.IsError)
	r.Usage = headless.Usage{
		InputTokens:  l.Usage.Input + l.Usage.CacheWritten + l.Usage.CacheRead,
		OutputTokens: l.Usage.Output,
		CostUSD:      l.Cost,
	}
	r.SetAnswer(cmp.Or(string(l.Result), r.Summary))
	if l.IsError {
		r.Summary = ""
		for _, cause := range append(l.Errors, l.Result) {
			r.Fail(string(cause))
		}
	}
	for _, denial := range l.Denials {
		r.Fail("It was not permitted to use " + string(denial.Tool) + ".")
		r.Refused = r.Refused || headless.Edits(denial.Tool)
	}
}

// Headless implements headless.Runner.
func (CLI) Headless() headless.Agent { return &stream{} }
