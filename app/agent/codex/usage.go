package codex

import (
	"bytes"
	"encoding/json"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// Usage implements agent.Meter. Codex keeps the sums itself, and names no cost.
func (c CLI) Usage(files *agent.Files, t agent.Transcript) builder.Usage {
	return agent.UsageOfLines(c, files, t, func(line []byte, tally *agent.Tally) {
		type tokens struct {
			Count int64 `json:"total_tokens"`
		}
		var record struct {
			Payload struct {
				Info struct {
					Total  tokens `json:"total_token_usage"`
					Last   tokens `json:"last_token_usage"`
					Window int64  `json:"model_context_window"`
				}
			}
		}
		if bytes.Contains(line, []byte(`"token_count"`)) && json.Unmarshal(line, &record) == nil && record.Payload.Info.Total.Count > 0 {
			info := record.Payload.Info
			tally.Usage = builder.Usage{Tokens: info.Total.Count, Context: info.Last.Count, Window: info.Window}
		}
	})
}
