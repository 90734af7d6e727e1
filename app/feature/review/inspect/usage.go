package inspect

import (
	"context"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/platform"
)

// Usage returns what a builder takes.
var Usage = action.Action[builder.Ref, builder.Usage]{
	Name:        "usage",
	Description: "Returns a builder's tokens, its share of the context and its cost, as far as its agent reports them, and its memory.",
	Alone:       true,
	Check:       func(snapshot builder.Snapshot, ref builder.Ref) error { return action.Require(snapshot, ref) },
	Run: action.OnBuilder(func(ctx context.Context, host *action.Host, s action.Subject, _ builder.Ref) (usage builder.Usage, _ error) {
		// One whose conversation is in doubt still has its memory.
		if conversation, err := s.Source.Conversation(ctx, s.Builder); err == nil {
			usage = keep.Keeper{Paths: host.Paths}.Usage(conversation)
		}
		if len(s.Builder.Processes) > 0 {
			table, _ := system.Processes(ctx)
			usage.Memory = platform.Memory(platform.Family(table, s.Builder.Processes...))
		}
		return usage, nil
	}),
}
