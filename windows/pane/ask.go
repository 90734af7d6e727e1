package pane

import (
	"cmp"
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/answer"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	headingHeight, choiceHeight = 34, 28
	// noticeWithin is how long a person takes to see that a question has come by itself. A key until then was meant for something else.
	noticeWithin = 400 * time.Millisecond
	// drawnWithin is how long an agent may take from asking to drawing its dialog, which has the choices.
	drawnWithin = 3 * time.Second
)

// ask is the card that shows what a builder needs, with its choices.
type ask struct {
	pane *Pane
	card *card
	text *widgets.Document
	// attention is what is shown. It takes no answer while it is abridged, nor before a time.
	attention builder.Attention
	notBefore time.Time
	// answered has the ids of the attentions whose answers are on their way.
	answered map[string]bool
	cancel   context.CancelFunc
}

// card is all of an ask but its text.
type card struct {
	widgets.Pointable
	ask *ask
}

func newAsk(p *Pane) *ask {
	a := &ask{pane: p, text: widgets.NewDocument(), answered: map[string]bool{}, cancel: func() {}}
	a.text.Side = 12
	a.text.End = 2
	a.card = &card{ask: a}
	a.card.PartAt = a.card.choiceAt
	a.card.Paint = a.card.paint
	a.card.Least = func() fyne.Size { return fyne.Size{} }
	a.card.ExtendBaseWidget(a.card)
	return a
}

func (a *ask) parts() []fyne.CanvasObject { return []fyne.CanvasObject{a.card, a.text.Frame} }

func (a *ask) clear() {
	a.cancel()
	a.attention = builder.Attention{}
}

func (a *ask) show(chosen bool) {
	b := a.pane.builder
	// A reply is read in the conversation.
	wanted := b.NeedsUser() && !b.Attention.Is(builder.IsUnread)
	widgets.SetVisible(a.card, wanted)
	widgets.SetVisible(a.text.Frame, wanted)
	if !wanted {
		a.clear()
		return
	}
	if b.Attention.ID == a.attention.ID {
		a.card.Refresh()
		return
	}
	a.clear()
	a.notBefore = time.Now().Add(noticeWithin)
	if chosen {
		a.notBefore = time.Time{}
	}
	a.set(*b.Attention, askLines(*b.Attention))
	if b.Attention.Abridged {
		a.readWhole(b.Ref())
	}
}

func (a *ask) set(attention builder.Attention, lines []widgets.Line) {
	a.attention = attention
	// Where nothing more is known, the heading has said it all.
	if attention.Plan == "" && attention.Text == a.heading()+"." {
		lines = nil
	}
	a.text.Reset(lines)
	a.card.Refresh()
}

func (a *ask) readWhole(ref builder.Ref) {
	ctx, cancel := context.WithCancel(a.pane.shown)
	a.cancel = cancel
	desk.Read(ctx, a.pane.window.Desk, desk.Reading[builder.Ref, builder.Attention]{
		Action: answer.Question, Request: ref, Soonest: time.Second, Latest: 10 * time.Second,
		Prepare: func(whole builder.Attention, err error) func() {
			lines := askLines(whole)
			return func() {
				if err == nil && whole.ID == a.attention.ID {
					cancel()
					a.set(whole, lines)
					a.pane.rearrange()
				}
			}
		},
	})
}

func askLines(attention builder.Attention) (lines []widgets.Line) {
	switch {
	case attention.Command != "":
		lines = widgets.Boxed(widgets.PlainLines(attention.Command), look.CodeGround, 0)
	case attention.File != "":
		lines = widgets.Boxed(widgets.ChangeLines(cmp.Or(attention.Change, "(no line changes)")), look.CodeGround, 0)
	case attention.Plan != "":
		lines = widgets.Markdown(attention.Plan)
	case attention.Dialog != "":
		lines = widgets.Boxed(widgets.PlainLines(attention.Dialog), look.CodeGround, 0)
	default:
		lines = widgets.Paragraphs(attention.Text, widgets.Body)
	}
	return lines
}

func (a *ask) heading() string {
	switch attention := a.attention; {
	case attention.Command != "" && strings.Contains(attention.Command, "\n"):
		return "It asks to run " + builder.Count(strings.Count(strings.TrimSpace(attention.Command), "\n")+1, "line")
	case attention.Command != "":
		return "It asks to run"
	case attention.File != "":
		return "It asks to change " + builder.OneLine(attention.File)
	case attention.Kind == builder.AtGate:
		return "It waits at the gate " + builder.OneLine(a.pane.builder.Gate)
	case attention.Plan != "":
		return "It asks to go ahead with this plan"
	}
	return map[builder.AttentionKind]string{
		builder.AsksPermission: "It asks for permission", builder.AsksQuestion: "It has a question", builder.AtDialog: "It shows a dialog",
		builder.HasError: "Its turn failed", builder.IsInterrupted: "It was interrupted", builder.IsStalled: "It may be stuck",
		builder.FailedChecks: "Its pull request fails a check", builder.WantsChanges: "A reviewer asks for changes",
		builder.WasMerged: "Its pull request is merged",
	}[a.attention.Kind]
}

// footHeight is the room under the text, for the choices or for a line that says where to answer.
func (a *ask) footHeight() float32 {
	if !a.attention.Asks() {
		return 8
	}
	return float32(max(1, len(a.attention.Choices)))*choiceHeight + 12
}

