package pi

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/muster-app/muster/app/agent"
)

// Export implements agent.Carrier.
func (c CLI) Export(files *agent.Files, place agent.Place, id string) ([]agent.Turn, error) {
	return agent.ExportLines(c, files, place, id)
}

// ReadTurns implements agent.LineFormat.
func (CLI) ReadTurns(paths []string, whole bool) (said agent.Turns, err error) {
	var all []entry
	err = agent.EachRecord(paths[len(paths)-1], math.MaxInt64, func(e entry) {
		if e.Message.Role != "user" && e.Message.Role != "assistant" {
			e.Message = message{}
		}
		// Like pi, this takes any other line for an entry, so a stray one at the end leads to no conversation.
		if e.Type != "session" {
			all = append(all, e)
		}
	})
	var live []entry
	for _, e := range slices.Backward(all) {
		if len(live) == 0 || e.ID == live[len(live)-1].ParentID {
			live = append(live, e)
		}
	}
	slices.Reverse(live)
	if !whole {
		live = asSent(live)
	}
	for _, e := range live {
		e.addTo(&said)
	}
	return said, err
}

// asSent returns a branch as the model gets it: edited, and with the latest compaction's summary for what that has dropped.
func asSent(live []entry) []entry {
	at := map[string]int{}
	var compaction entry
	for i, e := range live {
		at[e.ID] = i
		if target, known := at[e.TargetID]; known && e.Type == "context_edit" {
			live[target].Message.Content = e.Replacement.Content
		}
		if e.Type == "compaction" {
			compaction = e
		}
	}
	if compaction.ID == "" {
		return live
	}
	kept, known := at[compaction.FirstKeptEntryID]
	if !known {
		kept = at[compaction.ID]
	}
	compaction.Message.Role = "user"
	compaction.Message.Content, _ = json.Marshal(compaction.Summary)
	return append([]entry{compaction}, live[kept:]...)
}

// Import implements agent.Carrier. The answers name no model, so that pi takes the user's own.
func (CLI) Import(_ context.Context, launch agent.Launch, turns []agent.Turn) (string, error) {
	id := uuid.NewString()
	now := time.Now()
	records := []agent.JSONObject{{"type": "session", "version": 3, "id": id, "timestamp": agent.Timestamp(now), "cwd": launch.Dir}}
	nothing := agent.JSONObject{"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0, "total": 0}
	usage := agent.JSONObject{"totalTokens": 0, "cost": nothing}
	maps.Copy(usage, nothing)
	var parent *string
	for i, turn := range turns {
		own := fmt.Sprintf("%08x", i+1)
		said := agent.JSONObject{
			"role": agent.RoleOf(turn, "assistant"), "content": []agent.JSONObject{{"type": "text", "text": turn.Text}},
			"timestamp": now.UnixMilli(),
		}
		if !turn.FromUser {
			said["stopReason"] = "stop"
			said["usage"] = usage
		}
		records = append(records,
			agent.JSONObject{"type": "message", "id": own, "parentId": parent, "timestamp": agent.Timestamp(now), "message": said})
		parent = &own
	}
	name := strings.NewReplacer(":", "-", ".", "-").Replace(agent.Timestamp(now)) + "_" + id + ".jsonl"
	return id, agent.WriteRecords(filepath.Join(sessionFolder(launch.Place), name), records)
}
