package headless

import (
	"cmp"
	"slices"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type claude struct {
	// editing are the ids of the edits that have no result yet.
	editing []text
}

func (*claude) Command(job Job) ([]string, platform.Environment) {
	mode := []string{"--permission-mode", "acceptEdits"}
	if job.Mode == builder.ReadOnly {
		mode = []string{"--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"}
	}
	return slices.Concat([]string{"-p", "--output-format", "stream-json", "--verbose"}, mode, []string{"--", job.Goal}), nil
}

type claudeLine struct {
	Type    text
	Message struct {
		Content []struct {
			Type, ID, Name, Text, Content text
			Input                         toolInput
			Call                          text `json:"tool_use_id"`
			IsError                       bool `json:"is_error"`
		}
	}
	// A failure has the subtype "success" too.
	IsError bool `json:"is_error"`
	Result  text
	Errors  []text
	Cost    float64 `json:"total_cost_usd"`
	Usage   struct {
		Input        int64 `json:"input_tokens"`
		CacheWritten int64 `json:"cache_creation_input_tokens"`
		CacheRead    int64 `json:"cache_read_input_tokens"`
		Output       int64 `json:"output_tokens"`
	}
	Denials []struct {
		Tool text `json:"tool_name"`
	} `json:"permission_denials"`
}

func (c *claude) Read(line []byte, r *Report) {
	l, _ := decode[claudeLine](line)
	for _, part := range l.Message.Content {
		switch {
		case part.Type == "text" && l.Type == "assistant":
			r.answer(string(part.Text))
			r.step(Step{Action: "answer"})
		case part.Type == "tool_use":
			if r.step(part.Input.step(part.Name)); edits(part.Name) {
				c.editing = append(c.editing[max(0, len(c.editing)-MaxSteps):], part.ID)
			}
		case part.Type == "tool_result":
			r.ended(slices.Contains(c.editing, part.Call), part.IsError, string(part.Content))
		}
	}
	if l.Type == "result" {
		l.conclude(r)
	}
}

func (l claudeLine) conclude(r *Report) {
	r.Outcome = verdict(!l.IsError)
	r.Usage = Usage{InputTokens: l.Usage.Input + l.Usage.CacheWritten + l.Usage.CacheRead, OutputTokens: l.Usage.Output, CostUSD: l.Cost}
	if r.answer(cmp.Or(string(l.Result), r.Summary)); l.IsError {
		r.Summary = ""
		for _, cause := range append(l.Errors, l.Result) {
			r.Fail(string(cause))
		}
	}
	for _, denial := range l.Denials {
		r.Fail("It was not permitted to use " + string(denial.Tool) + ".")
		r.Refused = r.Refused || edits(denial.Tool)
	}
}
