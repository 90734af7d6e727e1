package agent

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
)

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
	Undone int `json:"num_turns"`
	// Base is the part of another file that this one continues, as after a rewind or a fork.
	Base struct {
		ID   string `json:"thread_id"`
		Size int64  `json:"end_byte_offset"`
	} `json:"history_base"`
}

// words returns a message's texts. Codex gives its surroundings, and the user's shell commands, in the user's name.
func (item codexItem) words() (said turns) {
	isAdded := func(kind string) bool {
		return !strings.HasPrefix(kind, "user.") && kind != "compaction.summary" && kind != "unknown"
	}
	if item.Type == "message" && (item.Role == "assistant" || item.Role == "user" && !slices.ContainsFunc(item.About.Kinds, isAdded)) {
		said.take(item.Role == "user", textsOf(item.Content))
	}
	return said
}

// codexHistory is a conversation's messages, as Codex would give them to its model.
type codexHistory struct {
	// files are all of Codex's transcripts that have not been read.
	files    []string
	messages []Turn
}

func (codex) Export(files *Files, place Place, id string) ([]Turn, error) {
	home := codexHome(place)
	h := codexHistory{files: slices.Concat(files.below(filepath.Join(home, "sessions"), 3), files.below(filepath.Join(home, "archived_sessions"), 0))}
	// A rewind goes on in a new file, named THREAD_OWN, and ids sort by their time.
	live := ""
	for _, path := range h.files {
		if strings.Contains(filepath.Base(path), id) && codexFileID(path) > codexFileID(live) {
			live = path
		}
	}
	if err := h.read(live, math.MaxInt64); err != nil {
		return nil, err
	}
	var all turns
	for _, message := range h.messages {
		all.say(message.FromUser, message.Text)
	}
	return all, nil
}

// codexFileID returns the id with which a transcript's name ends.
func codexFileID(path string) string {
	name := strings.TrimSuffix(path, ".jsonl")
	return name[max(0, len(name)-uuidLength):]
}

func (h *codexHistory) read(path string, size int64) (baseErr error) {
	type line struct {
		Type    string
		Payload codexItem
	}
	h.files = slices.DeleteFunc(h.files, func(other string) bool { return other == path })
	err := eachRecordWithin(path, size, func(l line) {
		switch item := l.Payload; {
		case l.Type == "session_meta" && item.Base.ID != "":
			baseErr = errors.Join(baseErr, h.readBase(item.Base.ID, item.Base.Size))
		case l.Type == "response_item":
			h.messages = append(h.messages, item.words()...)
		case l.Type == "compacted":
			h.compact(item)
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

func (h *codexHistory) compact(item codexItem) {
	h.messages = nil
	for _, kept := range item.History {
		h.messages = append(h.messages, kept.words()...)
	}
	if len(item.History) == 0 {
		h.messages = []Turn{{FromUser: true, Text: item.Message}}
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
