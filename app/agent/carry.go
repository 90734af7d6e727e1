package agent

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/pattern"
	"github.com/muster-app/muster/app/safefile"
)

// Turn is one message of a conversation, in no agent's format. A transcript also holds its
// owner's permissions, model and account, so a conversation travels only as its words.
type Turn struct {
	FromUser bool   `json:"fromUser,omitempty"`
	Text     string `json:"text"`
}

// Carrier is an agent whose conversations can be taken to another folder or another machine.
type Carrier interface {
	// Export returns the user's and the agent's words on a conversation's live chain: nothing that was undone, and nothing of a tool's.
	Export(files *Files, place Place, id string) ([]Turn, error)
	// Import adds a new conversation for a launch to resume, and returns its id. It changes none that is there.
	Import(ctx context.Context, launch Launch, turns []Turn) (id string, err error)
}

// turns gathers a conversation. Neighbours from one side become one, as models expect.
type turns []Turn

func (t *turns) say(fromUser bool, text string) {
	switch last := len(*t) - 1; {
	case strings.TrimSpace(text) == "":
	case last >= 0 && (*t)[last].FromUser == fromUser:
		(*t)[last].Text += "\n\n" + text
	default:
		*t = append(*t, Turn{FromUser: fromUser, Text: text})
	}
}

// addedText matches what an agent puts in the user's name: context, hooks' output, and commands with their output.
// Agents wrap those in tags whose names have a dash or an underscore.
var addedText = pattern.Lazy(`^\s*(<[a-zA-Z]+[_-][\w-]*[\s>]|# AGENTS\.md)`)

// appendedText matches where such text begins after the user's own words. The last is how an earlier Muster carried a tool's.
var appendedText = pattern.Lazy(`(?m)<(system-reminder|hook_context)>|^\[earlier tool `)

// hear takes the user's own words from a text in the user's name.
func (t *turns) hear(text string) {
	if at := appendedText().FindStringIndex(text); at != nil {
		text = strings.TrimSpace(text[:at[0]])
	}
	if !addedText().MatchString(text) {
		t.say(true, text)
	}
}

// take adds the texts of one message.
func (t *turns) take(fromUser bool, texts []string) {
	for _, text := range texts {
		if fromUser {
			t.hear(text)
		} else {
			t.say(false, text)
		}
	}
}

// textsOf returns a content that is a string, or the plain texts of one that is a list of parts.
func textsOf(content json.RawMessage) (texts []string) {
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

// eachRecord reads a whole file of JSON lines, however long. Lines of another shape are passed over.
func eachRecord[T any](path string, take func(T)) error {
	return eachRecordWithin(path, math.MaxInt64, take)
}

// eachRecordWithin is eachRecord for a file's first bytes.
func eachRecordWithin[T any](path string, size int64, take func(T)) error {
	file, err := os.Open(path)
	if err != nil {
		return ErrNoConversation
	}
	defer file.Close()
	for lines := bufio.NewReader(io.LimitReader(file, size)); err == nil; {
		var line []byte
		var record T
		if line, err = lines.ReadBytes('\n'); json.Unmarshal(line, &record) == nil {
			take(record)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// object is a record in another program's format.
type object = map[string]any

func writeRecords(path string, records []object) error {
	var content bytes.Buffer
	for _, record := range records {
		if err := json.NewEncoder(&content).Encode(record); err != nil {
			return err
		}
	}
	return safefile.Ensure(path, content.Bytes())
}

func roleOf(turn Turn, other string) string {
	if turn.FromUser {
		return "user"
	}
	return other
}

func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
