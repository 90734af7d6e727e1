package codex

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/transcript"
)

// ReadLastTurn implements agent.LineFormat.
func (CLI) ReadLastTurn(path string) (last agent.LastTurn) {
	answered := map[string]bool{}
	for text := range transcript.Backward(path) {
		var line codexRecord
		if json.Unmarshal(text, &line) != nil {
			continue
		}
		switch item := line.Payload; {
		case item.Type == "task_complete", item.Type == "turn_aborted":
			last.Decide(agent.LastTurn{
				At:      line.Timestamp,
				Failure: agent.PlainFailure(item.Error.Message),
				Aborted: item.Type == "turn_aborted",
			})
		case strings.HasSuffix(item.Type, "_call_output"):
			answered[item.Call] = true
		case strings.HasSuffix(item.Type, "_call") && item.Name != "" && !answered[item.Call]:
			last.Decide(agent.Calling(line.Timestamp, item.Name, item.input()))
		case item.Type == "task_started":
			last.Decide(agent.LastTurn{At: line.Timestamp, Unfinished: true})
		case item.Type == "message" && item.Role == "assistant":
			last.NoteReply(agent.TextsOf(item.Content))
		}
		if last.Complete() {
			break
		}
	}
	return last
}

// ReadFolder is that of the latest turn, or else the one in which the conversation began.
func (CLI) ReadFolder(path string) string {
	for text := range transcript.Backward(path) {
		var line codexRecord
		if bytes.Contains(text, []byte(`"turn_context"`)) && json.Unmarshal(text, &line) == nil && line.Type == "turn_context" {
			return line.Payload.Dir
		}
	}
	return codexHeaderOf(path).Dir
}

// codexHeader is the first line of a transcript.
type codexHeader struct {
	ID  string `json:"id"`
	Dir string `json:"cwd"`
	// Source is "cli", "exec" and the like, or an object for a sub-agent.
	Source json.RawMessage `json:"source"`
	// Attached marks a side conversation, which is shown beside the one that it was forked from.
	Attached   bool      `json:"attached_thread"`
	ForkedFrom string    `json:"forked_from_id"`
	Parent     string    `json:"parent_thread_id"`
	Base       codexBase `json:"history_base"`
}

func codexHeaderOf(path string) (header codexHeader) {
	agent.EachLine(path, func(line struct{ Payload codexHeader }) bool {
		header = line.Payload
		return false
	})
	return header
}

// main returns the conversation that a side conversation or a sub-agent belongs to, or "" for one in its own right.
func (h codexHeader) main() string {
	if h.Attached {
		return h.ForkedFrom
	}
	var source struct {
		Subagent struct {
			Spawn struct {
				Parent string `json:"parent_thread_id"`
			} `json:"thread_spawn"`
		}
	}
	if json.Unmarshal(h.Source, &source) == nil && source.Subagent.Spawn.Parent != "" {
		return source.Subagent.Spawn.Parent
	}
	return h.Parent
}
