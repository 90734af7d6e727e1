package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/transcript"
)

// claudePart is a part of a message that calls a tool, or has a call's result.
type claudePart struct {
	Type, ID, Name string
	Input, Content json.RawMessage
	Call           string `json:"tool_use_id"`
	Failed         bool   `json:"is_error"`
}

func (r claudeRow) parts() (parts []claudePart) {
	_ = json.Unmarshal(r.Message.Content, &parts) // a plain text calls nothing
	return parts
}

// StepsBackward implements agent.LineFormat. After a rewind, the user's next message names an earlier row than the one before it.
func (CLI) StepsBackward(path string) iter.Seq[agent.Step] {
	return func(yield func(agent.Step) bool) {
		results := map[string]claudePart{}
		sought := ""
		for line := range transcript.Backward(path) {
			var row claudeRow
			if !bytes.Contains(line, []byte(`"parentUuid"`)) || json.Unmarshal(line, &row) != nil || row.IsSidechain {
				continue
			}
			if sought != "" && row.UUID != sought {
				continue
			}
			sought = ""
			steps := row.steps(results)
			if !agent.YieldBackward(steps, yield) {
				return
			}
			if len(steps) > 0 && steps[0].FromUser {
				sought = cmp.Or(row.ParentUUID, "the beginning")
			}
		}
	}
}

// steps returns a row's own, given the results that follow it, and adds its results to those.
func (r claudeRow) steps(results map[string]claudePart) []agent.Step {
	var said agent.Turns
	if r.isSpoken() && !r.IsCompactSummary && !strings.HasPrefix(agent.TextOf(r.Message.Content), claudeInterruption) {
		said.Take(r.Type == "user", r.Timestamp, agent.TextsOf(r.Message.Content))
	}
	steps := said.Steps()
	for _, part := range r.parts() {
		switch part.Type {
		case "tool_result":
			results[part.Call] = part
		case "tool_use":
			result, done := results[part.ID]
			call := agent.Call{ID: part.ID, Tool: part.Name, Input: part.Input, Done: done, Failed: result.Failed}
			call.Result = strings.Join(agent.TextsOf(result.Content), "\n")
			steps = append(steps, agent.Step{Turn: agent.Turn{At: r.Timestamp}, Call: call})
		}
	}
	return steps
}
