package agent

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// geminiEntry is a message of a chat file. It is written again, under its id, each time that it grows.
type geminiEntry struct {
	ID, Type string
	// DisplayContent is what the user typed, where Content has more.
	Content, DisplayContent json.RawMessage
}

// geminiLine is a message, or a change to the messages so far.
type geminiLine struct {
	geminiEntry
	Messages []geminiEntry
	RewindTo *string                           `json:"$rewindTo"`
	Set      struct{ Messages *[]geminiEntry } `json:"$set"`
	Patch    *struct {
		geminiEntry
		Updates             []geminiEntry
		RemoveIDs, OrderIDs []string
	} `json:"$patch"`
}

// geminiHistory is a chat's messages, as Gemini would load them.
type geminiHistory []geminiEntry

func (h geminiHistory) index(id string) int {
	return slices.IndexFunc(h, func(entry geminiEntry) bool { return entry.ID == id })
}

func (h geminiHistory) with(entries ...geminiEntry) geminiHistory {
	for _, entry := range entries {
		if i := h.index(entry.ID); i >= 0 {
			h[i] = entry
		} else {
			h = append(h, entry)
		}
	}
	return h
}

func (h geminiHistory) after(l geminiLine) geminiHistory {
	switch {
	case l.RewindTo != nil:
		return h[:max(0, h.index(*l.RewindTo))]
	case l.Set.Messages != nil:
		return *l.Set.Messages
	case l.ID != "":
		return h.with(l.geminiEntry)
	case l.Patch == nil:
		return h.with(l.Messages...)
	}
	for _, update := range append(l.Patch.Updates, l.Patch.geminiEntry) {
		if i := h.index(update.ID); i >= 0 && update.Content != nil {
			h[i].Content = update.Content
		}
	}
	h = slices.DeleteFunc(h, func(entry geminiEntry) bool { return slices.Contains(l.Patch.RemoveIDs, entry.ID) })
	order := l.Patch.OrderIDs
	slices.SortStableFunc(h, func(a, b geminiEntry) int { return slices.Index(order, a.ID) - slices.Index(order, b.ID) })
	return h
}

// typed returns what the user typed. After it Gemini puts the files that it names, and it gives shell commands' output as the user's.
func (e geminiEntry) typed() (texts []string) {
	content := e.Content
	if e.DisplayContent != nil {
		content = e.DisplayContent
	}
	if bytes.Contains(content, []byte(`"functionResponse"`)) {
		return nil
	}
	for _, text := range textsOf(content) {
		text, _, hasFiles := strings.Cut(text, "--- Content from referenced")
		if !strings.HasPrefix(text, "I ran the following shell command:") {
			texts = append(texts, text)
		}
		if hasFiles {
			break
		}
	}
	return texts
}

func (gemini) Export(files *Files, place Place, id string) ([]Turn, error) {
	var history geminiHistory
	err := ErrNoConversation
	// A name has only the id's beginning, and Gemini may leave a second file with no message beside the chat's own.
	for _, path := range geminiChatFiles(files, place, id) {
		if chat := readGeminiChat(path, anyMessage); chat.ID == id && chat.found != nil {
			history = nil
			err = eachRecord(path, func(l geminiLine) { history = history.after(l) })
		}
	}
	var all turns
	for _, entry := range history {
		switch entry.Type {
		case "gemini":
			all.take(false, textsOf(entry.Content))
		case "user":
			all.takeFromGeminiUser(entry.typed())
		}
	}
	return all, err
}

func (t *turns) takeFromGeminiUser(texts []string) {
	for _, text := range texts {
		// The summary with which a compressed chat begins is the agent's own words.
		if strings.HasPrefix(strings.TrimSpace(text), "<state_snapshot>") {
			t.say(true, text)
		} else {
			t.hear(text)
		}
	}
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
