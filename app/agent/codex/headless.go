package codex

import (
	"cmp"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type stream struct{}

func (*stream) Command(job headless.Job) ([]string, platform.Environment) {
	sandbox := "workspace-write"
	if job.Mode == builder.ReadOnly {
		sandbox = "read-only"
	}
	return []string{"exec", "--json", "--skip-git-repo-check", "-s", sandbox, "--", job.Goal}, nil
}

type streamLine struct {
	Type headless.Text
	Item struct {
		Type, Text, Command, Status, Tool headless.Text
		Changes                           []struct{ Path headless.Text }
	}
	Error struct{ Message headless.Text }
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

func (*stream) Read(line []byte, r *headless.Report) {
	switch l, _ := headless.Decode[streamLine](line); l.Type {
	case "turn.completed":
		r.Outcome = builder.Answered
		r.Usage = headless.Usage{InputTokens: l.Usage.Input, OutputTokens: l.Usage.Output}
	case "turn.failed":
		r.Outcome = builder.OutcomeFailed
		// The message is often the provider's own reply.
		inner, _ := headless.Decode[streamLine]([]byte(l.Error.Message))
		r.Fail(string(cmp.Or(inner.Error.Message, l.Error.Message)))
	case "item.completed":
		item := l.Item
		failed := l.Item.Status == "failed" || l.Item.Status == "declined"
		switch item.Type {
		case "agent_message":
			r.SetAnswer(string(item.Text))
			r.AddStep(headless.Step{Action: "answer"})
		case "file_change":
			for _, change := range item.Changes {
				r.AddStep(headless.Step{Action: "edit", Path: string(change.Path)})
			}
			r.EndTool(true, failed, "")
		case "command_execution":
			r.AddStep(headless.Step{Action: "shell", Command: string(item.Command), Failed: failed})
		case "mcp_tool_call", "web_search":
			r.AddStep(headless.Step{Action: string(cmp.Or(item.Tool, item.Type)), Failed: failed})
		}
		// Items of the type "error" come in good runs too.
	}
}

// Headless implements headless.Runner.
func (CLI) Headless() headless.Agent { return &stream{} }
