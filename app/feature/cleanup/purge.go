package cleanup

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
)

// PurgeRequest asks for an entry to be deleted for good.
type PurgeRequest struct {
	Choice
	// DryRun only says what the entry holds now.
	DryRun bool `json:"dryRun,omitempty"`
	// Confirmed agrees to the loss of what the entry holds. With the Digest of a dry run, it agrees only to what that named.
	Confirmed bool   `json:"confirmed,omitempty"`
	Digest    string `json:"digest,omitempty"`
}

// Purge is the only action that deletes work. Unless it is confirmed, it first
// proves that all of the entry exists elsewhere. The builder's branch stays.
var Purge = action.Action[PurgeRequest, Entry]{
	Name:        "purge",
	Description: "Deletes an entry of the trash for good. With the `digest` of a dry run, `confirmed` agrees only to what that named.",
	Lock:        action.LockTrash,
	Run: func(ctx context.Context, host *action.Host, _ builder.Snapshot, request PurgeRequest) (Entry, error) {
		state, err := host.Store.Read(ctx)
		if err != nil {
			return Entry{}, err
		}
		stored, err := request.find(state)
		if err != nil {
			return Entry{}, err
		}
		entry := inspected(ctx, stored)
		if ctx.Err() != nil || request.DryRun {
			return entry, ctx.Err()
		}
		if err := request.check(entry); err != nil {
			return entry, err
		}
		if entry.Path != "" {
			if err := keptOf(stored).Purge(); err != nil {
				return entry, err
			}
		}
		return entry, host.Store.Delete(context.WithoutCancel(ctx), stored)
	},
}

func (r PurgeRequest) check(entry Entry) error {
	switch {
	case entry.Holdings.Empty():
		return nil
	case !r.Confirmed:
		return fmt.Errorf("%s holds %s; purging it needs a confirmation", entry.ID, entry.Holdings.Summary())
	case r.Digest != "" && r.Digest != entry.Digest:
		return fmt.Errorf("%s has changed since you were asked, and now holds %s; purge it again", entry.ID, entry.Holdings.Summary())
	}
	return nil
}

// inspected returns an entry with what it holds at this moment.
func inspected(ctx context.Context, stored store.Entry) Entry {
	entry := entryOf(stored)
	if entry.Path == "" {
		return entry
	}
	entry.Holdings = keptOf(stored).Inspect(ctx)
	entry.Bytes = entry.Holdings.Bytes
	found, _ := json.Marshal(entry.Holdings)
	// What such a process writes next is in no proof.
	users, err := source.WorkingIn(ctx, entry.Path)
	if err != nil {
		users = []string{"a process that cannot be seen (" + err.Error() + ")"}
	}
	if len(users) > 0 {
		entry.Holdings.Other = append(entry.Holdings.Other, "whatever "+strings.Join(users, ", ")+" may yet write there")
	}
	entry.Digest = config.ShortHash(string(found))
	return entry
}

// Choice names this very entry.
func (e Entry) Choice() Choice { return Choice{Ref: e.Ref, Key: e.Key} }

// Agreed is the request to purge an entry whose dry run the user has seen.
func (e Entry) Agreed() PurgeRequest {
	return PurgeRequest{Choice: e.Choice(), Confirmed: !e.Holdings.Empty(), Digest: e.Digest}
}
