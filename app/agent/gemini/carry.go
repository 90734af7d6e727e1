package gemini

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/muster-app/muster/app/agent"
)

// geminiEntry is a message of a chat file. It is written again, under its id, each time that it grows.
type geminiEntry struct {
	ID, Type string
	// DisplayContent is what the user typed, where Content has more.
	Content, DisplayContent json.RawMessage
	Timestamp               time.Time
	ToolCalls               []geminiCall
}

// geminiShellNote begins what Gemini says in the user's name of a command that they ran themselves.
const geminiShellNote = "I ran the following shell command:"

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
	for _, text := range agent.TextsOf(content) {
		text, _, hasFiles := strings.Cut(text, "--- Content from referenced")
		if !strings.HasPrefix(text, geminiShellNote) {
			texts = append(texts, text)
		}
		if hasFiles {
			break
		}
	}
	return texts
}

// Export implements agent.Carrier.
func (g CLI) Export(files *agent.Files, place agent.Place, id string) ([]agent.Turn, error) {
	return agent.ExportLines(g, files, place, id)
}

// TranscriptFiles looks inside the files: a name has only the id's beginning, and Gemini may leave a second file with no message.
func (CLI) TranscriptFiles(files *agent.Files, place agent.Place, id string) (paths []string) {
	for _, path := range geminiChatFiles(files, place, id) {
		if chat := readGeminiChat(path, anyMessage); chat.ID == id && chat.found != nil {
			paths = []string{path}
		}
	}
	return paths
}

// ReadTurns implements agent.LineFormat.
func (CLI) ReadTurns(paths []string, whole bool) (all agent.Turns, err error) {
	var history, compressed geminiHistory
	err = agent.EachRecord(paths[len(paths)-1], math.MaxInt64, func(l geminiLine) {
		if whole && slices.ContainsFunc(l.entries(), geminiEntry.isSummary) && !slices.ContainsFunc(l.entries(), history.hasSummary) {
			compressed = compressed.with(history...)
		}
		history = history.after(l)
	})
	for _, entry := range compressed.with(history...) {
		switch {
		case entry.Type == "gemini":
			all.Take(false, entry.Timestamp, agent.TextsOf(entry.Content))
		case entry.isSummary() && !whole:
			all.Say(true, entry.Timestamp, strings.Join(entry.typed(), "\n\n"))
		case entry.Type == "user":
			all.Take(true, entry.Timestamp, entry.typed())
		}
	}
	return all, err
}

// isSummary reports whether it is what a compressed chat begins with, which is the agent's own words in the user's name.
func (e geminiEntry) isSummary() bool {
	return e.Type == "user" && strings.HasPrefix(strings.TrimSpace(agent.TextOf(e.Content)), "<state_snapshot>")
}

func (h geminiHistory) hasSummary(entry geminiEntry) bool {
	return entry.isSummary() && h.index(entry.ID) >= 0
}

// Import implements agent.Carrier.
func (CLI) Import(_ context.Context, launch agent.Launch, turns []agent.Turn) (string, error) {
	files := agent.NewFiles()
	defer files.Close()
	project, err := ensureGeminiProject(files, geminiHome(launch.Place), launch.Dir)
	if err != nil {
		return "", err
	}
	id := uuid.NewString()
	now := time.Now()
	records := []agent.JSONObject{{
		"sessionId": id, "projectHash": fmt.Sprintf("%x", sha256.Sum256([]byte(launch.Dir))), "startTime": agent.Timestamp(now),
		"lastUpdated": agent.Timestamp(now), "kind": "main",
	}}
	for _, turn := range turns {
		records = append(records, agent.JSONObject{
			"id":        uuid.NewString(),
			"timestamp": agent.Timestamp(now),
			"type":      agent.RoleOf(turn, "gemini"),
			"content":   []agent.JSONObject{{"text": turn.Text}},
		})
	}
	return id, agent.WriteRecords(filepath.Join(project, "chats", now.UTC().Format("session-2006-01-02T15-04-")+id[:8]+".jsonl"), records)
}
