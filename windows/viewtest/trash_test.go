package viewtest

import (
	"errors"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/app/tool/git"
)

func trashed(id string) cleanup.Entry {
	return cleanup.Entry{Ref: builder.Ref{Workspace: "/shop", ID: id}, Key: "key-" + id, Path: "/trash/" + id}
}

func TestAnEntryAppearsInTheTrashAndIsRestoredUnderAnotherID(t *testing.T) {
	u := open(t, newMachine(shop()), role.TrashWindow)
	u.sees("It is empty.")
	answer(u.machine, cleanup.List, cleanup.Listing{Entries: []cleanup.Entry{trashed("fix")}})
	refuse(u.machine, cleanup.Restore, "the id is in use")
	u.show(builder.Snapshot{Trash: "changed"})
	u.click("Restore")
	u.asks("restore", `{"workspace":"/shop","id":"fix","key":"key-fix"}`)
	u.click("Edit")
	u.types("again")
	u.presses(fyne.KeyReturn)
	u.asks("restore", `{"workspace":"/shop","id":"fix","key":"key-fix","as":"again"}`)
}

func TestPurgeAllNamesWhatIsLostAndGoesOnPastAFailure(t *testing.T) {
	m := newMachine(shop())
	answer(m, cleanup.List, cleanup.Listing{Entries: []cleanup.Entry{trashed("stuck"), trashed("fix")}})
	answerWith(m, cleanup.Purge, func(request cleanup.PurgeRequest) (cleanup.Entry, error) {
		entry := trashed(request.ID)
		if request.ID == "fix" {
			entry.Holdings.Untracked = git.Paths{Count: 1, First: []string{"notes.txt"}}
			entry.Digest = "seen"
		} else if !request.DryRun {
			return entry, errors.New("it is read-only")
		}
		return entry, nil
	})
	u := open(t, m, role.TrashWindow)
	u.click("Purge All…")
	u.asks("purge", `{"workspace":"/shop","id":"stuck","key":"key-stuck","dryRun":true}`)
	u.asks("purge", `{"workspace":"/shop","id":"fix","key":"key-fix","dryRun":true}`)
	u.sees("Purge all 2 for good?", "untracked: notes.txt")
	u.click("Purge")
	u.asks("purge", `{"workspace":"/shop","id":"stuck","key":"key-stuck"}`)
	u.asks("purge", `{"workspace":"/shop","id":"fix","key":"key-fix","confirmed":true,"digest":"seen"}`)
	u.sees("stuck was not purged: it is read-only")
}
