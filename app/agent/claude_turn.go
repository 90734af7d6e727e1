package agent

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/muster-app/muster/app/base/transcript"
)

// claudeMessageIn decodes a line if it is a message of the main conversation. Most lines are something else, and some are long.
func claudeMessageIn(line []byte) (row claudeRow, isMessage bool) {
	if !bytes.Contains(line, []byte(`"parentUuid"`)) || json.Unmarshal(line, &row) != nil {
		return row, false
	}
	return row, !row.IsSidechain && !row.IsMeta && (row.Type == "user" || row.Type == "assistant")
}

func (claude) lastTurn(path string) (last LastTurn) {
	for line := range transcript.Backward(path) {
		row, isMessage := claudeMessageIn(line)
		if !isMessage || row.isFiller() {
			continue
		}
		if standing, tells := row.standing(); tells {
			last.decide(standing)
		}
		if row.Type == "assistant" && row.isSpoken() {
			last.reply(textsOf(row.Message.Content))
		}
		if last.complete() {
			break
		}
	}
	return last
}

// standing says how a turn stands if this message is its last. A command of the user's, such as /model, says nothing of it.
func (r claudeRow) standing() (_ LastTurn, tells bool) {
	text := strings.Join(textsOf(r.Message.Content), " ")
	switch {
	case r.IsAPIErrorMessage:
		return LastTurn{At: r.Timestamp, Failure: plainFailure(text)}, true
	case r.Type == "user" && strings.HasPrefix(text, claudeInterruption):
		return LastTurn{At: r.Timestamp, Aborted: true}, true
	case r.Type == "user":
		return LastTurn{At: r.Timestamp, Unfinished: true}, r.ToolUseResult != nil || !r.IsCompactSummary && !addedText().MatchString(text)
	}
	var parts []struct {
		Type, Name string
		Input      json.RawMessage
	}
	_ = json.Unmarshal(r.Message.Content, &parts) // a plain text calls nothing
	for _, part := range parts {
		if part.Type == "tool_use" {
			return calling(r.Timestamp, part.Name, part.Input), true
		}
	}
	return LastTurn{At: r.Timestamp, Unfinished: r.Message.StopReason == "tool_use"}, true
}

// folder is not read from Claude's transcript, whose rows follow each cd of its shell. Its session file has it.
func (claude) folder(string) string { return "" }