// arrange puts the card at the foot of a box, and returns how much of that it takes.
func (a *ask) arrange(free widgets.Box) float32 {
	if !a.card.Visible() {
		return 0
	}
	const gap, leastLeft = 10, 70
	width := free.W - 2*margin
	frame := headingHeight + a.footHeight()
	text := min(a.text.HeightAt(width), max(40, min(free.H*0.78, free.H-leastLeft)-frame))
	box := widgets.Box{X: margin, Y: free.Y + free.H - text - frame, W: width, H: text + frame}
	widgets.Place(a.card, box)
	widgets.Place(a.text.Frame, widgets.Box{X: box.X, Y: box.Y + headingHeight, W: box.W, H: text})
	return box.H + gap
}

// ready reports whether the choices can be given.
func (a *ask) ready() bool {
	return !a.attention.Abridged && !a.answered[a.attention.ID] && !a.pane.window.Lost
}

// Wary keeps the next moment's keys from answering, where a builder has come into the pane by other keys than the arrows.
func (p *Pane) Wary() { p.ask.notBefore = time.Now().Add(noticeWithin) }

// Digit answers with the choice of a key, and reports whether the key is meant for the question.
func (p *Pane) Digit(r rune) bool {
	a := p.ask
	if !p.Visible() || r < '0' || r > '9' || !a.attention.Asks() || len(a.attention.Choices) == 0 {
		return false
	}
	// A key that is held down would answer one question after another.
	if choice, offered := a.attention.Choice(string(r)); offered && !p.window.Repeating {
		a.give(choice)
	}
	return true
}

func (a *ask) give(choice builder.Choice) {
	if !a.ready() || time.Now().Before(a.notBefore) {
		return
	}
	p := a.pane
	b := p.builder
	id := a.attention.ID
	a.answered[id] = true
	a.card.Refresh()
	// After a box has been ticked, there may be others.
	ticks := strings.HasPrefix(choice.Label, "[")
	desk.Run(p.window.Bar, desk.Task[answer.Request, answer.Outcome]{
		Doing: "Answering " + b.ID, Action: answer.Answer, Request: answer.Request{Ref: b.Ref(), Choice: choice.Key, To: id},
		Done: func(outcome answer.Outcome) {
			if len(outcome.Warnings) > 0 {
				p.window.Bar.Tell(outcome.Summary()+".", outcome.Warnings...)
			}
		},
		Over: func(succeeded bool) {
			delete(a.answered, id)
			a.card.Refresh()
			p.settled(b, succeeded)
		},
	})
	if !ticks {
		p.answering(b)
	}
}

func (p *Pane) answering(b builder.Builder) {
	if p.OnAnswer != nil {
		p.OnAnswer(b)
	}
}

func (p *Pane) settled(b builder.Builder, taken bool) {
	if p.OnSettled != nil {
		p.OnSettled(b, taken)
	}
}

func (c *card) choiceBox(i int) widgets.Box {
	return widgets.Box{X: 6, Y: c.Size().Height - c.ask.footHeight() + 6 + float32(i)*choiceHeight, W: c.Size().Width - 12, H: choiceHeight}
}

func (c *card) paint(s *widgets.Sketch) {
	a := c.ask
	if a.attention.ID == "" {
		return
	}
	mark := look.AttentionMark(&a.attention)
	s.Rect(widgets.Box{W: c.Size().Width, H: c.Size().Height}, 8, look.Raised, theme.ColorNameInputBorder)
	head := widgets.Box{X: 12, Y: 2, W: c.Size().Width - 24, H: headingHeight - 2}
	s.Mark(head, mark)
	head = head.UpTo(s.TextRight(head, a.pane.window.Ago(a.attention.Since), widgets.Caption) - 8)
	s.Text(head.From(head.X+widgets.MarkSize+7), a.heading(), widgets.Strong)
	if a.attention.Asks() && len(a.attention.Choices) == 0 {
		s.Text(c.choiceBox(0).From(12), a.whereToAnswer(), widgets.Quiet)
	}
	for i, choice := range a.attention.Choices {
		box := c.choiceBox(i)
		style := widgets.Body
		if !a.ready() {
			style = widgets.Quiet
		} else if c.Hovers(i) {
			s.Rect(box, 5, theme.ColorNameHover, "")
		}
		if a.attention.Kind == builder.AtGate {
			choice.Detail = actions.Approving
		}
		box.W -= 6
		right := s.Text(box.From(s.Key(box.From(12), choice.Key)+9), builder.OneLine(choice.Label), style)
		s.Text(box.From(right+8), builder.OneLine(choice.Detail), widgets.Caption)
	}
}

func (a *ask) whereToAnswer() string {
	switch b := a.pane.builder; {
	case a.attention.TakesText:
		return "Write your answer below."
	case b.RunsIn != "":
		return "Answer it where it runs, in " + b.RunsIn + "."
	case time.Since(a.attention.Since) < drawnWithin:
		a.pane.window.RedrawAt(a.attention.Since.Add(drawnWithin))
		return "Its choices are on their way."
	}
	return "Muster cannot read its choices. Answer it in its terminal."
}

func (c *card) choiceAt(at fyne.Position) int {
	for i := range c.ask.attention.Choices {
		if c.choiceBox(i).Holds(at) {
			return i
		}
	}
	return -1
}

// Tapped implements fyne.Tappable.
func (c *card) Tapped(event *fyne.PointEvent) {
	if i := c.choiceAt(event.Position); i >= 0 {
		c.ask.give(c.ask.attention.Choices[i])
		// The next question's choices are under the pointer now, and a double click must not reach them.
		c.ask.notBefore = time.Now().Add(noticeWithin)
	}
}
