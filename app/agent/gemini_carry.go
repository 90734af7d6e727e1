package agent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/google/uuid"
)

func (gemini) Export(files *Files, place Place, id string) ([]Turn, error) {
	type line struct {
		geminiMessage
		ID        string
		ToolCalls []struct {
			Name         string
			Args, Result json.RawMessage
		}
	}
	// A message is written again, under its id, each time that it grows.
	var messages []line
	at, err := map[string]int{}, ErrNoConversation
	for _, path := range geminiChatFiles(files, place, id) {
		err = eachRecord(path, func(l line) {
			if i, again := at[l.ID]; again {
				messages[i] = l
			} else if anyMessage(l.geminiMessage) {
				at[l.ID], messages = len(messages), append(messages, l)
			}
		})
	}
	var all turns
	for _, message := range messages {
		all.say(message.Type == "user", wholeText(message.Content))
		for _, call := range message.ToolCalls {
			all.tool("call: "+call.Name, call.Args)
			all.tool("result", call.Result)
		}
	}
	return all, err
}

func (gemini) Import(_ context.Context, launch Launch, turns []Turn) (string, error) {
	files := NewFiles()
	defer files.Close()
	project, err := ensureGeminiProject(files, geminiHome(launch.Place), launch.Dir)
	if err != nil {
		return "", err
	}
	id, now := uuid.NewString(), time.Now()
	records := []object{{
		"sessionId": id, "projectHash": fmt.Sprintf("%x", sha256.Sum256([]byte(launch.Dir))), "startTime": timestamp(now), "lastUpdated": timestamp(now), "kind": "main",
	}}
	for _, turn := range turns {
		records = append(records, object{"id": uuid.NewString(), "timestamp": timestamp(now), "type": roleOf(turn, "gemini"), "content": []object{{"text": turn.Text}}})
	}
	return id, writeRecords(filepath.Join(project, "chats", now.UTC().Format("session-2006-01-02T15-04-")+id[:8]+".jsonl"), records)
}
