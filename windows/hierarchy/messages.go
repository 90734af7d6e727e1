package hierarchy

import (
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// askText asks for a message. After a failure the text can be had back.
func askText[Request, Result any](v *View, title, note, verb string, task func(text string) desk.Task[Request, Result]) {
	var field *widgets.Field
	var box *widgets.Dialog
	box = widgets.NewDialog(v.window, title, verb, func() {
		work := task(field.Text)
		work.Edit = box.Reopen
		desk.Run(v.bar, work)
	})
	field = box.Field("Ctrl+Enter sends it.", 5)
	box.Require(field)
	box.Open(field, box.Note(note), widgets.Inset(0, 6, field))
}

func (v *View) askMessage(b builder.Builder) {
	note := b.Title
	if b.Status == builder.Waiting && b.Gate == "" {
		note = "It waits at a dialog. The message is held, and delivered once you have answered that."
	}
	askText(v, "Send a message to "+b.ID, note, "Send", func(text string) desk.Task[lifecycle.SendRequest, lifecycle.Delivery] {
		return desk.Task[lifecycle.SendRequest, lifecycle.Delivery]{
			Doing: "Sending to " + b.ID, Action: lifecycle.Send, Request: lifecycle.SendRequest{Ref: b.Ref(), Text: text},
			Done: func(delivery lifecycle.Delivery) { v.bar.Tell(delivery.Summary()) },
		}
	})
}

func (v *View) askChanges(b builder.Builder) {
	note := "It goes on waiting at " + builder.OneLine(b.Gate) + ", and is told what to change."
	askText(v, "Request changes of "+b.ID, note, "Request Changes", func(text string) desk.Task[gate.Answer, gate.Outcome] {
		return desk.Task[gate.Answer, gate.Outcome]{
			Doing: "Sending to " + b.ID, Action: gate.RequestChanges, Request: gate.Answer{Ref: b.Ref(), Gate: b.Gate, Text: text},
			Done: func(outcome gate.Outcome) { v.bar.Tell(outcome.Summary()) },
		}
	})
}

func (v *View) askApprove(b builder.Builder) {
	box := widgets.NewDialog(v.window, "Approve "+builder.OneLine(b.Gate)+" of "+b.ID+"?", "Approve", func() {
		run(v, "Approving", gate.Approve, gate.Answer{Ref: b.Ref(), Gate: b.Gate}, func(outcome gate.Outcome) {
			v.bar.Tell("Approved "+outcome.Gate+" of "+b.ID+".", outcome.Warnings...)
		})
	})
	box.Open(nil, box.Note("Codev runs the phase's checks, commits the approval and pushes it. Then the builder is told to go on."))
}
