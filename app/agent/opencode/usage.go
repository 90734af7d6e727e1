package opencode

import (
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// Usage implements agent.Meter. opencode's database has a cost, and not the size of the context.
func (CLI) Usage(files *agent.Files, t agent.Transcript) (usage builder.Usage) {
	reading, err := openOpencode(files, t.Place, t.ID)
	if err != nil {
		return usage
	}
	// Where it cannot be read, nothing is shown.
	_ = reading.db.QueryRow(`WITH replies AS (
		SELECT time_created AS at, data ->> '$.cost' AS cost, (data ->> '$.tokens.output') + (data ->> '$.tokens.reasoning') AS output,
			(data ->> '$.tokens.input') + (data ->> '$.tokens.cache.read') + (data ->> '$.tokens.cache.write') AS context
		FROM message WHERE session_id = ?)
		SELECT coalesce(sum(context + output), 0), total(cost),
			coalesce((SELECT context FROM replies WHERE context > 0 ORDER BY at DESC LIMIT 1), 0) FROM replies`, t.ID).
		Scan(&usage.Tokens, &usage.Cost, &usage.Context)
	return usage
}
