package agent

import (
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// openingReach is how far into a transcript its first message is sought.
const openingReach = 1 << 20

// Recent returns a folder's conversations since a time, newest first, each with an opening fit to show.
func Recent(agent Agent, files *Files, place Place, since time.Time) []builder.Conversation {
	recent := slices.DeleteFunc(agent.Recent(files, place, since), func(c builder.Conversation) bool { return !ValidID(c.ID) })
	slices.SortFunc(recent, func(a, b builder.Conversation) int { return b.Updated.Compare(a.Updated) })
	for i := range recent {
		recent[i].Opening = builder.Shorten(builder.OneLine(SecretsOf(place.Env).Redact(recent[i].Opening)), 72)
	}
	return recent
}

// EachLine decodes the start of a file of JSON lines, while visit returns true.
func EachLine[Line any](path string, visit func(Line) bool) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	for decoder := json.NewDecoder(io.LimitReader(file, openingReach)); ; {
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			return
		}
		var line Line
		if json.Unmarshal(raw, &line) == nil && !visit(line) {
			return
		}
	}
}

// FirstWords returns the first thing that the user said. Agents add context of their own in the user's name, in tags.
func FirstWords[Line any](path string, said func(Line) string) (words string) {
	EachLine(path, func(line Line) bool {
		if text := said(line); !strings.HasPrefix(text, "<") && !strings.HasPrefix(text, "# AGENTS.md") {
			words = text
		}
		return words == ""
	})
	return words
}

// TextOf returns a message's text, or that of its first part.
func TextOf(content json.RawMessage) string {
	var parts []struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(content, &parts) == nil && len(parts) > 0 {
		return parts[0].Text
	}
	var plain string
	_ = json.Unmarshal(content, &plain)
	return plain
}
