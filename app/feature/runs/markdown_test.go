package runs

import (
	"testing"

	"github.com/muster-app/muster/app/agent/headless"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/builder"
)

func TestOnlyARunsSummaryIsMarkdown(t *testing.T) {
	var whole Whole
	whole.Status = builder.RunFailed
	whole.Workspace = "/shop/`odd`"
	whole.Goal = "# no heading\n```\nnor an end"
	whole.Errors = []string{"**no bold**"}
	whole.Summary = "It *works*:\n```go\nleft open"
	whole.NoPatch = "it is\ntoo long"
	whole.Kept = "/kept"
	whole.Usage = headless.Usage{InputTokens: 12000, OutputTokens: 5, CostUSD: 0.25}
	whole.Log = []headless.Step{{}, {}, {}}
	whole.Steps = 5
	expect.Contains(t, whole.Markdown(2),
		"`` /shop/`odd` ``",
		"Its patch is not stored: it is too long.",
		"`/kept`",
		"## Goal\n\n``````\n# no heading\n```\nnor an end\n``````",
		"## Errors\n\n```\n**no bold**\n```",
		"12,000 tokens in, 5 out, $0.2500",
		"## Summary\n\nIt *works*:\n```go\nleft open\n```\n\n## Steps",
		"(3 earlier steps)",
	)
}
