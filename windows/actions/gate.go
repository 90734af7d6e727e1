package actions

import (
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/answer"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

func (a Actions) askChanges(b builder.Builder) {
	var submit func()
	box := widgets.NewDialog(a, "Request changes of "+b.ID, "Request Changes", func() { submit() })
	field := box.Field("Ctrl+Enter sends it.", 5)
	used := a.KeepDraft(DraftOf("changes", b.Ref()), field)
	box.Require(field)
	submit = func() {
		desk.Run(a.Bar, desk.Task[gate.Answer, gate.Outcome]{
			Doing: "Sending to " + b.ID, Action: gate.RequestChanges, Request: gate.Answer{Ref: b.Ref(), Gate: b.Gate, Text: field.Text},
			Edit: box.Reopen,
			Done: func(outcome gate.Outcome) {
				used()
				a.Bar.Say(Delivered(outcome.Delivery))
			},
		})
	}
	box.Open(field, box.Note("It goes on waiting at "+builder.OneLine(b.Gate)+", and is told what to change."), widgets.Inset(0, 6, field))
}

// Delivered says what has become of a message.
func Delivered(delivery lifecycle.Delivery) desk.Notice {
	notice := desk.Notice{Text: delivery.Summary()}
	if delivery.Held != "" {
		notice.Mark = look.Held
	}
	return notice
}

// Approving says what the approval of a gate sets off.
const Approving = "Codev runs the phase's checks, commits the approval and pushes it. Then the builder is told to go on."

// askApprove shows the spec or the plan that the gate is about.
func (a Actions) askApprove(b builder.Builder) {
	run(a, "Reading what "+b.ID+" wants approved", answer.Question, b.Ref(), func(asked builder.Attention) {
		box := widgets.NewDialog(a, "Approve "+builder.OneLine(b.Gate)+" of "+b.ID+"?", "Approve", func() {
			run(a, "Approving", gate.Approve, gate.Answer{Ref: b.Ref(), Gate: b.Gate}, func(outcome gate.Outcome) {
				a.Bar.Tell("Approved "+outcome.Gate+" of "+b.ID+".", outcome.Warnings...)
			})
		})
		if asked.Plan == "" {
			box.Open(nil, box.Note(Approving))
			return
		}
		box.Width = 760
		box.Open(nil, box.Sheet(widgets.Markdown(asked.Plan), 26), box.Note(Approving))
	})
}
