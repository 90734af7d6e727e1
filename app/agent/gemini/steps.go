package gemini

import (
	"encoding/json"
	"iter"
	"path/filepath"
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// geminiCall is a message's use of a tool.
type geminiCall struct {
	ID, Name, Status string
	Args, Result     json.RawMessage
}

func (c geminiCall) output() string {
	var parts []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
	_ = json.Unmarshal(c.Result, &parts) // a result of another shape is not shown
	text := ""
	for _, part := range parts {
		text += part.FunctionResponse.Response.Output + part.FunctionResponse.Response.Error
	}
	return text
}

// StepsBackward implements agent.LineFormat.
func (CLI) StepsBackward(path string) iter.Seq[agent.Step] {
	return func(yield func(agent.Step) bool) {
		for entry := range geminiBackward(path) {
			if entry != nil && !agent.YieldBackward(entry.steps(path), yield) {
				return
			}
		}
	}
}

func (e geminiEntry) steps(path string) []agent.Step {
	content := e.Content
	if agent.TextOf(e.DisplayContent) != "" {
		content = e.DisplayContent
	}
	var said agent.Turns
	if e.Type == "gemini" || e.Type == "user" && !strings.HasPrefix(agent.TextOf(content), geminiShellNote) {
		said.Take(e.Type == "user", e.Timestamp, agent.TextsOf(content))
	}
	steps := said.Steps()
	for _, used := range e.ToolCalls {
		call := agent.Call{ID: used.ID, Tool: used.Name, Input: used.Args, Failed: used.Status == "error" || used.Status == "cancelled"}
		call.Done = call.Failed || used.Status == "success"
		call.Result = used.output()
		if used.Name == "exit_plan_mode" {
			call.PlanDir = filepath.Join(filepath.Dir(filepath.Dir(path)), readGeminiChat(path, anyMessage).ID, "plans")
		}
		steps = append(steps, agent.Step{Turn: agent.Turn{At: e.Timestamp}, Call: call})
	}
	return steps
}
