package agent

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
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
	Export(files *Files, place Place, id string) ([]Turn, error)
	// Import adds a new conversation for a launch to resume, and returns its id. It changes none that is there.
	Import(ctx context.Context, launch Launch, turns []Turn) (id string, err error)
}

// maxToolText is how much of one tool's input or output is carried.
const maxToolText = 20_000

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

// tool notes a tool's call or result. It goes on the user's side, or the model would learn to write calls as text.
func (t *turns) tool(what string, content json.RawMessage) {
	text := wholeText(content)
	if text == "" {
		text = string(content)
	}
	t.say(true, "[earlier tool "+what+"]\n"+builder.Shorten(text, maxToolText))
}

// wholeText returns a content that is a string, or the texts of one that is a list of parts.
func wholeText(content json.RawMessage) string {
	var text string
	var parts []struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(content, &text) != nil && json.Unmarshal(content, &parts) == nil {
		for _, part := range parts {
			text += part.Text + "\n"
		}
	}
	return strings.TrimSuffix(text, "\n")
}

// eachRecord reads a whole file of JSON lines, however long. Lines of another shape are passed over.
func eachRecord[T any](path string, take func(T)) error {
	file, err := os.Open(path)
	if err != nil {
		return ErrNoConversation
	}
	defer file.Close()
	for lines := bufio.NewReader(file); err == nil; {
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
