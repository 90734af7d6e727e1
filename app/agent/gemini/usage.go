package gemini

import (
	"bytes"
	"encoding/json"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// Usage implements agent.Meter. Gemini's chat has neither the size of its context nor a cost.
func (c CLI) Usage(files *agent.Files, t agent.Transcript) builder.Usage {
	return agent.UsageOfLines(c, files, t, func(line []byte, tally *agent.Tally) {
		var entry struct {
			ID     string
			Tokens struct{ Input, Total int64 }
		}
		if bytes.Contains(line, []byte(`"tokens"`)) && json.Unmarshal(line, &entry) == nil {
			tally.AddReply(entry.ID, entry.Tokens.Total, entry.Tokens.Input)
		}
	})
}
