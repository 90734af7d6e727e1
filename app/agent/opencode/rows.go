package opencode

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
)

// opencodeHome returns the database. A build of another channel than the usual one has its own, such as opencode-stable.db.
func opencodeHome(place agent.Place) string {
	if place.Home != "" {
		return place.Home
	}
	named := cmp.Or(place.Env["OPENCODE_DB"], "opencode.db")
	if filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(opencodeFolder(place), named)
}

func opencodeFolder(place agent.Place) string {
	return filepath.Join(place.Folder("XDG_DATA_HOME", ".local/share"), "opencode")
}

// opencodeDatabases returns those that may hold a conversation, the likeliest first.
func opencodeDatabases(files *agent.Files, place agent.Place) (paths []string) {
	usual := opencodeHome(place)
	if info, err := os.Stat(usual); err == nil && info.Size() > 0 {
		paths = append(paths, usual)
	}
	for _, path := range files.Below(opencodeFolder(place), 0) {
		if isChannel, _ := filepath.Match("opencode-*.db", filepath.Base(path)); isChannel && path != usual && safefile.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// opencodeSession is a conversation's own row, in the form that opencode imports.
type opencodeSession struct {
	ID        string `json:"id"`
	Slug      string `json:"slug"`
	ProjectID string `json:"projectID"`
	Directory string `json:"directory"`
	Title     string `json:"title"`
	Version   string `json:"version"`
	// Revert is where an undo begins. opencode keeps what follows until the next message, for a redo.
	Revert json.RawMessage `json:"revert,omitempty"`
	Time   struct {
		Created int64 `json:"created"`
		Updated int64 `json:"updated"`
	} `json:"time"`
}

// opencodeReading is a conversation in the database that has it.
type opencodeReading struct {
	path    string
	db      *sql.DB
	session opencodeSession
}

func openOpencode(files *agent.Files, place agent.Place, id string) (r opencodeReading, fault error) {
	for _, path := range opencodeDatabases(files, place) {
		var revert []byte
		db, err := files.Database(path)
		if s := &r.session; err == nil {
			err = db.QueryRow(`SELECT id, slug, project_id, directory, title, version, revert, time_created, time_updated
				FROM session WHERE id = ?`, id).
				Scan(&s.ID, &s.Slug, &s.ProjectID, &s.Directory, &s.Title, &s.Version, &revert, &s.Time.Created, &s.Time.Updated)
		}
		if err == nil {
			r.path = path
			r.db = db
			r.session.Revert = revert
			return r, nil
		}
		if !errors.Is(err, sql.ErrNoRows) {
			fault = err
		}
	}
	if fault == nil {
		fault = agent.ErrNoConversation
	}
	return r, fault
}

// opencodeMessage is a message's row with those of its parts. Their data is opencode's own.
type opencodeMessage struct {
	ID      string          `json:"id"`
	Created int64           `json:"created"`
	Data    json.RawMessage `json:"data"`
	Parts   []opencodePart  `json:"parts"`
}

type opencodePart struct {
	ID   string          `json:"id"`
	Data json.RawMessage `json:"data"`
}

// messages returns those that were made from a time on, in order. An index leads to them.
func (r opencodeReading) messages(since int64) (messages []opencodeMessage, err error) {
	rows, err := r.db.Query(`SELECT message.id, message.time_created, message.data, part.id, part.data
		FROM message LEFT JOIN part ON message.id = part.message_id
		WHERE message.session_id = ? AND message.time_created >= ? ORDER BY message.time_created, message.id, part.id`, r.session.ID, since)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var message opencodeMessage
		var partID sql.NullString
		var data, partData []byte
		if err := rows.Scan(&message.ID, &message.Created, &data, &partID, &partData); err != nil {
			return nil, err
		}
		if len(messages) == 0 || messages[len(messages)-1].ID != message.ID {
			message.Data = data
			messages = append(messages, message)
		}
		if last := &messages[len(messages)-1]; partID.Valid {
			last.Parts = append(last.Parts, opencodePart{ID: partID.String, Data: partData})
		}
	}
	return messages, rows.Err()
}

// lastMessages returns at most that many.
func (r opencodeReading) lastMessages(count int) ([]opencodeMessage, error) {
	var since int64
	err := r.db.QueryRow(`SELECT time_created FROM message WHERE session_id = ? ORDER BY time_created DESC LIMIT 1 OFFSET ?`,
		r.session.ID, count-1).Scan(&since)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	return r.messages(since)
}

// withoutUndone cuts messages off where the conversation's undo begins.
func (s opencodeSession) withoutUndone(messages []opencodeMessage) []opencodeMessage {
	var undo struct{ MessageID, PartID string }
	_ = json.Unmarshal(s.Revert, &undo) // most have none
	at := slices.IndexFunc(messages, func(message opencodeMessage) bool { return message.ID == undo.MessageID })
	switch {
	case at < 0:
		return messages
	case undo.PartID == "":
		return messages[:at]
	}
	messages[at].Parts = slices.DeleteFunc(messages[at].Parts, func(part opencodePart) bool { return part.ID >= undo.PartID })
	return messages[:at+1]
}

// opencodeInfo is what Muster reads of a message's data.
type opencodeInfo struct {
	Role, Finish string
	// Summary is true for the answer to a compaction. A user's message has an object there.
	Summary json.RawMessage
	Time    struct{ Completed int64 }
	Error   struct {
		Name string
		Data struct{ Message string }
	}
}

// opencodeContent is what Muster reads of a part's data. A synthetic text is a file's or a tool's, in the user's name.
type opencodeContent struct {
	Type, Text, Tool, CallID string
	Synthetic, Ignored       bool
	State                    struct {
		Status, Output, Error string
		Input                 json.RawMessage
	}
}

func (m opencodeMessage) decode() (info opencodeInfo, contents []opencodeContent) {
	_ = json.Unmarshal(m.Data, &info) // what has another shape has no words
	for _, part := range m.Parts {
		var content opencodeContent
		if json.Unmarshal(part.Data, &content) == nil {
			contents = append(contents, content)
		}
	}
	return info, contents
}

func opencodeTexts(contents []opencodeContent) (texts []string) {
	for _, content := range contents {
		if content.Type == "text" && !content.Synthetic && !content.Ignored {
			texts = append(texts, content.Text)
		}
	}
	return texts
}

func opencodeWords(messages []opencodeMessage, whole bool) (all agent.Turns) {
	for _, message := range messages {
		info, contents := message.decode()
		at := time.UnixMilli(message.Created)
		compacts := slices.ContainsFunc(contents, func(content opencodeContent) bool { return content.Type == "compaction" })
		if compacts && !whole {
			all = agent.Turns{{FromUser: true, Text: "Sum up the conversation so far."}}
		}
		if !whole || string(info.Summary) != "true" {
			all.Take(info.Role == "user", at, opencodeTexts(contents))
		}
	}
	return all
}

func opencodeLastTurn(messages []opencodeMessage) (last agent.LastTurn) {
	for _, message := range slices.Backward(messages) {
		info, contents := message.decode()
		last.Decide(info.standing(time.UnixMilli(message.Created), contents))
		if info.Role == "assistant" && string(info.Summary) != "true" {
			last.NoteReply(opencodeTexts(contents))
		}
		if last.Complete() {
			break
		}
	}
	return last
}

// standing says how a turn stands if this message is its last.
func (info opencodeInfo) standing(at time.Time, contents []opencodeContent) agent.LastTurn {
	switch {
	// One that is called off between two tries has no error, and no reason for its end either.
	case info.Error.Name == "MessageAbortedError", info.Error.Name == "" && info.Time.Completed != 0 && info.Finish == "":
		return agent.LastTurn{At: time.UnixMilli(max(at.UnixMilli(), info.Time.Completed)), Aborted: true}
	case info.Error.Name != "":
		return agent.LastTurn{At: at, Failure: cmp.Or(agent.PlainFailure(info.Error.Data.Message), info.Error.Name)}
	}
	for _, content := range contents {
		if content.Type == "tool" && (content.State.Status == "running" || content.State.Status == "pending") {
			return agent.Calling(at, content.Tool, content.State.Input)
		}
	}
	return agent.LastTurn{At: at, Unfinished: info.Role == "user" || info.Time.Completed == 0}
}
