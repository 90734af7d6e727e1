package copilot

import (
	"cmp"
	"iter"

	"github.com/muster-app/muster/app/agent"
)

// ReadLastTurn implements agent.LineFormat.
func (CLI) ReadLastTurn(path string) (last agent.LastTurn) {
	for e := range backward(path) {
		if standing, tells := e.standing(); tells {
			last.Decide(standing)
		}
		last.NoteReply([]string{e.wordsOf(assistantMessage)})
		if last.Complete() {
			break
		}
	}
	return last
}

// standing says how a turn stands if this event is its last.
func (e event) standing() (_ agent.LastTurn, tells bool) {
	switch calls := e.Data.ToolRequests; {
	case e.AgentID != "":
	case e.Type == "session.error":
		return agent.LastTurn{At: e.Timestamp, Failure: cmp.Or(agent.PlainFailure(e.Data.Message), "Copilot names no cause")}, true
	case e.Type == "abort":
		return agent.LastTurn{At: e.Timestamp, Aborted: true}, true
	case e.Type == userMessage, e.Type == "tool.execution_complete":
		return agent.LastTurn{At: e.Timestamp, Unfinished: true}, true
	case e.Type == assistantMessage && len(calls) > 0:
		return agent.Calling(e.Timestamp, calls[0].Name, calls[0].Arguments), true
	case e.Type == assistantMessage:
		return agent.LastTurn{At: e.Timestamp}, true
	}
	return agent.LastTurn{}, false
}

// StepsBackward implements agent.LineFormat.
func (CLI) StepsBackward(path string) iter.Seq[agent.Step] {
	return func(yield func(agent.Step) bool) {
		results := map[string]event{}
		for e := range backward(path) {
			if e.Type == "tool.execution_complete" {
				results[e.Data.ToolCallID] = e
			}
			if e.AgentID == "" && !agent.YieldBackward(e.steps(results), yield) {
				return
			}
		}
	}
}

// steps returns an event's own, given the results that follow it.
func (e event) steps(results map[string]event) []agent.Step {
	var said agent.Turns
	e.addTo(&said)
	steps := said.Steps()
	for _, request := range e.Data.ToolRequests {
		result, done := results[request.ToolCallID]
		call := agent.Call{ID: request.ToolCallID, Tool: request.Name, Input: request.Arguments, Done: done}
		call.Failed = done && !result.Data.Success
		call.Result = cmp.Or(result.Data.Result.Content, result.Data.Error.Message)
		steps = append(steps, agent.Step{Turn: agent.Turn{At: e.Timestamp}, Call: call})
	}
	return steps
}
