package copilot

import (
	"bytes"
	"encoding/json"
	"iter"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/transcript"
)

// The types of the events that are messages.
const userMessage, assistantMessage = "user.message", "assistant.message"

// event is a line of a transcript.
type event struct {
	Type      string
	Timestamp time.Time
	// AgentID is set in a sub-agent's events.
	AgentID string
	Data    struct {
		Content string
		// Source is set in a message that Copilot has written in the user's name.
		Source       string
		ToolRequests []struct {
			ToolCallID, Name string
			Arguments        json.RawMessage
		}
		ToolName, ToolCallID, RequestID string
		Success                         bool
		Result                          struct{ Content string }
		Error                           struct{ Message string }
		// Message is an error's, Reason an abort's, and SummaryContent a compaction's.
		Message, Reason, SummaryContent string
		InfoType                        string
	}
}

// wordsOf returns what a message of the main conversation says, if it is of this type.
func (e event) wordsOf(kind string) string {
	if e.Type != kind || e.AgentID != "" || e.Data.Source != "" && e.Data.Source != "user" {
		return ""
	}
	return e.Data.Content
}

func (e event) addTo(said *agent.Turns) {
	said.Take(true, e.Timestamp, []string{e.wordsOf(userMessage)})
	said.Take(false, e.Timestamp, []string{e.wordsOf(assistantMessage)})
}

// backward yields a transcript's last events, from the last one up. It spares itself those that repeat whole requests and results.
func backward(path string) iter.Seq[event] {
	return func(yield func(event) bool) {
		for line := range transcript.Backward(path) {
			if bytes.HasPrefix(line, []byte(`{"type":"hook.`)) || bytes.HasPrefix(line, []byte(`{"type":"model.`)) {
				continue
			}
			var e event
			if json.Unmarshal(line, &e) == nil && !yield(e) {
				return
			}
		}
	}
}

// IsTruncation implements agent.Truncater.
func (CLI) IsTruncation(line []byte) bool {
	var e event
	return json.Unmarshal(line, &e) == nil && e.Type == "session.info" && e.Data.InfoType == "rewind"
}
