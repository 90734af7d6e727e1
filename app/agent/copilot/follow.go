package copilot

import (
	"encoding/json"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/transcript"
	"github.com/muster-app/muster/app/builder"
)

// writtenWithin is how far the transcript may be behind the hooks.
const writtenWithin = 3 * time.Second

// Follow implements agent.Agent. No hook runs when a plan is put to the user or a question is answered,
// nor when a turn fails or is called off.
func (CLI) Follow(_ *agent.Files, place agent.Place, _ agent.Run, reported agent.Progress) agent.Progress {
	if !reported.Spoke || !reported.MidTurn() {
		return reported
	}
	// It is named so that it is watched, though a first turn may not have made it yet.
	reported.Transcript = transcriptOf(place, reported.Conversation)
	at := time.UnixMilli(reported.Dated)
	// A question counts once the transcript has its call, or it would first be shown as another.
	if time.Since(at) < writtenWithin && endsBefore(reported.Transcript, at) {
		reported.State = builder.Working
	} else {
		reported.State = stateSince(reported.Transcript, reported.State, at)
	}
	return reported
}

// endsBefore reports whether a transcript has events, and none as late as a time. It notes each hook that is run.
func endsBefore(path string, at time.Time) bool {
	for line := range transcript.Backward(path) {
		var last struct{ Timestamp time.Time }
		if json.Unmarshal(line, &last) == nil {
			return last.Timestamp.Before(at)
		}
	}
	return false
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
