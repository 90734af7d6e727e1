package copilot

import (
	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type stream struct {
	// editing are the ids of the edits that have no result yet.
	editing map[headless.Text]bool
}

// Command allows nothing else, so Copilot refuses whatever it would have asked about. A denial beats any setting of the user's.
func (stream) Command(job headless.Job) ([]string, platform.Environment) {
	words := []string{"--output-format", "json", "--no-ask-user", "--prompt=" + asText(job.Goal)}
	if job.Mode == builder.ReadOnly {
		return append(words, "--deny-tool=write", "--deny-tool=shell"), nil
	}
	return append(words, "--allow-tool=write"), nil
}

type streamLine struct {
	Type, AgentID headless.Text
	ExitCode      int
	Data          struct {
		Content, Message, ToolName, ToolCallID headless.Text
		Arguments                              headless.ToolInput
		Success                                bool
		Error                                  struct{ Message headless.Text }
	}
}

func (s stream) Read(line []byte, r *headless.Report) {
	l, _ := headless.Decode[streamLine](line)
	switch data := l.Data; l.Type {
	case assistantMessage:
		if data.Content != "" && l.AgentID == "" {
			r.SetAnswer(string(data.Content))
			r.AddStep(headless.Step{Action: "answer"})
		}
	case "tool.execution_start":
		r.AddStep(data.Arguments.Step(data.ToolName))
		if headless.Edits(data.ToolName) && len(s.editing) < headless.MaxSteps {
			s.editing[data.ToolCallID] = true
		}
	case "tool.execution_complete":
		r.EndTool(s.editing[data.ToolCallID], !data.Success, string(data.Error.Message))
		delete(s.editing, data.ToolCallID)
	case "session.error":
		r.Fail(string(data.Message))
	case "result":
		r.Outcome = headless.OutcomeOf(l.ExitCode == 0)
	}
}

// Headless implements headless.Runner.
func (CLI) Headless() headless.Agent { return stream{editing: map[headless.Text]bool{}} }
