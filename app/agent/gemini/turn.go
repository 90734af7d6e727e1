package gemini

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/transcript"
)

// geminiBackward yields a chat's last messages as they stand now, from the last one up. It yields nil where the user took some back.
func geminiBackward(path string) iter.Seq[*geminiEntry] {
	return func(yield func(*geminiEntry) bool) {
		// passed are the messages whose latest form has been seen, or that were removed.
		passed := map[string]bool{}
		rewoundTo := ""
		for text := range transcript.Backward(path) {
			var line geminiLine
			if json.Unmarshal(text, &line) != nil {
				continue
			}
			if line.Patch != nil {
				for _, id := range line.Patch.RemoveIDs {
					passed[id] = true
				}
			}
			if line.RewindTo != nil && rewoundTo == "" {
				rewoundTo = *line.RewindTo
				if !yield(nil) {
					return
				}
			}
			for _, entry := range slices.Backward(line.entries()) {
				live := rewoundTo == "" && !passed[entry.ID]
				passed[entry.ID] = true
				if entry.ID == rewoundTo {
					rewoundTo = ""
				}
				if live && !yield(&entry) {
					return
				}
			}
			if line.Set.Messages != nil {
				return
			}
		}
	}
}

func (l geminiLine) entries() []geminiEntry {
	switch {
	case l.Set.Messages != nil:
		return *l.Set.Messages
	case l.ID != "":
		return []geminiEntry{l.geminiEntry}
	}
	return l.Messages
}

// ReadLastTurn implements agent.LineFormat.
func (CLI) ReadLastTurn(path string) (last agent.LastTurn) {
	for entry := range geminiBackward(path) {
		if entry == nil {
			last.Decide(agent.LastTurn{Aborted: true})
			continue
		}
		if standing, tells := entry.standing(); tells {
			last.Decide(standing)
		}
		if entry.Type == "gemini" {
			last.NoteReply(agent.TextsOf(entry.Content))
		}
		if last.Decided && last.At.IsZero() {
			last.At = entry.Timestamp
		}
		if last.Complete() {
			break
		}
	}
	return last
}

// standing says how a turn stands if this message is its last.
func (e geminiEntry) standing() (_ agent.LastTurn, tells bool) {
	text := strings.Join(agent.TextsOf(e.Content), " ")
	switch e.Type {
	case "error":
		// Gemini also notes a mistyped command as an error.
		cause, ofTurn := strings.CutPrefix(text, "[API Error: ")
		return agent.LastTurn{At: e.Timestamp, Failure: agent.PlainFailure(strings.Replace(cause, "]", "", 1))}, ofTurn
	case "info":
		return agent.LastTurn{At: e.Timestamp, Aborted: true}, strings.HasPrefix(text, "Request cancelled")
	case "user":
		return agent.LastTurn{At: e.Timestamp, Unfinished: true}, !agent.AddedText().MatchString(text) &&
			!strings.HasPrefix(text, geminiShellNote)
	}
	for _, call := range e.ToolCalls {
		switch call.Status {
		case "cancelled":
			return agent.LastTurn{At: e.Timestamp, Aborted: true}, true
		case "success", "error":
		default:
			return agent.Calling(e.Timestamp, call.Name, call.Args), true
		}
	}
	return agent.LastTurn{At: e.Timestamp, Unfinished: len(e.ToolCalls) > 0}, e.Type == "gemini"
}

// ReadFolder is always the one that Gemini was started in.
func (CLI) ReadFolder(string) string { return "" }
