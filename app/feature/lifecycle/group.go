package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
)

// Group is the builders that were given one task.
type Group struct {
	Builders []builder.Builder `json:"builders"`
	Warnings []string          `json:"warnings,omitempty"`
}

// Agents returns those that a request names, with commas between them.
func (r SpawnRequest) Agents() []string {
	return strings.FieldsFunc(r.Agent, func(r rune) bool { return r == ',' || r == ' ' })
}

// SpawnGroup gives one task to several agents, each in a worktree of its own.
var SpawnGroup = action.Action[SpawnRequest, Group]{
	Name:        "spawn-group",
	Description: "Spawns a builder for each agent in `agent`, which has commas between them. They have one task and one `group`.",
	Check: func(snapshot builder.Snapshot, request SpawnRequest) error {
		agents := request.Agents()
		switch {
		case len(agents) < 2:
			return errors.New("name two agents or more, as in claude,codex")
		case request.NoWorktree || request.Branch != "":
			return errors.New("several agents need a new worktree each; leave out --no-worktree and --branch")
		case len(slices.Compact(agents)) > 1 && (request.Model != "" || len(request.Command) > 0):
			return errors.New("a model or flags are one agent's own; leave them out, or name the same agent each time")
		}
		return checkSpawn(snapshot, request)
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request SpawnRequest) (Group, error) {
		members, err := request.members(ctx, host, snapshot)
		if err != nil {
			return Group{}, err
		}
		var group Group
		name := store.NewKey()
		join := Like{Adjust: func(_ context.Context, plan *source.Spawn) error {
			plan.Record.Group = name
			return nil
		}}
		for _, member := range members {
			outcome, err := SpawnLike(ctx, host, snapshot, member, join)
			if err != nil && len(group.Builders) == 0 {
				return group, err
			}
			if err != nil {
				group.Warnings = append(group.Warnings, fmt.Sprintf("%s was not spawned: %v", member.ID, err))
				continue
			}
			group.Builders = append(group.Builders, outcome.Builder)
			group.Warnings = append(group.Warnings, outcome.Warnings...)
		}
		return group, nil
	},
}

// members returns a request for each agent. One that is wrong stops them all before any is spawned.
func (r SpawnRequest) members(ctx context.Context, host *action.Host, snapshot builder.Snapshot) (members []SpawnRequest, _ error) {
	for _, name := range r.Agents() {
		member := r
		member.Agent = name
		plan, err := PlanAgent(ctx, host, member, "")
		if err != nil {
			return nil, err
		}
		stem := cmp.Or(r.ID, builder.Slug(plan.Record.Title), builder.Slug("issue "+plan.Record.Issue))
		member.ID = builder.FreeName(stem+"-"+builder.Slug(plan.Agent.Name), func(id string) bool {
			return slices.ContainsFunc(members, func(other SpawnRequest) bool { return other.ID == id }) ||
				slices.ContainsFunc(snapshot.Builders, func(other builder.Builder) bool { return other.ID == id })
		})
		if err := builder.CheckID(member.ID); err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	return members, nil
}
