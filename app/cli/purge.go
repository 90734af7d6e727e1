package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
)

type purgeResult struct {
	Purged []cleanup.Entry `json:"purged"`
	Kept   []cleanup.Entry `json:"kept"`
}

func (inv *invocation) purge(ctx context.Context, seen view, names []string, yes, dryRun bool) error {
	listing, err := inv.trashed(ctx, seen)
	if err != nil {
		return err
	}
	entries := listing.Entries
	if len(names) > 0 {
		entries = nil
	}
	for _, name := range names {
		entry, err := seen.choose(listing.Entries, name)
		if err != nil {
			return err
		}
		entries = append(entries, entry)
	}
	result := purgeResult{Purged: []cleanup.Entry{}, Kept: []cleanup.Entry{}}
	var faults error
	for _, entry := range entries {
		if ctx.Err() != nil {
			return errors.Join(faults, ctx.Err())
		}
		switch now, purged, err := inv.purgeEntry(ctx, entry, yes, dryRun); {
		case err != nil:
			faults = errors.Join(faults, fmt.Errorf("%s was not purged: %w", entry.ID, err))
		case purged:
			result.Purged = append(result.Purged, now)
		default:
			result.Kept = append(result.Kept, now)
		}
	}
	err = answer(inv, result, func(out io.Writer) {
		for _, entry := range result.Purged {
			fmt.Fprintf(out, "Purged %s (%s).\n", entry.ID, builder.Size(entry.Bytes))
		}
		for _, entry := range result.Kept {
			if dryRun {
				fmt.Fprintln(out, describePurge(entry))
			}
		}
		if len(entries) == 0 {
			fmt.Fprintln(out, "The trash is empty.")
		}
	})
	if len(result.Kept) > 0 && !dryRun {
		err = fmt.Errorf("kept %s with work that would be lost; add --yes to purge all the same",
			builder.Count(len(result.Kept), "worktree"))
	}
	return errors.Join(faults, err)
}

// purgeEntry looks at what an entry holds now, and purges it if that is nothing or the user agrees.
func (inv *invocation) purgeEntry(ctx context.Context, entry cleanup.Entry, yes, dryRun bool) (now cleanup.Entry, purged bool, err error) {
	now, err = cleanup.Purge.Do(ctx, inv.target, cleanup.PurgeRequest{Choice: entry.Choice(), DryRun: true})
	if err != nil || dryRun {
		return now, false, err
	}
	if !now.Holdings.Empty() && !inv.confirmLoss(ctx, now, yes) {
		return now, false, nil
	}
	request := now.Agreed()
	if yes {
		request.Digest = "" // which agrees to whatever it holds
	}
	now, err = cleanup.Purge.Do(ctx, inv.target, request)
	return now, err == nil, err
}

func describePurge(entry cleanup.Entry) string {
	if entry.Holdings.Empty() {
		return "Purging " + entry.ID + " loses nothing."
	}
	return "Purging " + entry.ID + " loses:\n  " + strings.Join(entry.Losses(), "\n  ")
}

// confirmLoss names what purging an entry would lose, and asks if there is somebody to ask.
func (inv *invocation) confirmLoss(ctx context.Context, entry cleanup.Entry, yes bool) bool {
	out := inv.stderr
	if yes {
		out = inv.stdout
	}
	if !inv.json || !yes {
		fmt.Fprintln(out, describePurge(entry))
	}
	return yes || inv.confirm(ctx, "Purge "+entry.ID+"?")
}
