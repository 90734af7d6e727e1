package opencode

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/transcript"
)

// opencodeTail is how many of a conversation's last messages are read for its last turn.
const opencodeTail = 6

// opencodeEntry is a line of Muster's copy, which is a journal of the database's rows. A batch is its messages, then a
// line with the conversation's own row. It replaces the messages that were made from its time on.
type opencodeEntry struct {
	Message *opencodeMessage `json:"message,omitempty"`
	Session *opencodeSession `json:"session,omitempty"`
	Since   int64            `json:"since,omitempty"`
	// Count is the number of the batch's messages, so that those of one that was cut off are passed over.
	Count int `json:"count,omitempty"`
	// Last is when the conversation's last message was made.
	Last int64 `json:"last,omitempty"`
}

func opencodeJournal(id string) string { return id + ".jsonl" }

// readOpencodeJournal replays the copy of a conversation.
func readOpencodeJournal(kept transcript.Copy, id string) (session opencodeSession, messages []opencodeMessage, err error) {
	var batch []opencodeMessage
	err = agent.EachRecord(kept.Of(opencodeJournal(id)), math.MaxInt64, func(entry opencodeEntry) {
		if entry.Message != nil {
			batch = append(batch, *entry.Message)
		}
		if entry.Session == nil || len(batch) < entry.Count {
			return
		}
		for len(messages) > 0 && messages[len(messages)-1].Created >= entry.Since {
			messages = messages[:len(messages)-1]
		}
		session = *entry.Session
		messages = append(messages, batch[len(batch)-entry.Count:]...)
		batch = nil
	})
	return session, messages, err
}

// lastOpencodeBatch returns the line that ends the journal's last batch, and the line before it.
func lastOpencodeBatch(kept transcript.Copy, id string) (end opencodeEntry, lines []byte) {
	for line := range transcript.Backward(kept.Of(opencodeJournal(id))) {
		if end.Session != nil {
			return end, slices.Concat(line, lines)
		}
		if bytes.HasPrefix(line, []byte(`{"session"`)) && json.Unmarshal(line, &end) == nil {
			lines = line
		}
	}
	return end, lines
}

// Log implements agent.Recorder.
func (CLI) Log(files *agent.Files, t agent.Transcript) ([]agent.Turn, error) {
	if len(t.Copy.Origins(t.ID)) > 0 {
		session, messages, err := readOpencodeJournal(t.Copy, t.ID)
		return opencodeWords(session.withoutUndone(messages), true), err
	}
	reading, err := openOpencode(files, t.Place, t.ID)
	if err != nil {
		return nil, err
	}
	messages, err := reading.messages(0)
	return opencodeWords(reading.session.withoutUndone(messages), true), err
}

// LastTurn implements agent.Recorder.
func (CLI) LastTurn(files *agent.Files, t agent.Transcript) agent.LastTurn {
	messages, file := lastMessagesOf(files, t, opencodeTail)
	last := opencodeLastTurn(messages)
	last.File = file
	return last
}

// lastMessagesOf reads the copy if opencode has lost the conversation. Otherwise it names the file that changes with it.
func lastMessagesOf(files *agent.Files, t agent.Transcript, count int) (messages []opencodeMessage, file string) {
	if reading, err := openOpencode(files, t.Place, t.ID); err == nil {
		messages, _ = reading.lastMessages(count) // with none, nothing is known of the turn
		return reading.session.withoutUndone(messages), reading.path + "-wal"
	}
	for _, path := range t.Copy.Paths(t.ID) {
		for line := range transcript.Backward(path) {
			var entry opencodeEntry
			isMessage := json.Unmarshal(line, &entry) == nil && entry.Message != nil
			// The copy has a message again each time that it grew.
			if isMessage && !slices.ContainsFunc(messages, func(later opencodeMessage) bool { return later.ID == entry.Message.ID }) {
				messages = slices.Insert(messages, 0, *entry.Message)
			}
			if len(messages) == count {
				break
			}
		}
	}
	return messages, ""
}

// Folder implements agent.Recorder.
func (CLI) Folder(files *agent.Files, t agent.Transcript) string {
	reading, _ := openOpencode(files, t.Place, t.ID) // one that is not there has none
	return reading.session.Directory
}

