// Package inspect declares the ways of looking at a builder: its screen, its diff and its files.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/worktree"
)

// Screen is what a builder's terminal shows.
type Screen struct {
	builder.Ref
	Text string `json:"text"`
}

// Peek returns a builder's last screen. It types nothing and resizes nothing.
var Peek = action.Action[builder.Ref, Screen]{
	Name: "peek",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.Owned, action.Readable, action.Hosted)
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (Screen, error) {
		b, from, err := host.Look(ctx, snapshot, ref)
		if err != nil {
			return Screen{}, err
		}
		text, err := from.Peek(ctx, b)
		if err != nil {
			return Screen{}, fmt.Errorf("%s cannot be shown: %w", b.ID, err)
		}
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = strings.TrimRight(line, " ")
		}
		return Screen{Ref: ref, Text: strings.Trim(strings.Join(lines, "\n"), "\n")}, nil
	},
}

// MarkRead clears a builder's unread mark. So does looking at it, or writing to it.
var MarkRead = action.Action[builder.Ref, action.None]{
	Name:  "mark-read",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error { return action.Require(snapshot, ref) },
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (action.None, error) {
		b, _ := snapshot.Find(ref)
		return action.None{}, host.MarkRead(ctx, b)
	},
}

// Changes are a builder's work, as a patch.
type Changes struct {
	builder.Ref
	// Base is the branch that the patch is against. With no base it is the commit that the builder began at,
	// or HEAD where only uncommitted work is shown.
	Base  string `json:"base"`
	Patch string `json:"patch"`
	// Cut is true where the patch was longer than worktree.MaxDiff.
	Cut bool `json:"cut,omitempty"`
}

// Diff returns a builder's branch against its base, with its uncommitted work.
var Diff = action.Action[builder.Ref, Changes]{
	Name: "diff",
	Check: func(snapshot builder.Snapshot, ref builder.Ref) error {
		return action.Require(snapshot, ref, action.HasFolder)
	},
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (Changes, error) {
		b, _, err := host.Look(ctx, snapshot, ref)
		if err != nil {
			return Changes{}, err
		}
		// With no base or no branch, the pair still has what is known.
		pair, err := worktree.PairOf(ctx, b)
		if pair.Top == "" {
			return Changes{}, fmt.Errorf("%s has no diff: %w", b.ID, err)
		}
		changes := Changes{Ref: ref, Base: cmp.Or(pair.Base, fmt.Sprintf("%.12s", pair.Origin.Commit), "HEAD")}
		changes.Patch, changes.Cut, err = pair.Diff(ctx)
		return changes, err
	},
}
