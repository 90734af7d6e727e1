package finish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// landed is the latest merge or squash under one builder's name.
type landed struct {
	// Handle tells the builder from a later one with its id.
	Handle string `json:"handle"`
	git.Landing
}

func landings(host *action.Host) store.Notes[landed] {
	return store.NotesOf[landed](host.Store, "finished")
}

func landingKey(ref builder.Ref) string { return config.ShortHash(ref.Workspace + "\x00" + ref.ID) }

// Undone is a finish that has been taken back.
type Undone struct {
	builder.Ref
	Base string `json:"base"`
	// Commit is where the base is again.
	Commit string `json:"commit"`
	// Restored is true where the builder has come back from the trash.
	Restored bool     `json:"restored"`
	Warnings []string `json:"warnings,omitempty"`
}

// Summary words the result in one sentence.
func (u Undone) Summary() string {
	text := fmt.Sprintf("Moved %s back to %.12s", u.Base, u.Commit)
	if u.Restored {
		text += ", and restored " + u.ID
	}
	return text + "."
}

// Undo takes a merge or a squash back, and restores its builder. It refuses once the base has moved on or has been pushed.
var Undo = action.Action[builder.Ref, Undone]{
	Name:        "undo-finish",
	Description: "Undoes a builder's merge or squash, and brings the builder back.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref) (Undone, error) {
		note, err := landings(host).Get(landingKey(ref))
		if errors.Is(err, fs.ErrNotExist) {
			return Undone{}, fmt.Errorf("%s has no merge or squash to undo; `muster restore %[1]s` brings a builder back from the trash",
				ref.ID)
		}
		if err != nil {
			return Undone{}, err
		}
		b, absent := snapshot.Find(ref)
		if absent == nil && b.Handle != note.Handle && b.Branch != note.Branch {
			return Undone{}, fmt.Errorf(
				"%s has not been finished, but an earlier builder of that id was; to undo that, clean this one up first", ref.ID,
			)
		}
		if err := moveBack(ctx, host, note.Landing); err != nil {
			return Undone{}, fmt.Errorf("the finish of %s was not undone: %w", ref.ID, err)
		}
		undone := Undone{Ref: ref, Base: note.Base, Commit: note.Before}
		if absent != nil {
			err := restore(context.WithoutCancel(ctx), host, snapshot, ref, note.Handle)
			undone.Restored = err == nil
			if err != nil {
				undone.Warnings = []string{fmt.Sprintf("it was not restored: %v. Its work is on the branch %s", err, note.Branch)}
			}
		}
		return undone, landings(host).Delete(landingKey(ref))
	},
}

func moveBack(ctx context.Context, host *action.Host, landing git.Landing) error {
	unlock, err := safefile.Lock(ctx, source.RepositoryLock(host.Paths, landing.Repository))
	if err != nil {
		return err
	}
	defer unlock()
	if landing.Undone(ctx) {
		return nil
	}
	return landing.Undo(ctx)
}

func restore(ctx context.Context, host *action.Host, snapshot builder.Snapshot, ref builder.Ref, handle string) error {
	choice := cleanup.Choice{Ref: ref}
	// One of Codev's has no key until its cleanup, and is the newest of its name.
	if _, err := host.Store.Get(ctx, handle); err == nil {
		choice.Key = handle
	}
	_, err := cleanup.Restore.Run(ctx, host, snapshot, cleanup.RestoreRequest{Choice: choice, Undo: true})
	return err
}
