package pane

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/answer"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// reply is the box in which the user writes to the builder.
type reply struct {
	pane  *Pane
	field *widgets.Field
	send  *widgets.Button
	// to is the id of the question that was shown when the text was begun, if that takes a text.
	to string
	// sending has the texts that are on their way. They stay drafts until they have arrived.
	sending map[builder.Ref]string
	// loading is true while the text is changed by another than the user.
	loading bool
}

func newReply(p *Pane) *reply {
	r := &reply{pane: p, field: widgets.NewField(""), sending: map[builder.Ref]string{}}
	r.field.MultiLine = true
	r.field.Wrapping = fyne.TextWrapWord
	r.field.EnterSubmits = true
	r.field.SetMinRowsVisible(1)
	r.field.OnSubmitted = func(string) { r.submit() }
	r.field.OnChanged = func(text string) {
		if !r.loading {
			p.window.SetDraft(actions.ReplyDraft(p.builder.Ref()), text)
			r.show(false)
			p.rearrange()
		}
	}
	r.send = widgets.NewButton("Send", widget.HighImportance, r.submit)
	return r
}

func (r *reply) parts() []fyne.CanvasObject { return []fyne.CanvasObject{r.field, r.send} }

func (r *reply) load(text string) {
	r.loading = true
	r.field.SetText(text)
	r.loading = false
}

// question returns the id of what the builder asks, if a text would answer that.
func (r *reply) question() string {
	if attention := r.pane.builder.Attention; attention.Asks() && attention.TakesText {
		return attention.ID
	}
	return ""
}

func (r *reply) whyNot() string {
	if r.pane.window.Lost {
		return "there is no connection"
	}
	return lifecycle.Send.WhyNot(r.pane.window.Snapshot, lifecycle.SendRequest{Ref: r.pane.builder.Ref(), Text: "any"})
}

func (r *reply) show(another bool) {
	b := r.pane.builder
	if another {
		draft := r.pane.window.Draft(actions.ReplyDraft(b.Ref()))
		if draft == r.sending[b.Ref()] {
			draft = ""
		}
		r.load(draft)
	}
	if another || r.field.Text == "" {
		r.to = r.question()
	}
	hint := "Reply to " + b.ID
	switch whyNot := r.whyNot(); {
	case whyNot != "":
		hint = "Nothing can be sent, since " + whyNot
	case r.to != "" && b.Attention.Is(builder.AsksPermission):
		hint = "Or refuse, and say what to do instead"
	case r.to != "" && b.Gate != "":
		hint = "Or say what to change"
	case r.to != "":
		hint = "Or answer in your own words"
	}
	if hint != r.field.PlaceHolder {
		r.field.SetPlaceHolder(hint)
	}
	r.send.Set("Send", strings.TrimSpace(r.field.Text) != "" && r.whyNot() == "")
}

// arrange puts the box at the foot of another, and returns how much of that it takes. It grows with its text.
func (r *reply) arrange(free widgets.Box) float32 {
	const lineHeight, mostRows, frame, above, below = 19, 7, 15, 10, 14
	button := r.send.MinSize()
	width := free.W - 2*margin - button.Width - 8
	rows := 0
	for line := range strings.SplitSeq(builder.Shorten(r.field.Text, 2000), "\n") {
		rows += 1 + int(widgets.Body.Measure(line).Width/(width*0.92))
	}
	height := float32(min(rows, mostRows))*lineHeight + frame
	top := free.Y + free.H - below - height
	widgets.Place(r.field, widgets.Box{X: margin, Y: top, W: width, H: height})
	widgets.Place(r.send, widgets.Box{X: margin + width + 8, Y: top + height - button.Height - 2, W: button.Width, H: button.Height})
	return above + height + below
}

// Write gives the reply box the keyboard, and types there.
func (p *Pane) Write(text string) {
	if !p.Visible() {
		return
	}
	p.window.Canvas().Focus(p.reply.field)
	for _, r := range text {
		p.reply.field.TypedRune(r)
	}
}

// Writing reports whether the user is in the middle of a reply.
func (p *Pane) Writing() bool {
	return p.Visible() && p.window.Canvas().Focused() == p.reply.field && p.reply.field.Text != ""
}

func (r *reply) submit() {
	if r.send.Disabled() {
		return
	}
	p := r.pane
	b := p.builder
	text := r.field.Text
	to := r.to
	r.sending[b.Ref()] = text
	r.load("")
	r.show(false)
	p.rearrange()
	doing := "Sending to " + b.ID
	over := func(succeeded bool) { r.settle(b, text, succeeded) }
	if to == "" {
		desk.Run(p.window.Bar, desk.Task[lifecycle.SendRequest, lifecycle.Delivery]{
			Doing: doing, Action: lifecycle.Send, Request: lifecycle.SendRequest{Ref: b.Ref(), Text: text}, Done: r.delivered, Over: over,
		})
	} else {
		desk.Run(p.window.Bar, desk.Task[answer.Request, answer.Outcome]{
			Doing: doing, Action: answer.Answer, Request: answer.Request{Ref: b.Ref(), Text: text, To: to}, Over: over,
			Done: func(outcome answer.Outcome) { r.delivered(outcome.Delivery) },
		})
	}
	p.answering(b)
}

// delivered speaks only of a message that is held. One that has arrived shows in the conversation.
func (r *reply) delivered(delivery lifecycle.Delivery) {
	if delivery.Held != "" {
		r.pane.window.Bar.Say(actions.Delivered(delivery))
	}
}

// settle forgets a text that has arrived, and gives back one that has not, before whatever has been typed since.
func (r *reply) settle(b builder.Builder, text string, arrived bool) {
	p := r.pane
	name := actions.ReplyDraft(b.Ref())
	delete(r.sending, b.Ref())
	since := p.window.Draft(name)
	if since == text {
		since = ""
	}
	if arrived {
		p.window.SetDraft(name, since)
	} else {
		p.window.SetDraft(name, strings.TrimSuffix(text+"\n"+since, "\n"))
	}
	if !arrived && p.builder.Ref() == b.Ref() {
		r.show(true)
		p.rearrange()
	}
	p.settled(b, arrived)
}
