package finish

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/git"
)

// Merged returns the builders of a detailed snapshot that can be cleaned up together.
func Merged(snapshot builder.Snapshot) (merged []builder.Builder) {
	for _, b := range snapshot.Builders {
		if b.Detail != nil && b.Detail.Standing != nil && b.Detail.Standing.Merged && !action.InTurn(b) && b.HandedOffTo == "" &&
			b.Status != builder.Unknown {
			merged = append(merged, b)
		}
	}
	return merged
}

// Batch names the builders that the user was shown as merged.
type Batch struct {
	Builders []builder.Ref `json:"builders"`
}

// Swept is what became of a batch.
type Swept struct {
	Cleaned []source.Cleanup `json:"cleaned"`
	// Kept says why each of the others stays.
	Kept []string `json:"kept"`
}

// CleanupMerged cleans up those of the builders named that are still merged and have nothing uncommitted.
var CleanupMerged = action.Action[Batch, Swept]{
	Name:        "cleanup-merged",
	Description: "Cleans up those of the builders named that are still merged and have nothing uncommitted.",
	Route:       routeCleanupMerged,
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, batch Batch) (Swept, error) {
		swept := Swept{Cleaned: []source.Cleanup{}, Kept: []string{}}
		for _, ref := range batch.Builders {
			err := host.WithBuilder(ctx, ref, func(b builder.Builder, from source.Source) error {
				if err := checkMerged(ctx, b); err != nil {
					return err
				}
				done, err := cleanup.CleanUp(ctx, host, action.Subject{Builder: b, Source: from, Snapshot: snapshot},
					cleanup.Request{Ref: ref})
				if err == nil {
					swept.Cleaned = append(swept.Cleaned, done)
				}
				return err
			})
			if err != nil {
				swept.Kept = append(swept.Kept, ref.ID+" stays: "+err.Error())
			}
		}
		return swept, nil
	},
}

func routeCleanupMerged(ctx context.Context, router action.Router[Batch, Swept], batch Batch) (Swept, error) {
	if router.Local(batch.Builders) {
		return router.Send(ctx, "", batch)
	}
	var mu sync.Mutex // guards all
	all := Swept{Cleaned: []source.Cleanup{}, Kept: []string{}}
	router.Spread(batch.Builders, func(machine string, refs []builder.Ref) {
		swept, err := router.Send(ctx, machine, Batch{Builders: refs})
		mu.Lock()
		defer mu.Unlock()
		all.Cleaned = append(all.Cleaned, swept.Cleaned...)
		all.Kept = append(all.Kept, swept.Kept...)
		if err != nil {
			all.Kept = append(all.Kept, err.Error())
		}
	})
	return all, nil
}

func checkMerged(ctx context.Context, b builder.Builder) error {
	if action.InTurn(b) {
		return errors.New("it is in the middle of a turn")
	}
	pair, err := git.PairOf(ctx, b)
	if err != nil {
		return err
	}
	if standing, err := pair.Standing(ctx); !standing.Merged && !b.Pull.Landed(pair.Tip) {
		return cmp.Or(err, errors.New("it is not merged"))
	}
	return checkCommitted(ctx, b)
}
