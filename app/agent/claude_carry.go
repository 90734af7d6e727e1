package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"path/filepath"
	"time"

	"github.com/google/uuid"
)

func (c claude) Export(files *Files, place Place, id string) ([]Turn, error) {
	type line struct {
		Type, Subtype       string
		IsSidechain, IsMeta bool
		Message             struct{ Content json.RawMessage }
	}
	path, _, _ := c.find(files, place, id)
	var all turns
	err := eachRecord(path, func(l line) {
		if l.Subtype == "compact_boundary" {
			all = nil // a summary follows, and is all that Claude itself still has
		}
		if l.Type != "user" && l.Type != "assistant" || l.IsSidechain || l.IsMeta {
			return
		}
		all.say(l.Type == "user", wholeText(l.Message.Content))
		var parts []struct {
			Type, Name     string
			Input, Content json.RawMessage
		}
		_ = json.Unmarshal(l.Message.Content, &parts) // a plain string has none
		for _, part := range parts {
			switch part.Type {
			case "tool_use":
				all.tool("call: "+part.Name, part.Input)
			case "tool_result":
				all.tool("result", part.Content)
			}
		}
	})
	return all, err
}

func (claude) Import(_ context.Context, launch Launch, turns []Turn) (string, error) {
	id := uuid.NewString()
	var records []object
	var parent *string
	for _, turn := range turns {
		own, role := uuid.NewString(), roleOf(turn, "assistant")
		message := object{"role": role, "content": []object{{"type": "text", "text": turn.Text}}}
		if !turn.FromUser {
			maps.Copy(message, object{"id": "msg_" + rand.Text(), "type": "message", "stop_reason": "end_turn", "usage": object{"input_tokens": 0, "output_tokens": 0}})
		}
		records = append(records, object{
			"type": role, "uuid": own, "parentUuid": parent, "isSidechain": false, "sessionId": id, "cwd": launch.Dir, "timestamp": timestamp(time.Now()), "message": message,
		})
		parent = &own
	}
	return id, writeRecords(filepath.Join(claudeHome(launch.Place), "projects", claudeSlug(launch.Dir), id+".jsonl"), records)
}
