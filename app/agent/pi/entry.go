package pi

import (
	"encoding/json"
	"iter"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/base/transcript"
)

// entry is a line of a transcript. The entries form a tree, and the conversation is the branch that ends in the last one.
type entry struct {
	Type, ID, ParentID string
	Timestamp          time.Time
	Message            message
	// Summary stands, after a compaction, for all before FirstKeptEntryID.
	Summary, FirstKeptEntryID string
	// TargetID is the entry whose content the model is no longer sent. It gets Replacement instead, if there is one.
	TargetID    string
	Replacement struct{ Content json.RawMessage }
}

type message struct {
	Role                     string
	Content                  json.RawMessage
	StopReason, ErrorMessage string
	// ToolCallID and IsError are of a tool's result.
	ToolCallID string
	IsError    bool
}

// attached matches the files and the skill that pi puts before the user's own words.
var attached = pattern.Lazy(`(?s)^(?:<file name=".*?</file>\s*|<skill name=".*?</skill>\s*)+`)

// wordsOf returns what a message says, if it is of this role.
func (e entry) wordsOf(role string) []string {
	if e.Message.Role != role {
		return nil
	}
	texts := agent.TextsOf(e.Message.Content)
	if role == "user" && len(texts) > 0 {
		texts[0] = attached().ReplaceAllString(texts[0], "")
	}
	return texts
}

func (e entry) addTo(said *agent.Turns) {
	said.Take(true, e.Timestamp, e.wordsOf("user"))
	said.Take(false, e.Timestamp, e.wordsOf("assistant"))
}

func (e entry) calls() (calls []agent.Call) {
	var parts []struct {
		Type, ID, Name string
		Arguments      json.RawMessage
	}
	_ = json.Unmarshal(e.Message.Content, &parts) // a plain text calls nothing
	for _, part := range parts {
		if part.Type == "toolCall" {
			calls = append(calls, agent.Call{ID: part.ID, Tool: part.Name, Input: part.Arguments})
		}
	}
	return calls
}

// branch yields the conversation's last entries, from the last one up.
func branch(path string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		sought := ""
		for line := range transcript.Backward(path) {
			var e entry
			if json.Unmarshal(line, &e) != nil || e.ID == "" || sought != "" && e.ID != sought {
				continue
			}
			if !yield(e) || e.ParentID == "" {
				return
			}
			sought = e.ParentID
		}
	}
}
