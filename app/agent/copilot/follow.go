package copilot

import (
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// Follow implements agent.Agent. No hook runs when a plan is put to the user or a question is answered,
// nor when a turn fails or is called off.
func (CLI) Follow(_ *agent.Files, place agent.Place, _ agent.Run, reported agent.Progress) agent.Progress {
	if reported.Spoke && reported.MidTurn() {
		// It is named so that it is watched, though a first turn may not have made it yet.
		reported.Transcript = transcriptOf(place, reported.Conversation)
		reported.State = stateSince(reported.Transcript, reported.State, time.UnixMilli(reported.Dated))
	}
	return reported
}

// stateSince returns what a state has become by the events since it was reported.
func stateSince(path string, state builder.Status, reported time.Time) builder.Status {
	// closed has the questions and the calls that have been seen to end.
	closed := map[string]bool{}
	moved := false
	withdrawn := false
	for e := range backward(path) {
		later := e.Timestamp.After(reported)
		if !later && !moved {
			break
		}
		switch {
		case later && e.endsTurn():
			return builder.Idle
		case e.Type == "session.usage_checkpoint":
			// Esc before the first word of an answer takes the message out again, and leaves only this in its place.
			withdrawn = state == builder.Working
		case e.question() != "" && !closed[e.question()]:
			return builder.Waiting
		case e.Type == "permission.completed":
			closed[e.Data.RequestID] = true
			moved = true
		case e.Type == "tool.execution_complete":
			closed[e.Data.ToolCallID] = true
			moved = true
		case e.isMessage() && (!later || state == builder.Working):
			return builder.Working
		}
	}
	if withdrawn {
		return builder.Idle
	}
	return state
}

// question names what an event asks of the user, if anything.
func (e event) question() string {
	switch {
	case e.Type == "permission.requested":
		return e.Data.RequestID
	case e.Type == "tool.execution_start" && (e.Data.ToolName == "ask_user" || e.Data.ToolName == "exit_plan_mode"):
		return e.Data.ToolCallID
	}
	return ""
}

func (e event) isMessage() bool {
	return e.AgentID == "" && (e.Type == userMessage || e.Type == assistantMessage)
}

// endsTurn is true of the endings for which no hook runs.
func (e event) endsTurn() bool {
	return e.AgentID == "" && (e.Type == "session.error" || e.Type == "abort" && e.Data.Reason == "user_initiated")
}
