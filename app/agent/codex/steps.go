package codex

import (
	"encoding/json"
	"iter"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/transcript"
)

// input returns a call's. That of a tool with a grammar of its own, as for a patch, is plain text.
func (item codexItem) input() json.RawMessage {
	if item.Arguments != "" {
		return json.RawMessage(item.Arguments)
	}
	wrapped, _ := json.Marshal(map[string]json.RawMessage{"input": item.Input})
	return wrapped
}

// StepsBackward implements agent.LineFormat.
func (CLI) StepsBackward(path string) iter.Seq[agent.Step] {
	return func(yield func(agent.Step) bool) {
		outputs := map[string]json.RawMessage{}
		undone := 0
		for text := range transcript.Backward(path) {
			var line codexRecord
			if json.Unmarshal(text, &line) != nil {
				continue
			}
			var steps []agent.Step
			switch item := line.Payload; {
			case item.Type == "thread_rolled_back":
				undone += item.Undone
			case line.Type != "response_item":
			case strings.HasSuffix(item.Type, "_call_output"):
				outputs[item.Call] = item.Output
			case strings.HasSuffix(item.Type, "_call") && item.Name != "":
				output, done := outputs[item.Call]
				call := agent.Call{ID: item.Call, Tool: item.Name, Input: item.input(), Done: done}
				call.Result = strings.Join(agent.TextsOf(output), "\n")
				steps = []agent.Step{{Turn: agent.Turn{At: line.Timestamp}, Call: call}}
			default:
				steps = item.words(line.Timestamp).Steps()
			}
			if undone == 0 && !agent.YieldBackward(steps, yield) {
				return
			}
			if undone > 0 && len(steps) > 0 && steps[0].FromUser {
				undone--
			}
		}
	}
}
