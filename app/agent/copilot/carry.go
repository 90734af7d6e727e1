package copilot

import (
	"context"
	"math"
	"time"

	"github.com/google/uuid"

	"github.com/muster-app/muster/app/agent"
)

// Export implements agent.Carrier.
func (c CLI) Export(files *agent.Files, place agent.Place, id string) ([]agent.Turn, error) {
	return agent.ExportLines(c, files, place, id)
}

// ReadTurns implements agent.LineFormat. What was undone is no longer in the file.
func (CLI) ReadTurns(paths []string, whole bool) (said agent.Turns, err error) {
	err = agent.EachRecord(paths[len(paths)-1], math.MaxInt64, func(e event) {
		if !whole && e.Type == "session.compaction_complete" && e.Data.Success && e.AgentID == "" {
			said = nil
			said.Say(true, e.Timestamp, e.Data.SummaryContent)
		}
		e.addTo(&said)
	})
	return said, err
}

// Import implements agent.Carrier. Copilot makes the conversation's other files when it resumes it.
func (c CLI) Import(_ context.Context, launch agent.Launch, turns []agent.Turn) (string, error) {
	id := uuid.NewString()
	now := agent.Timestamp(time.Now())
	var records []agent.JSONObject
	var parent *string
	add := func(kind string, data agent.JSONObject) {
		own := uuid.NewString()
		records = append(records, agent.JSONObject{"type": kind, "data": data, "id": own, "parentId": parent, "timestamp": now})
		parent = &own
	}
	add("session.start", agent.JSONObject{
		"sessionId": id, "version": 1, "producer": "muster", "copilotVersion": c.Traits().Tested, "startTime": now,
		"context": agent.JSONObject{"cwd": launch.Dir},
	})
	for _, turn := range turns {
		add(agent.RoleOf(turn, "assistant")+".message", agent.JSONObject{"content": turn.Text, "messageId": uuid.NewString()})
	}
	return id, agent.WriteRecords(transcriptOf(launch.Place, id), records)
}
