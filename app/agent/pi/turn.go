package pi

import (
	"cmp"
	"iter"
	"strings"

	"github.com/muster-app/muster/app/agent"
)

// ReadLastTurn implements agent.LineFormat.
func (CLI) ReadLastTurn(path string) (last agent.LastTurn) {
	for e := range branch(path) {
		switch e.Message.Role {
		case "user", "toolResult":
			last.Decide(agent.LastTurn{At: e.Timestamp, Unfinished: true})
		case "assistant":
			last.Decide(e.standing())
			last.NoteReply(e.wordsOf("assistant"))
		}
		if last.Complete() {
			break
		}
	}
	return last
}

// standing says how a turn stands if this answer is its last message.
func (e entry) standing() agent.LastTurn {
	switch calls := e.calls(); {
	case e.Message.StopReason == "error":
		return agent.LastTurn{At: e.Timestamp, Failure: cmp.Or(agent.PlainFailure(e.Message.ErrorMessage), "pi names no cause")}
	case e.Message.StopReason == "aborted":
		return agent.LastTurn{At: e.Timestamp, Aborted: true}
	case len(calls) > 0:
		return agent.Calling(e.Timestamp, calls[0].Tool, calls[0].Input)
	}
	return agent.LastTurn{At: e.Timestamp}
}

// StepsBackward implements agent.LineFormat.
func (CLI) StepsBackward(path string) iter.Seq[agent.Step] {
	return func(yield func(agent.Step) bool) {
		results := map[string]message{}
		for e := range branch(path) {
			if e.Message.Role == "toolResult" {
				results[e.Message.ToolCallID] = e.Message
			}
			var said agent.Turns
			e.addTo(&said)
			steps := said.Steps()
			for _, call := range e.calls() {
				result, done := results[call.ID]
				call.Done = done
				call.Failed = result.IsError
				call.Result = strings.Join(agent.TextsOf(result.Content), "\n")
				steps = append(steps, agent.Step{Turn: agent.Turn{At: e.Timestamp}, Call: call})
			}
			if !agent.YieldBackward(steps, yield) {
				return
			}
		}
	}
}
