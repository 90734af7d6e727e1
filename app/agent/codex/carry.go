package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/muster-app/muster/app/agent"
)

// codexRecord is a line of a transcript.
type codexRecord struct {
	Type      string
	Timestamp time.Time
	Payload   codexItem
}

// codexBase is the part of another file that one continues, as after a rewind or a fork.
type codexBase struct {
	ID   string `json:"thread_id"`
	Size int64  `json:"end_byte_offset"`
}

// codexItem is the payload of a transcript's line.
type codexItem struct {
	Type, Role, Message string
	Content             json.RawMessage
	// About has the kind of each part of the content, where Codex is new enough.
	About struct {
		Kinds []string `json:"content_item_kinds"`
	} `json:"internal_chat_message_metadata_passthrough"`
	// History replaces all before it, when a conversation is compacted.
	History []codexItem `json:"replacement_history"`
	// Undone counts the user's turns that an older Codex has taken back.
	Undone int       `json:"num_turns"`
	Base   codexBase `json:"history_base"`
	// Name, Arguments, Input, Output and Call are those of a tool's call, Error is a turn's, and Dir the folder of that.
	Name, Arguments string
	Input, Output   json.RawMessage
	Call            string `json:"call_id"`
	Error           struct{ Message string }
	Dir             string `json:"cwd"`
}

// words returns a message's texts. Codex gives its surroundings, and the user's shell commands, in the user's name.
func (item codexItem) words(at time.Time) (said agent.Turns) {
	isAdded := func(kind string) bool {
		return !strings.HasPrefix(kind, "user.") && kind != "compaction.summary" && kind != "unknown"
	}
	if item.Type == "message" && (item.Role == "assistant" || item.Role == "user" && !slices.ContainsFunc(item.About.Kinds, isAdded)) {
		said.Take(item.Role == "user", at, agent.TextsOf(item.Content))
	}
	return said
}

// codexHistory is a conversation's messages, as Codex would give them to its model.
type codexHistory struct {
	// files are the conversation's files that have not been read.
	files    []string
	messages agent.Turns
	// whole passes over compactions.
	whole bool
}

// Export implements agent.Carrier.
func (c CLI) Export(files *agent.Files, place agent.Place, id string) ([]agent.Turn, error) {
	return agent.ExportLines(c, files, place, id)
}

// TranscriptFiles follows a conversation back through the files that it continues, as after a rewind or a fork.
func (c CLI) TranscriptFiles(files *agent.Files, place agent.Place, id string) (paths []string) {
	for path := c.find(files, place, id); strings.HasSuffix(path, ".jsonl") && !slices.Contains(paths, path); {
		paths = slices.Insert(paths, 0, path)
		base := codexHeaderOf(path).Base.ID
		if base == "" {
			break
		}
		all := codexTranscripts(files, place)
		if i := slices.IndexFunc(all, func(path string) bool { return codexFileID(path) == base }); i >= 0 {
			path = all[i]
		}
	}
	return paths
}

// ReadTurns implements agent.LineFormat.
func (CLI) ReadTurns(paths []string, whole bool) (agent.Turns, error) {
	h := codexHistory{files: slices.Clone(paths), whole: whole}
	err := h.read(slices.MaxFunc(paths, byCodexFileID), math.MaxInt64)
	return h.messages, err
}

// codexFileID returns the id with which a transcript's name ends.
func codexFileID(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".jsonl")
	return name[max(0, len(name)-agent.UUIDLength):]
}

// byCodexFileID orders files by their making, since an id begins with its time.
func byCodexFileID(a, b string) int { return strings.Compare(codexFileID(a), codexFileID(b)) }

func (h *codexHistory) read(path string, size int64) (baseErr error) {
	h.files = slices.DeleteFunc(h.files, func(other string) bool { return other == path })
	err := agent.EachRecord(path, size, func(l codexRecord) {
		switch item := l.Payload; {
		case l.Type == "session_meta" && item.Base.ID != "":
			baseErr = errors.Join(baseErr, h.readBase(item.Base.ID, item.Base.Size))
		case l.Type == "response_item":
			h.messages = append(h.messages, item.words(l.Timestamp)...)
		case l.Type == "compacted" && !h.whole:
			h.compact(item, l.Timestamp)
		case l.Type == "event_msg" && item.Type == "thread_rolled_back":
			h.undo(item.Undone)
		}
	})
	return errors.Join(err, baseErr)
}

func (h *codexHistory) readBase(id string, size int64) error {
	i := slices.IndexFunc(h.files, func(path string) bool { return codexFileID(path) == id })
	if i < 0 {
		return fmt.Errorf("its beginning, %s, is not among Codex's transcripts", id)
	}
	return h.read(h.files[i], size)
}

func (h *codexHistory) compact(item codexItem, at time.Time) {
	h.messages = nil
	for _, kept := range item.History {
		h.messages = append(h.messages, kept.words(at)...)
	}
	if len(item.History) == 0 {
		h.messages.Say(true, at, item.Message)
	}
}

func (h *codexHistory) undo(userTurns int) {
	for last := len(h.messages) - 1; userTurns > 0 && last >= 0; last-- {
		if h.messages[last].FromUser {
			userTurns--
		}
		h.messages = h.messages[:last]
	}
}

// Import implements agent.Carrier.
func (CLI) Import(_ context.Context, launch agent.Launch, turns []agent.Turn) (string, error) {
	id, err := uuid.NewV7()
	if err != nil {
		return "", err
	}
	now := time.Now()
	record := func(kind string, payload agent.JSONObject) agent.JSONObject {
		return agent.JSONObject{"timestamp": agent.Timestamp(now), "type": kind, "payload": payload}
	}
	records := []agent.JSONObject{
		record("session_meta", agent.JSONObject{
			"id": id, "timestamp": agent.Timestamp(now), "cwd": launch.Dir, "originator": "muster", "cli_version": "0.0.0",
			"source": "cli", "model_provider": providerOf(launch),
		}),
	}
	for _, turn := range turns {
		kind := "output_text"
		event := "agent_message"
		if turn.FromUser {
			kind = "input_text"
			event = "user_message"
		}
		// The model reads the first, and the screen shows the second.
		records = append(records,
			record("response_item", agent.JSONObject{
				"type":    "message",
				"role":    agent.RoleOf(turn, "assistant"),
				"content": []agent.JSONObject{{"type": kind, "text": turn.Text}},
			}),
			record("event_msg", agent.JSONObject{"type": event, "message": turn.Text}))
	}
	name := now.Format("2006/01/02/rollout-2006-01-02T15-04-05-") + id.String() + ".jsonl"
	return id.String(), agent.WriteRecords(filepath.Join(codexHome(launch.Place), "sessions", name), records)
}
