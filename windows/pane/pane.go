// Package pane shows one builder beside a list of them: what it asks, its conversation, its screen, its changes and its turns,
// and a box to reply in.
package pane

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
	"github.com/muster-app/muster/windows/turns"
)

// LeastWidth is the narrowest that a pane is of use at.
const LeastWidth = 400

const margin, headHeight, tabsHeight = 16, 64, 32

// Pane belongs to Fyne's goroutine.
type Pane struct {
	*fyne.Container
	// OnAnswer, if set, is told of each answer and reply as it is sent, and OnSettled of how that ended.
	OnAnswer  func(builder.Builder)
	OnSettled func(b builder.Builder, taken bool)
	// OnTurn, if set, is told that the user has chosen another tab.
	OnTurn func()

	window  *desk.Window
	actions actions.Actions
	// shown ends when the view that holds the pane is hidden.
	shown   context.Context
	builder builder.Builder
	likely  widgets.Entry

	ground              *widgets.Drawing
	head                *widgets.Pointable
	next, more, closing *widgets.Button
	note                *widgets.Document
	noteText            string
	tabs                *tabs
	ask                 *ask
	reply               *reply
}

// New returns a pane with no builder. With a function to close it, it has a button for that.
func New(window *desk.Window, closed func()) *Pane {
	p := &Pane{window: window, actions: actions.Actions{Window: window}, shown: context.Background(), note: widgets.NewDocument()}
	p.ground = widgets.NewDrawing(fyne.Size{}, p.paintGround)
	p.head = widgets.NewPointable(fyne.Size{}, p.paintHead)
	p.next = widgets.NewButton("", widget.MediumImportance, func() { p.likely.Do() })
	p.more = widgets.NewIconButton(look.More, "All actions", p.ShowMenu)
	p.closing = widgets.NewIconButton(look.Close, "Close the pane", closed)
	widgets.SetVisible(p.closing, closed != nil)
	p.note.Side = margin
	p.note.End = 2
	p.tabs = newTabs(p)
	p.ask = newAsk(p)
	p.reply = newReply(p)
	// The order of the objects is that of the Tab key.
	parts := slices.Concat([]fyne.CanvasObject{p.ground, p.head}, p.reply.parts(), p.ask.parts(), p.tabs.parts(),
		[]fyne.CanvasObject{p.note.Frame, p.next, p.more, p.closing})
	p.Container = container.New(widgets.Arranged{Least: func() fyne.Size { return fyne.NewSize(LeastWidth, 380) }, Arrange: p.arrange},
		parts...)
	p.Hide()
	return p
}

// Enter tells the pane that its view is shown, for as long as a context lasts.
func (p *Pane) Enter(ctx context.Context) {
	p.shown = ctx
	p.Clear()
	// The user may come back from changing its files in an editor or a shell.
	p.window.Follow(ctx, func(string) { p.lookAgain() })
}

func (p *Pane) lookAgain() {
	if p.builder.ID != "" && !p.builder.SharedFolder {
		desk.Quietly(p.window.Desk, inspect.LookAgain, p.builder.Ref())
	}
}

// Builder returns the one that is shown. It has no id where there is none.
func (p *Pane) Builder() builder.Builder { return p.builder }

// Clear hides the pane, which then reads nothing.
func (p *Pane) Clear() {
	p.builder = builder.Builder{}
	p.tabs.stop()
	p.ask.clear()
	if p.HasFocus() {
		p.window.Canvas().Unfocus()
	}
	p.Hide()
}

// HasFocus reports whether the keyboard is with a part of the pane.
func (p *Pane) HasFocus() bool {
	parts := []fyne.Focusable{p.reply.field, p.reply.send, p.ask.text, p.tabs.choice, p.tabs.page, p.note, p.next, p.more, p.closing}
	return slices.Contains(parts, p.window.Canvas().Focused()) || p.tabs.review.HasFocus() || p.tabs.turns.Focused
}

// Display shows a builder as it now is. chosen says that a key or a click of the user's has brought it here.
func (p *Pane) Display(b builder.Builder, chosen bool) {
	before := p.builder
	p.builder = b
	another := before.Ref() != b.Ref()
	if another {
		p.lookAgain()
	}
	p.likely = p.actions.Likely(b)
	label := ""
	if p.likely.Enabled() {
		label = p.likely.Label
	}
	p.next.Set(label, true)
	p.showNote()
	p.ask.show(chosen)
	p.reply.show(another)
	p.Show()
	p.rearrange()
	p.tabs.show(before)
	p.head.Refresh()
}

