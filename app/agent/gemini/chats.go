package gemini

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
)

// geminiLag is the longest that a typed line is taken to need to reach a chat file.
const geminiLag = time.Minute

type geminiChat struct {
	ID      string    `json:"sessionId"`
	Started time.Time `json:"startTime"`
	Kind    string    `json:"kind"`

	// found is the first of the sought messages, if the chat has one.
	found *geminiMessage
}

type geminiMessage struct {
	Type    string          `json:"type"`
	Time    time.Time       `json:"timestamp"`
	Content json.RawMessage `json:"content"`
}

func (m geminiMessage) text() string { return agent.TextOf(m.Content) }

func anyMessage(m geminiMessage) bool {
	return m.Type == "gemini" || m.Type == "user" && !strings.HasPrefix(m.text(), "<session_context>")
}

// readGeminiChat reads a chat's header, then on to the first sought message.
func readGeminiChat(path string, sought func(geminiMessage) bool) geminiChat {
	chat := geminiChat{}
	file, err := os.Open(path)
	if err != nil {
		return chat
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	if decoder.Decode(&chat) != nil {
		return chat
	}
	for sought != nil {
		var message geminiMessage
		if decoder.Decode(&message) != nil {
			break
		}
		if sought(message) {
			chat.found = &message
			break
		}
	}
	return chat
}

// typedLine is an entry of Gemini's logs.json.
type typedLine struct {
	Session string    `json:"sessionId"`
	Text    string    `json:"message"`
	Time    time.Time `json:"timestamp"`
}

func (l typedLine) isCommand(commands ...string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(l.Text), " ")
	return slices.Contains(commands, word)
}

func (l typedLine) clears() bool { return l.isCommand("/clear", "/new") }

func typedLines(project string) []typedLine {
	log, _ := safefile.ReadJSON[[]typedLine](filepath.Join(project, "logs.json")) // an interactive Gemini makes it as it starts
	return log
}

// wasTypedIn tells an interactive chat from a headless one, which leaves nothing in the log of typed lines.
func wasTypedIn(log []typedLine, chat geminiChat, path string) bool {
	if log == nil {
		return true
	}
	typed := map[string]bool{}
	for _, line := range log {
		if line.Session == chat.ID {
			return true
		}
		// After /clear or /resume, the log goes on naming the conversation from before.
		if !line.Time.Before(chat.Started.Add(-time.Second)) {
			typed[strings.TrimSpace(line.Text)] = true
		}
	}
	isTyped := func(m geminiMessage) bool { return m.Type == "user" && typed[strings.TrimSpace(m.text())] }
	return len(typed) > 0 && readGeminiChat(path, isTyped).found != nil
}

// lastTypedAfterSwitch reports whether a run changed its conversation, and if
// so returns the last line typed that shows where to: a message or a /clear.
func lastTypedAfterSwitch(project string, run agent.Run) (last typedLine, switched bool) {
	for _, line := range typedLines(project) {
		if line.Session != run.Conversation || line.Time.Before(run.Started) {
			continue
		}
		switched = switched || line.clears() || line.isCommand("/resume", "/chat")
		if line.clears() || !strings.HasPrefix(line.Text, "/") {
			last = line
		}
	}
	return last, switched && !last.Time.IsZero()
}

// chatThatFollows returns the id of the chat that a typed line began or went into.
func chatThatFollows(files *agent.Files, project string, line typedLine) string {
	var sought func(geminiMessage) bool
	if !line.clears() {
		sought = func(m geminiMessage) bool {
			return m.Type == "user" && !m.Time.Before(line.Time) && strings.TrimSpace(m.text()) == strings.TrimSpace(line.Text)
		}
	}
	id, shortest := "", geminiLag
	for _, name := range files.List(filepath.Join(project, "chats")) {
		path := filepath.Join(project, "chats", name)
		if at, err := agent.WrittenAt(path); err != nil || at.Before(line.Time.Add(-time.Second)) || !agent.IsTranscript(path) {
			continue
		}
		chat := readGeminiChat(path, sought)
		lag := geminiLag
		if line.clears() {
			lag = chat.Started.Sub(line.Time)
		} else if chat.found != nil {
			lag = chat.found.Time.Sub(line.Time)
		}
		if chat.Kind != "subagent" && lag >= 0 && lag < shortest && agent.ValidID(chat.ID) {
			id, shortest = chat.ID, lag
		}
	}
	return id
}
