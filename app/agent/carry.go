package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/pattern"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/transcript"
)

// Turn is one message of a conversation, in no agent's format. A transcript also holds its
// owner's permissions, model and account, so a conversation travels only as its words.
type Turn struct {
	FromUser bool   `json:"fromUser,omitempty"`
	Text     string `json:"text"`
	// At does not travel.
	At time.Time `json:"-"`
}

// Carrier is an agent whose conversations can be taken to another folder or another machine.
type Carrier interface {
	// Export returns the user's and the agent's words on a conversation's live chain: nothing that was undone, and nothing of a tool's.
	Export(files *Files, place Place, id string) ([]Turn, error)
	// Import adds a new conversation for a launch to resume, and returns its id. It changes none that is there.
	Import(ctx context.Context, launch Launch, turns []Turn) (id string, err error)
}

// Turns gathers a conversation's messages.
type Turns []Turn

// Say adds one message's text.
func (t *Turns) Say(fromUser bool, at time.Time, text string) {
	if strings.TrimSpace(text) != "" {
		*t = append(*t, Turn{FromUser: fromUser, Text: text, At: at})
	}
}

// Joined returns the messages as they travel: neighbours from one side are one, as models expect, and none has a time.
func (t Turns) Joined() (all []Turn) {
	for start, end := 0, 0; start < len(t); start = end {
		var texts []string
		for ; end < len(t) && t[end].FromUser == t[start].FromUser; end++ {
			texts = append(texts, t[end].Text)
		}
		all = append(all, Turn{FromUser: t[start].FromUser, Text: strings.Join(texts, "\n\n")})
	}
	return all
}

// ExportLines is Carrier's Export for files of lines.
func ExportLines(format LineFormat, files *Files, place Place, id string) ([]Turn, error) {
	paths := format.TranscriptFiles(files, place, id)
	if len(paths) == 0 {
		return nil, ErrNoConversation
	}
	all, err := format.ReadTurns(paths, false)
	return all.Joined(), err
}

// AddedText matches what an agent puts in the user's name: context, hooks' output, and commands with their output.
// Agents wrap those in tags whose names have a dash or an underscore.
var AddedText = pattern.Lazy(`^\s*(<[a-zA-Z]+[_-][\w-]*[\s>]|# AGENTS\.md)`)

// appendedText matches where such text begins after the user's own words. The last is how an earlier Muster carried a tool's.
var appendedText = pattern.Lazy(`(?m)<(system-reminder|hook_context)>|^\[earlier tool `)

// hear takes the user's own words from a text in the user's name.
func (t *Turns) hear(at time.Time, text string) {
	if appended := appendedText().FindStringIndex(text); appended != nil {
		text = strings.TrimSpace(text[:appended[0]])
	}
	if !AddedText().MatchString(text) {
		t.Say(true, at, text)
	}
}

// Take adds the texts of one message.
func (t *Turns) Take(fromUser bool, at time.Time, texts []string) {
	for _, text := range texts {
		if fromUser {
			t.hear(at, text)
		} else {
			t.Say(false, at, text)
		}
	}
}

// TextsOf returns a content that is a string, or the plain texts of one that is a list of parts.
func TextsOf(content json.RawMessage) (texts []string) {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return []string{text}
	}
	var parts []struct {
		Type, Text string
		Thought    bool
	}
	_ = json.Unmarshal(content, &parts) // a content of another shape has no words
	for _, part := range parts {
		if !part.Thought && slices.Contains([]string{"", "text", "input_text", "output_text"}, part.Type) {
			texts = append(texts, part.Text)
		}
	}
	return texts
}

// EachRecord reads the JSON lines among a file's first bytes. Lines of another shape are passed over.
func EachRecord[T any](path string, size int64, take func(T)) error {
	err := transcript.EachLine(path, size, func(line []byte) {
		var record T
		if json.Unmarshal(line, &record) == nil {
			take(record)
		}
	})
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNoConversation
	}
	return err
}

// JSONObject is a record in another program's format.
type JSONObject = map[string]any

// WriteRecords writes a transcript, with a line of JSON for each record.
func WriteRecords(path string, records []JSONObject) error {
	var content bytes.Buffer
	for _, record := range records {
		if err := json.NewEncoder(&content).Encode(record); err != nil {
			return err
		}
	}
	return safefile.Ensure(path, content.Bytes())
}

// RoleOf returns "user" for a turn of the user's, and otherwise what the agent calls itself.
func RoleOf(turn Turn, other string) string {
	if turn.FromUser {
		return "user"
	}
	return other
}

// Timestamp spells a time as transcripts do.
func Timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
