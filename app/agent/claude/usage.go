package claude

import (
	"bytes"
	"encoding/json"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// Usage implements agent.Meter. Claude's transcript has neither the size of its context nor a cost.
func (c CLI) Usage(files *agent.Files, t agent.Transcript) builder.Usage {
	return agent.UsageOfLines(c, files, t, func(line []byte, tally *agent.Tally) {
		var row struct {
			Type        string
			IsSidechain bool
			Message     struct {
				ID    string
				Usage struct {
					Input   int64 `json:"input_tokens"`
					Written int64 `json:"cache_creation_input_tokens"`
					Read    int64 `json:"cache_read_input_tokens"`
					Output  int64 `json:"output_tokens"`
				}
			}
		}
		if bytes.Contains(line, []byte(`"usage"`)) && json.Unmarshal(line, &row) == nil && row.Type == "assistant" && !row.IsSidechain {
			used := row.Message.Usage
			context := used.Input + used.Written + used.Read
			tally.AddReply(row.Message.ID, context+used.Output, context)
		}
	})
}
