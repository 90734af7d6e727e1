package actions

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Offered returns the builders that are offered for recovery, and not yet on their way.
func (a Actions) Offered() []builder.Ref {
	offered := recovery.Refs(recovery.Plan(a.Snapshot, time.Now(), recovery.Policy{}).Recoverable)
	return slices.DeleteFunc(offered, func(ref builder.Ref) bool { return a.Snapshot.ReviveOf(ref).State.Pending() })
}

// Recover brings builders back, and says how that went.
func (a Actions) Recover(refs ...builder.Ref) {
	// A row that the user can see and press is not too old.
	request := recovery.Request{Builders: refs, Policy: recovery.Policy{IncludeStale: true}}
	run(a, "Recovering "+builder.Count(len(refs), "builder"), recovery.Recover, request, func(results recovery.Results) {
		failures := results.Faults()
		if len(failures) == 0 {
			a.Bar.Tell("Recovered "+builder.Count(len(refs)-len(results.Failures()), "builder")+".", results.Warnings()...)
			return
		}
		a.Bar.Say(desk.Notice{
			Text:   fmt.Sprintf("%s did not come back. %s: %s", builder.Count(len(failures), "builder"), failures[0].ID, failures[0].Error),
			Failed: true, Button: "View", Pressed: func() { a.Go(role.RecoverWindow) },
		})
	})
}

func (a Actions) discardHeld(ref builder.Ref) {
	run(a, "Discarding", lifecycle.DiscardHeld, ref, func(discarded lifecycle.Discarded) {
		a.Bar.Say(desk.Notice{Text: "Discarded " + builder.Count(len(discarded.Messages),
			"message") + ".", Button: "Copy", Pressed: func() {
			fyne.CurrentApp().Clipboard().SetContent(strings.Join(discarded.Messages, "\n\n"))
		}})
	})
}

func (a Actions) askRename(b builder.Builder) {
	var submit func()
	box := widgets.NewDialog(a, "Rename "+b.ID, "Rename", func() { submit() })
	title := box.Field("What it works on", 1)
	id := box.Field(b.ID, 1)
	title.SetText(b.Title)
	id.SetText(b.ID)
	submit = func() {
		request := lifecycle.RenameRequest{Ref: b.Ref(), NewID: strings.TrimSpace(id.Text), Title: title.Text}
		desk.Run(a.Bar, desk.Task[lifecycle.RenameRequest, builder.Builder]{
			Doing: "Renaming " + b.ID, Action: lifecycle.Rename, Request: request, Edit: box.Reopen,
			Done: func(renamed builder.Builder) {
				if renamed.ID != b.ID {
					a.SetDraft(ReplyDraft(renamed.Ref()), a.Draft(ReplyDraft(b.Ref())))
					a.SetDraft(ReplyDraft(b.Ref()), "")
					a.Go(role.Showing(renamed.Ref()))
				}
			},
		})
	}
	box.Open(title, widgets.Form(widgets.FormRow{Label: "Title", Input: title}, widgets.FormRow{Label: "Id", Input: id}),
		box.Note("Its branch and its folder keep their names."))
}

// ReplyDraft names what the user has typed to a builder and not sent.
func ReplyDraft(ref builder.Ref) string { return DraftOf("reply", ref) }

// DraftOf names a text of some kind that the user has typed about a builder.
func DraftOf(kind string, ref builder.Ref) string {
	return strings.Join([]string{kind, ref.Machine, ref.Workspace, ref.ID}, "\n")
}

func (a Actions) moveEntry(b builder.Builder) widgets.Entry {
	request := lifecycle.MoveRequest{Ref: b.Ref(), Cancel: b.Moving}
	move := func() {
		run(a, "Moving "+b.ID, lifecycle.MoveIn, request, func(outcome lifecycle.Outcome) {
			a.Bar.Tell(lifecycle.MoveWords(outcome.Builder), outcome.Warnings...)
		})
	}
	if b.Moving {
		return entry(a, "Leave It in My Terminal", lifecycle.MoveIn, request, move)
	}
	return entry(a, "Move into Muster…", lifecycle.MoveIn, request, func() {
		box := widgets.NewDialog(a, "Move "+b.ID+" into Muster?", "Move into Muster", move)
		box.Open(box.Accept, box.Note("It runs in "+b.RunsIn+". Once its turn is over it is ended there, and goes on here in the same "+
			"conversation. Whatever you have typed there and not sent does not come along."))
	})
}
