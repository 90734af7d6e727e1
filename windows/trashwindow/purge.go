package trashwindow

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func nameOf(entries []cleanup.Entry) string {
	if len(entries) == 1 {
		return entries[0].ID
	}
	return builder.Count(len(entries), "worktree")
}

// askPurge looks at what the entries hold now, and then asks.
func (v *View) askPurge(entries ...cleanup.Entry) {
	desk.RunAll(v.window.Bar, "Checking "+nameOf(entries), func(ctx context.Context) error {
		var checked []cleanup.Entry
		var fault error
		for _, entry := range entries {
			now, err := cleanup.Purge.Do(ctx, v.window.Machine, cleanup.PurgeRequest{Choice: entry.Choice(), DryRun: true})
			if err != nil {
				fault = fmt.Errorf("%s could not be checked: %w", entry.ID, err)
				continue
			}
			checked = append(checked, now)
		}
		if len(checked) > 0 && ctx.Err() == nil {
			v.window.ToUI(func() { v.confirmPurge(checked) })
		}
		return fault
	})
}

// confirmPurge names what would be lost. The focus is on Cancel.
func (v *View) confirmPurge(entries []cleanup.Entry) {
	var losses []string
	for _, entry := range entries {
		if lines := entry.Losses(); len(lines) > 0 {
			losses = append(losses, entry.ID+entry.On()+"\n  "+strings.Join(lines, "\n  "))
		}
	}
	name := entries[0].ID
	if len(entries) > 1 {
		name = "all " + strconv.Itoa(len(entries))
	}
	box := widgets.NewDialog(v.window, "Purge "+name+" for good?", "Purge", func() { v.purge(entries) })
	box.Accept.Importance = widget.DangerImportance
	if len(losses) == 0 {
		box.Open(nil, box.Note("Every file and commit exists elsewhere too, so no work would be lost. Branches are kept."))
		return
	}
	pane := box.Pane(strings.Join(losses, "\n"), 14)
	box.Open(nil, box.Note("This cannot be undone. Branches are kept, but all this may exist nowhere else:"), pane)
}

// purge goes on past an entry that fails, and Cancel keeps the rest.
func (v *View) purge(entries []cleanup.Entry) {
	desk.RunAll(v.window.Bar, "Purging "+nameOf(entries), func(ctx context.Context) (faults error) {
		for _, entry := range entries {
			_, err := cleanup.Purge.Do(ctx, v.window.Machine, entry.Agreed())
			if err != nil && faults == nil {
				faults = fmt.Errorf("%s was not purged: %w", entry.ID, err)
			}
		}
		return faults
	})
}
