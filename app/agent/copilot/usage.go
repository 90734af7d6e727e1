package copilot

import (
	"bytes"
	"encoding/json"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// Usage implements agent.Meter. Copilot counts its cost in requests and credits, which have no fixed price.
func (c CLI) Usage(files *agent.Files, t agent.Transcript) builder.Usage {
	return agent.UsageOfLines(c, files, t, func(line []byte, tally *agent.Tally) {
		var record struct {
			ID, Type, AgentID string
			// Its InputTokens take in the cached ones.
			Data struct {
				Usage struct{ InputTokens, OutputTokens, MaxPromptTokens int64 }
			}
		}
		const kind = "session.usage_record"
		if !bytes.Contains(line, []byte(kind)) || json.Unmarshal(line, &record) != nil || record.Type != kind || record.AgentID != "" {
			return
		}
		used := record.Data.Usage
		tally.AddReply(record.ID, used.InputTokens+used.OutputTokens, used.InputTokens)
		tally.Window = used.MaxPromptTokens
	})
}
