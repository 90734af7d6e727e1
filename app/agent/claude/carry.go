package claude

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/muster-app/muster/app/agent"
)

// claudeRow is a line of a transcript. The rows form a tree, in which a rewind begins a new branch.
type claudeRow struct {
	UUID, ParentUUID, Type                 string
	IsSidechain, IsMeta, IsAPIErrorMessage bool
	IsCompactSummary                       bool
	// LogicalParentUUID leads from a compaction to what it replaces.
	LogicalParentUUID string
	Timestamp         time.Time
	// Origin and RowSource say who wrote a row in the user's name, where Claude is new enough.
	Origin        struct{ Kind string }
	RowSource     string
	ToolUseResult json.RawMessage
	Message       struct {
		Content    json.RawMessage
		Model      string
		StopReason string `json:"stop_reason"`
	}
	// CompactMetadata names the rows from before a compaction that follow its summary.
	CompactMetadata struct {
		PreservedMessages struct {
			AnchorUUID string
			UUIDs      []string
		}
	}
}

// claudeInterruption begins what Claude says in the user's name when they press Esc.
const claudeInterruption = "[Request interrupted by user"

// isFiller reports whether Claude made an answer up by itself, as it does to close a cut turn at a resume.
func (r claudeRow) isFiller() bool { return r.Message.Model == "<synthetic>" && !r.IsAPIErrorMessage }

func (r claudeRow) isSpoken() bool {
	switch {
	case r.IsMeta, r.IsAPIErrorMessage, r.isFiller():
		return false
	case r.Type == "user":
		return r.IsCompactSummary || r.RowSource == "" && r.ToolUseResult == nil && (r.Origin.Kind == "" || r.Origin.Kind == "human")
	}
	return r.Type == "assistant"
}

// Export implements agent.Carrier.
func (c CLI) Export(files *agent.Files, place agent.Place, id string) ([]agent.Turn, error) {
	return agent.ExportLines(c, files, place, id)
}

// TranscriptFiles implements agent.LineFormat.
func (c CLI) TranscriptFiles(files *agent.Files, place agent.Place, id string) []string {
	if path, _, err := c.find(files, place, id); err == nil {
		return []string{path}
	}
	return nil
}

// ReadTurns implements agent.LineFormat.
func (CLI) ReadTurns(paths []string, whole bool) (all agent.Turns, err error) {
	rows := map[string]claudeRow{}
	leaf := ""
	err = agent.EachRecord(paths[len(paths)-1], math.MaxInt64, func(row claudeRow) {
		if row.UUID == "" || row.IsSidechain {
			return
		}
		if !row.isSpoken() || whole && row.IsCompactSummary {
			row.Message.Content = nil
			row.ToolUseResult = nil
		}
		if whole && row.ParentUUID == "" {
			row.ParentUUID = row.LogicalParentUUID
		}
		rows[row.UUID] = row
		if row.Type == "user" || row.Type == "assistant" {
			leaf = row.UUID
		}
	})
	for _, row := range claudeChain(rows, leaf) {
		all.Take(row.Type == "user", row.Timestamp, agent.TextsOf(row.Message.Content))
	}
	return all, err
}

// claudeChain returns the rows that lead to a leaf, from the beginning or from the latest compaction.
func claudeChain(rows map[string]claudeRow, leaf string) (chain []claudeRow) {
	for row, found := rows[leaf]; found; row, found = rows[row.ParentUUID] {
		delete(rows, row.UUID) // so that a damaged file cannot lead in a circle
		chain = append(chain, row)
	}
	if len(chain) == 0 {
		return nil
	}
	slices.Reverse(chain)
	preserved := chain[0].CompactMetadata.PreservedMessages
	var kept []claudeRow
	for _, id := range preserved.UUIDs {
		kept = append(kept, rows[id])
	}
	anchor := slices.IndexFunc(chain, func(row claudeRow) bool { return row.UUID == preserved.AnchorUUID })
	return slices.Insert(chain, anchor+1, kept...)
}

// Import implements agent.Carrier.
func (CLI) Import(_ context.Context, launch agent.Launch, turns []agent.Turn) (string, error) {
	id := uuid.NewString()
	var records []agent.JSONObject
	var parent *string
	for _, turn := range turns {
		own := uuid.NewString()
		role := agent.RoleOf(turn, "assistant")
		message := agent.JSONObject{"role": role, "content": []agent.JSONObject{{"type": "text", "text": turn.Text}}}
		if !turn.FromUser {
			maps.Copy(message, agent.JSONObject{
				"id":          "msg_" + rand.Text(),
				"type":        "message",
				"stop_reason": "end_turn",
				"usage":       agent.JSONObject{"input_tokens": 0, "output_tokens": 0},
			})
		}
		records = append(records, agent.JSONObject{
			"type": role, "uuid": own, "parentUuid": parent, "isSidechain": false, "sessionId": id, "cwd": launch.Dir,
			"timestamp": agent.Timestamp(time.Now()), "message": message,
		})
		parent = &own
	}
	return id, agent.WriteRecords(filepath.Join(claudeHome(launch.Place), "projects", claudeSlug(launch.Dir), id+".jsonl"), records)
}
