package actions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/review/finish"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (a Actions) askCleanup(b builder.Builder) {
	run(a, "Looking at what "+b.ID+" holds", cleanup.Cleanup, cleanup.Request{Ref: b.Ref(), DryRun: true},
		func(plan source.Cleanup) {
			a.confirmCleanup(b.ID, plan, b.Status.Running() && !b.InUsersTerminal, func() {
				run(a, "Cleaning up "+b.ID, cleanup.Cleanup, cleanup.Request{Ref: b.Ref()}, a.cleaned)
			})
		})
}

func (a Actions) askCleanupLeftover(machine string, request cleanup.LeftoverRequest) {
	name := builder.OneLine(filepath.Base(request.Path))
	run(a, "Looking at what "+name+" holds", cleanup.CleanupLeftover.On(machine), cleanup.LeftoverRequest{
		Path:   request.Path,
		DryRun: true,
	}, func(plan source.Cleanup) {
		a.confirmCleanup(name, plan, false, func() { run(a, "Cleaning up "+name, cleanup.CleanupLeftover.On(machine), request, a.cleaned) })
	})
}

// confirmCleanup shows what will be salvaged.
func (a Actions) confirmCleanup(name string, plan source.Cleanup, stops bool, confirmed func()) {
	box := widgets.NewDialog(a, "Clean up "+name+"?", "Clean Up", confirmed)
	text := ""
	if stops {
		text = "Its agent will be stopped. "
	}
	switch {
	case len(plan.InUseBy) > 0:
		text = "Its folder is in use by " + builder.Shorten(strings.Join(plan.InUseBy, ", "), 200) + ". Leave the folder, and try again."
		box.Accept.Disable()
	case plan.TrashPath == "":
		text += "It is taken off the list. " + plan.Summary()
	default:
		text += fmt.Sprintf("Its worktree (%s) goes to the trash whole, with %s. Nothing is deleted.",
			builder.Size(plan.Holdings.Bytes), plan.Holdings.Summary())
	}
	content := []fyne.CanvasObject{box.Note(text)}
	if plan.Holdings != nil && !plan.Holdings.Empty() {
		pane := box.Pane(strings.Join(cleanup.Details(*plan.Holdings), "\n"), 12)
		content = append(content, pane)
	}
	box.Open(box.Accept, content...)
}

func (a Actions) cleaned(result source.Cleanup) {
	a.offerUndo("Cleaned up "+result.ID+". "+result.Summary(), result.Warnings, result)
}

// offerUndo tells of cleanups, with the way back.
func (a Actions) offerUndo(text string, warnings []string, results ...source.Cleanup) {
	notice := desk.Notice{Text: text}
	results = slices.DeleteFunc(results, func(result source.Cleanup) bool { return !result.Restorable })
	if len(results) > 0 {
		notice.Button = desk.Undo
		notice.Pressed = func() { a.restore(results) }
	}
	a.Bar.Say(desk.Warned(notice, warnings))
}

func (a Actions) restore(cleaned []source.Cleanup) {
	for _, one := range cleaned {
		run(a, "Restoring "+one.ID, cleanup.Restore, cleanup.RestoreRequest{Choice: cleanup.Choice{Ref: one.Ref}, Undo: true}, nil)
	}
}

// AskCleanupMerged offers to clean up the builders whose work has landed.
func (a Actions) AskCleanupMerged() {
	merged := finish.Merged(a.Snapshot)
	var names []string
	for _, b := range merged {
		names = append(names, b.Ref().Place()+" / "+b.ID+"  "+b.Title)
	}
	box := widgets.NewDialog(a, "Clean up "+builder.Count(len(merged), "merged builder")+"?", "Clean Up", func() {
		run(a, "Cleaning up", finish.CleanupMerged, finish.Batch{Builders: builder.Refs(merged)}, func(swept finish.Swept) {
			for _, result := range swept.Cleaned {
				swept.Kept = append(swept.Kept, result.Warnings...)
			}
			a.offerUndo("Cleaned up "+builder.Count(len(swept.Cleaned), "builder")+".", swept.Kept, swept.Cleaned...)
		})
	})
	pane := box.Pane(strings.Join(names, "\n"), 14)
	box.Open(box.Accept, box.Note("Their agents will be stopped, and their worktrees go to the trash. One with uncommitted work stays."),
		pane)
}
