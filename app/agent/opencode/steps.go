package opencode

import (
	"cmp"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
)

// Steps implements agent.Recorder.
func (CLI) Steps(files *agent.Files, t agent.Transcript, most int) (steps []agent.Step, more bool) {
	messages, _ := lastMessagesOf(files, t, most)
	steps, more = agent.LastSteps(func(yield func(agent.Step) bool) {
		for _, message := range slices.Backward(messages) {
			if !agent.YieldBackward(message.steps(), yield) {
				return
			}
		}
	}, most)
	return steps, more || len(messages) >= most
}

func (m opencodeMessage) steps() (steps []agent.Step) {
	info, contents := m.decode()
	at := time.UnixMilli(m.Created)
	for _, content := range contents {
		if state := content.State; content.Type == "tool" {
			call := agent.Call{ID: content.CallID, Tool: content.Tool, Input: state.Input, Result: cmp.Or(state.Output, state.Error)}
			call.Failed = state.Status == "error"
			call.Done = call.Failed || state.Status == "completed"
			steps = append(steps, agent.Step{Turn: agent.Turn{At: at}, Call: call})
		} else if string(info.Summary) != "true" {
			var said agent.Turns
			said.Take(info.Role == "user", at, opencodeTexts([]opencodeContent{content}))
			steps = append(steps, said.Steps()...)
		}
	}
	return steps
}