// ShowMenu opens the builder's menu.
func (p *Pane) ShowMenu() {
	widgets.ShowMenu(p.window.Canvas(), p.more.Below(), p.actions.BuilderMenu(p.builder))
}

// Keys are the pane's, for its view to bind and to list.
func (p *Pane) Keys() []desk.Key {
	tab := desk.Ctrl(fyne.KeyT, "Show the next tab", func() { p.Turn(+1) })
	return append([]desk.Key{
		{Name: "1 to 9", Does: "Answer with that choice"},
		desk.Ctrl(fyne.KeyR, "Write a reply", func() { p.Write("") }),
		{Name: "Enter, Shift+Enter", Does: "Send the reply, or begin a new line"},
		tab,
		desk.Ctrl(fyne.KeyE, "Do what the pane's button says", func() {
			if p.Visible() {
				p.next.Tapped(nil)
			}
		}),
		desk.Ctrl(fyne.KeyG, "Go to its changes", p.showChanges),
		desk.Ctrl(fyne.KeyS, "Send the comments on its changes", p.tabs.sendComments),
	}, slices.Concat(p.tabs.review.Keys(), turns.Keys())...)
}

func (p *Pane) showNote() {
	text := ""
	if handoff := p.builder.Handoff; handoff != nil && handoff.Note != "" {
		text = "Your note to @" + handoff.To + "\n" + handoff.Note
		if handoff.State == builder.HandoffReceived {
			text = "@" + handoff.From + " handed it off to you\n" + handoff.Note
		}
	}
	widgets.SetVisible(p.note.Frame, text != "")
	if text != p.noteText {
		p.noteText = text
		heading, note, _ := strings.Cut(text, "\n")
		lines := append([]widgets.Line{widgets.Paragraph(heading, widgets.Label)}, widgets.Paragraphs(note, widgets.Body)...)
		p.note.Reset(widgets.Boxed(lines, look.CodeGround, 0))
	}
}

func (p *Pane) rearrange() { p.arrange(p.Size()) }

func (p *Pane) arrange(size fyne.Size) {
	if size.Width < 1 {
		return
	}
	p.ground.Resize(size)
	right := size.Width - margin + 6
	for _, button := range []*widgets.Button{p.closing, p.more, p.next} {
		if button.Visible() {
			width := button.MinSize().Width
			right -= width + 2
			widgets.Place(button, widgets.Box{X: right, Y: 10, W: width, H: 30})
		}
	}
	widgets.Place(p.head, widgets.Box{X: margin, W: size.Width - 2*margin, H: headHeight})
	free := widgets.Box{Y: headHeight, W: size.Width, H: size.Height - headHeight}
	if p.note.Frame.Visible() {
		height := min(p.note.HeightAt(size.Width), size.Height/5)
		widgets.Place(p.note.Frame, widgets.Box{Y: free.Y, W: free.W, H: height})
		free.Y += height + 4
		free.H -= height + 4
	}
	free.H -= p.reply.arrange(free)
	free.H -= p.ask.arrange(widgets.Box{Y: free.Y + tabsHeight, W: free.W, H: free.H - tabsHeight})
	p.tabs.arrange(free)
}

func (p *Pane) paintGround(s *widgets.Sketch) {
	size := p.ground.Size()
	s.Rect(widgets.Box{W: size.Width, H: size.Height}, 0, look.Card, "")
	s.Rect(widgets.Box{W: 1, H: size.Height}, 0, theme.ColorNameSeparator, "")
}

func (p *Pane) paintHead(s *widgets.Sketch) {
	b := p.builder
	if b.ID == "" {
		return
	}
	first := widgets.Box{Y: 10, W: p.more.Position().X - margin - 8, H: 30}
	if p.next.Visible() {
		first.W = p.next.Position().X - margin - 8
	}
	name, title := b.Names()
	s.Text(first.From(s.Text(first, name, widgets.Title)+9), title, widgets.Body)

	second := widgets.Box{Y: 39, W: p.head.Size().Width, H: 18}
	mark := look.StatusMark(b.Shown())
	s.Mark(second, mark)
	word := widgets.Label.In(mark.WordColor())
	right := s.Text(second.From(widgets.MarkSize+5), string(b.Shown()), word)
	facts := append([]string{b.Ref().Place()}, b.Facts()...)
	if !p.tabs.usageFits() {
		facts = append(facts, p.tabs.usage...)
	}
	if name != b.ID {
		facts = slices.Insert(facts, 0, b.ID)
	}
	s.Text(second.From(right), " · "+builder.OneLine(strings.Join(facts, " · ")), widgets.Caption)
}
