package claude

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/transcript"
)

// claudeMessageIn decodes a line if it is a message of the main conversation. Most lines are something else, and some are long.
func claudeMessageIn(line []byte) (row claudeRow, isMessage bool) {
	if !bytes.Contains(line, []byte(`"parentUuid"`)) || json.Unmarshal(line, &row) != nil {
		return row, false
	}
	return row, !row.IsSidechain && !row.IsMeta && (row.Type == "user" || row.Type == "assistant")
}

// ReadLastTurn implements agent.LineFormat.
func (CLI) ReadLastTurn(path string) (last agent.LastTurn) {
	for line := range transcript.Backward(path) {
		row, isMessage := claudeMessageIn(line)
		if !isMessage || row.isFiller() {
			continue
		}
		if standing, tells := row.standing(); tells {
			last.Decide(standing)
		}
		if row.Type == "assistant" && row.isSpoken() {
			last.NoteReply(agent.TextsOf(row.Message.Content))
		}
		if last.Complete() {
			break
		}
	}
	return last
}

// standing says how a turn stands if this message is its last. A command of the user's, such as /model, says nothing of it.
func (r claudeRow) standing() (_ agent.LastTurn, tells bool) {
	text := strings.Join(agent.TextsOf(r.Message.Content), " ")
	switch {
	case r.IsAPIErrorMessage:
		return agent.LastTurn{At: r.Timestamp, Failure: agent.PlainFailure(text)}, true
	case r.Type == "user" && strings.HasPrefix(text, claudeInterruption):
		return agent.LastTurn{At: r.Timestamp, Aborted: true}, true
	case r.Type == "user":
		return agent.LastTurn{At: r.Timestamp, Unfinished: true}, r.ToolUseResult != nil ||
			!r.IsCompactSummary && !agent.AddedText().MatchString(text)
	}
	for _, part := range r.parts() {
		if part.Type == "tool_use" {
			return agent.Calling(r.Timestamp, part.Name, part.Input), true
		}
	}
	return agent.LastTurn{At: r.Timestamp, Unfinished: r.Message.StopReason == "tool_use"}, true
}

// ReadFolder is not read from Claude's transcript, whose rows follow each cd of its shell. Its session file has it.
func (CLI) ReadFolder(string) string { return "" }
