package finish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/branch"
	"github.com/muster-app/muster/app/tool/git"
)

// Choices are what a user needs to know and to choose before a finish.
type Choices struct {
	builder.Ref
	// Branches have the builder's work. The one that it is on is first.
	Branches []string `json:"branches"`
	// Base is where the work lands. If it is empty, NoBase says why, and one of Targets must be chosen.
	Base    string   `json:"base,omitempty"`
	NoBase  string   `json:"noBase,omitempty"`
	Targets []string `json:"targets"`
	// Foreign counts the commits that would land on Base, though they are not the builder's.
	Foreign int `json:"foreign,omitempty"`
	// Uncommitted are the files that have to be committed first.
	Uncommitted []string `json:"uncommitted,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
}

// Plan says where a builder's work would land, and where else it could. It changes nothing.
var Plan = action.Action[builder.Ref, Choices]{
	Name:        "plan-finish",
	Description: "Changes nothing. It returns the `base` or the reason `noBase`, the `targets` for `into` and the `branches` for `branch`.",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Trusted, action.OwnWorktree)
	},
	Run: func(ctx context.Context, _ *action.Host, snapshot builder.Snapshot, ref builder.Ref) (Choices, error) {
		b, _ := snapshot.Find(ref)
		pair, err := git.PairOf(ctx, b)
		choices := Choices{Ref: ref, Base: pair.Base}
		if noBase, unknown := errors.AsType[*git.NoBaseError](err); unknown {
			choices.NoBase = noBase.Why
		} else if err != nil {
			return choices, fmt.Errorf("%s cannot be finished: %w", b.ID, err)
		}
		branches, err := git.ListBranches(ctx, pair.Repository)
		if err != nil {
			return choices, err
		}
		standing, _ := pair.Standing(ctx) // the finish itself says what is wrong
		choices.Branches = append([]string{pair.Branch}, standing.Left...)
		work, _, _ := branch.Uncommitted(ctx, b) // likewise
		choices.Uncommitted = work.Files()
		choices.Foreign = standing.Foreign
		choices.Targets = slices.DeleteFunc(branches.Names(), func(name string) bool { return name == pair.Branch })
		if behind := pair.BehindWarning(ctx); behind != "" {
			choices.Warnings = []string{behind}
		}
		return choices, nil
	},
}
