package pi

import (
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type stream struct{}

// Command gives it no shell, which it would use with no question and no sandbox.
func (stream) Command(job headless.Job) ([]string, platform.Environment) {
	tools := readingTools
	if job.Mode != builder.ReadOnly {
		tools += ",edit,write"
	}
	return []string{"--mode", "json", "--no-session", "--no-mcp", "--tools", tools, "--", asText(job.Goal)}, nil
}

type streamPart struct{ Type, Text headless.Text }

type streamLine struct {
	Type, ToolName headless.Text
	Args           headless.ToolInput
	IsError        bool
	Result         struct{ Content []streamPart }
	Message        struct {
		Role, StopReason, ErrorMessage headless.Text
		Content                        []streamPart
		Usage                          usage
	}
}

func (stream) Read(line []byte, r *headless.Report) {
	switch l, _ := headless.Decode[streamLine](line); {
	case l.Type == "tool_execution_start":
		r.AddStep(l.Args.Step(l.ToolName))
	case l.Type == "tool_execution_end":
		r.EndTool(headless.Edits(l.ToolName), l.IsError, textIn(l.Result.Content))
	case l.Type == "message_end" && l.Message.Role == "assistant":
		if text := textIn(l.Message.Content); text != "" {
			r.SetAnswer(text)
			r.AddStep(headless.Step{Action: "answer"})
		}
		// Only the last counts, since pi tries a failed request again.
		r.Outcome = headless.OutcomeOf(l.Message.StopReason == "stop")
		r.Fail(string(l.Message.ErrorMessage))
		r.Usage.InputTokens += l.Message.Usage.sent()
		r.Usage.OutputTokens += l.Message.Usage.Output
		r.Usage.CostUSD += l.Message.Usage.Cost.Total
	}
}

func textIn(parts []streamPart) (text string) {
	for _, part := range parts {
		if part.Type == "text" {
			text += string(part.Text)
		}
	}
	return text
}

// Headless implements headless.Runner.
func (CLI) Headless() headless.Agent { return stream{} }
