package agent

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

type codexItem struct {
	Type, Role, Name, Message         string
	Content, Arguments, Input, Output json.RawMessage
	// History replaces all before it, when a conversation is compacted.
	History []codexItem `json:"replacement_history"`
}

func (item codexItem) addTo(all *turns) {
	switch text := wholeText(item.Content); {
	case item.Type == "message" && item.Role == "assistant":
		all.say(false, text)
	// Codex gives its surroundings as the user's words, and gives the new ones by itself.
	case item.Type == "message" && item.Role == "user" && !strings.HasPrefix(text, "<environment_context>") && !strings.HasPrefix(text, "# AGENTS.md"):
		all.say(true, text)
	case strings.HasSuffix(item.Type, "_call"):
		all.tool("call: "+item.Name, slices.Concat(item.Arguments, item.Input))
	case strings.HasSuffix(item.Type, "_call_output"):
		all.tool("result", item.Output)
	}
}

func (c codex) Export(files *Files, place Place, id string) ([]Turn, error) {
	type line struct {
		Type    string
		Payload codexItem
	}
	var all turns
	err := eachRecord(c.find(files, place, id), func(l line) {
		switch l.Type {
		case "response_item":
			l.Payload.addTo(&all)
		case "compacted":
			all = nil
			for _, item := range l.Payload.History {
				item.addTo(&all)
			}
			if len(l.Payload.History) == 0 {
				all.say(true, l.Payload.Message)
			}
		}
	})
	return all, err
}

func (codex) Import(_ context.Context, launch Launch, turns []Turn) (string, error) {
	id, err := uuid.NewV7()
	if err != nil {
		return "", err
	}
	now := time.Now()
	record := func(kind string, payload object) object {
		return object{"timestamp": timestamp(now), "type": kind, "payload": payload}
	}
	records := []object{record("session_meta", object{"id": id, "timestamp": timestamp(now), "cwd": launch.Dir, "originator": "muster", "cli_version": "0.0.0", "source": "cli"})}
	for _, turn := range turns {
		kind, event := "output_text", "agent_message"
		if turn.FromUser {
			kind, event = "input_text", "user_message"
		}
		// The model reads the first, and the screen shows the second.
		records = append(records,
			record("response_item", object{"type": "message", "role": roleOf(turn, "assistant"), "content": []object{{"type": kind, "text": turn.Text}}}),
			record("event_msg", object{"type": event, "message": turn.Text}))
	}
	name := now.Format("2006/01/02/rollout-2006-01-02T15-04-05-") + id.String() + ".jsonl"
	return id.String(), writeRecords(filepath.Join(codexHome(launch.Place), "sessions", name), records)
}
