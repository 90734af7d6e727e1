package headless

import (
	"cmp"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type codex struct{}

func (*codex) Command(job Job) ([]string, platform.Environment) {
	sandbox := "workspace-write"
	if job.Mode == builder.ReadOnly {
		sandbox = "read-only"
	}
	return []string{"exec", "--json", "--skip-git-repo-check", "-s", sandbox, "--", job.Goal}, nil
}

type codexLine struct {
	Type text
	Item struct {
		Type, Text, Command, Status, Tool text
		Changes                           []struct{ Path text }
	}
	Error struct{ Message text }
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

func (*codex) Read(line []byte, r *Report) {
	switch l, _ := decode[codexLine](line); l.Type {
	case "turn.completed":
		r.Outcome, r.Usage = builder.Answered, Usage{InputTokens: l.Usage.Input, OutputTokens: l.Usage.Output}
	case "turn.failed":
		r.Outcome = builder.OutcomeFailed
		// The message is often the provider's own reply.
		inner, _ := decode[codexLine]([]byte(l.Error.Message))
		r.Fail(string(cmp.Or(inner.Error.Message, l.Error.Message)))
	case "item.completed":
		item, failed := l.Item, l.Item.Status == "failed" || l.Item.Status == "declined"
		switch item.Type {
		case "agent_message":
			r.answer(string(item.Text))
			r.step(Step{Action: "answer"})
		case "file_change":
			for _, change := range item.Changes {
				r.step(Step{Action: "edit", Path: string(change.Path)})
			}
			r.ended(true, failed, "")
		case "command_execution":
			r.step(Step{Action: "shell", Command: string(item.Command), Failed: failed})
		case "mcp_tool_call", "web_search":
			r.step(Step{Action: string(cmp.Or(item.Tool, item.Type)), Failed: failed})
		}
		// Items of the type "error" come in good runs too.
	}
}