// Keep reads again from the last message that it has, which may have been unfinished.
func (CLI) Keep(files *agent.Files, t agent.Transcript) error {
	reading, err := openOpencode(files, t.Place, t.ID)
	if errors.Is(err, agent.ErrNoConversation) {
		return nil
	}
	if err != nil {
		return err
	}
	end, written := lastOpencodeBatch(t.Copy, t.ID)
	// An undo takes messages away once the next is sent. The batch then begins at the last that both have.
	var since int64
	err = reading.db.QueryRow(`SELECT coalesce(max(time_created), 0) FROM message WHERE session_id = ? AND time_created <= ?`,
		t.ID, end.Last).Scan(&since)
	if err != nil {
		return err
	}
	messages, err := reading.messages(since)
	// With fewer messages and no new one, the database has lost some.
	if err != nil || len(messages) == 0 || messages[len(messages)-1].Created < end.Last {
		return err
	}
	var batch bytes.Buffer
	for _, message := range messages {
		err = errors.Join(err, json.NewEncoder(&batch).Encode(opencodeEntry{Message: &message}))
	}
	unchanged := len(messages) == 1 && end.Session != nil && bytes.HasPrefix(written, batch.Bytes()) &&
		end.Session.Time == reading.session.Time && bytes.Equal(end.Session.Revert, reading.session.Revert)
	if err != nil || unchanged {
		return err
	}
	end = opencodeEntry{Session: &reading.session, Since: since, Count: len(messages), Last: messages[len(messages)-1].Created}
	if err := json.NewEncoder(&batch).Encode(end); err != nil {
		return err
	}
	if err := t.Copy.Note(t.ID, opencodeJournal(t.ID)); err != nil {
		return err
	}
	return t.Copy.Append(opencodeJournal(t.ID), &batch)
}

// PutBack has opencode import the conversation, which adds the rows that it lacks and changes no other.
func (CLI) PutBack(ctx context.Context, launch agent.Launch, kept transcript.Copy) (repair transcript.Repair, err error) {
	if len(kept.Origins(launch.Conversation)) == 0 {
		return repair, nil
	}
	session, messages, err := readOpencodeJournal(kept, launch.Conversation)
	if err != nil || len(messages) == 0 {
		return repair, err
	}
	repair.Fault, err = opencodeFault(launch.Place, session.ID, messages)
	if safefile.DatabaseDamaged(err) {
		repair.Fault = "replaced"
		repair.Aside, err = setDatabaseAside(ctx, opencodeHome(launch.Place))
	}
	if err != nil || repair.Fault == "" {
		return repair, err
	}
	var rows []agent.JSONObject
	for _, message := range messages {
		parts := []agent.JSONObject{}
		for _, part := range message.Parts {
			parts = append(parts, withFields(part.Data, agent.JSONObject{"id": part.ID, "sessionID": session.ID, "messageID": message.ID}))
		}
		rows = append(rows,
			agent.JSONObject{"info": withFields(message.Data, agent.JSONObject{"id": message.ID, "sessionID": session.ID}), "parts": parts})
	}
	return repair, importToOpencode(ctx, launch, session, rows)
}

// opencodeFault says what the database lacks of the kept messages, or "".
func opencodeFault(place agent.Place, id string, kept []opencodeMessage) (string, error) {
	files := agent.NewFiles()
	defer files.Close()
	reading, err := openOpencode(files, place, id)
	if errors.Is(err, agent.ErrNoConversation) {
		return "missing", nil
	}
	if err != nil {
		return "", err
	}
	messages, err := reading.messages(0)
	parts := map[string]int{}
	for _, message := range messages {
		parts[message.ID] = 1 + len(message.Parts)
	}
	if slices.ContainsFunc(kept, func(message opencodeMessage) bool { return parts[message.ID] <= len(message.Parts) }) {
		return "cut short", err
	}
	return "", err
}

// withFields adds a row's data to its columns.
func withFields(data json.RawMessage, columns agent.JSONObject) agent.JSONObject {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(data, &fields) // opencode refuses a row with none
	for name, value := range fields {
		columns[name] = value
	}
	return columns
}

// setDatabaseAside moves a damaged database, unless some opencode has it open, and returns its new name.
func setDatabaseAside(ctx context.Context, path string) (string, error) {
	table, err := system.Processes(ctx)
	if err != nil {
		return "", err
	}
	for _, process := range table {
		if name, _, _ := agent.Recognize(process.Argv()); name == "opencode" && slices.Contains(process.OpenFiles(), path) {
			return "", fmt.Errorf("%s is damaged, and an opencode (pid %d) has it open; quit that one first", path, process.PID)
		}
	}
	aside := transcript.AsideName(path)
	// The log goes first: left beside a new database, it would be replayed into it.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !os.IsNotExist(err) {
			return "", err
		}
	}
	return aside, nil
}
