package pi

import (
	"bytes"
	"encoding/json"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// usage is what one request has used.
type usage struct {
	Input, Output, CacheRead, CacheWrite int64
	Cost                                 struct{ Total float64 }
}

func (u usage) sent() int64 { return u.Input + u.CacheRead + u.CacheWrite }

// Usage implements agent.Meter. pi names no size of its context.
func (c CLI) Usage(files *agent.Files, t agent.Transcript) builder.Usage {
	return agent.UsageOfLines(c, files, t, func(line []byte, tally *agent.Tally) {
		var record struct {
			ID      string
			Message struct{ Usage usage }
			// Usage is that of a request beside the conversation, as for a summary.
			Usage usage
		}
		if !bytes.Contains(line, []byte(`"usage"`)) || json.Unmarshal(line, &record) != nil {
			return
		}
		reply := record.Message.Usage
		tally.AddReply(record.ID, reply.sent()+reply.Output, reply.sent())
		tally.Tokens += record.Usage.sent() + record.Usage.Output
		tally.Cost += reply.Cost.Total + record.Usage.Cost.Total
	})
}
