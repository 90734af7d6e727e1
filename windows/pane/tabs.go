package pane

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
	"github.com/muster-app/muster/windows/review"
	"github.com/muster-app/muster/windows/turns"
)

const (
	conversationTab = iota
	screenTab
	changesTab
	turnsTab
)

// tabs are the pane's pages. Only the one that is shown is read.
type tabs struct {
	pane   *Pane
	choice *widgets.Choice
	ground *widgets.Drawing
	page   *widgets.Document
	review *review.Review
	turns  *turns.List
	// usage is what the builder takes, in words.
	usage     []string
	readUsage func()
	// preferred is the tab that the user has last chosen.
	preferred int
	cancel    context.CancelFunc
	again     func()

	conversation conversation
	// picture is the screen, while that is shown in colour, and width the one that it was set for.
	picture *inspect.Picture
	width   float32
}

func newTabs(p *Pane) *tabs {
	t := &tabs{pane: p, choice: widgets.NewChoice("Conversation", "Screen", "Changes", "Turns"), page: widgets.NewDocument()}
	t.cancel = func() {}
	t.choice.Tabs = true
	t.choice.OnChanged = func() {
		t.preferred = t.choice.Selected
		if p.OnTurn != nil {
			p.OnTurn()
		}
		t.begin()
	}
	t.ground = widgets.NewDrawing(fyne.Size{}, func(s *widgets.Sketch) {
		size := t.ground.Size()
		s.Rect(widgets.Box{Y: tabsHeight - 1, W: size.Width, H: 1}, 0, theme.ColorNameSeparator, "")
		t.paintUsage(s)
		if t.picture != nil {
			s.Rect(widgets.Box{Y: tabsHeight, W: size.Width, H: size.Height - tabsHeight}, 0, look.Terminal, "")
		}
	})
	t.page.Side = margin
	t.page.Follows = true
	t.review = review.New(p.window, true)
	t.review.Hide()
	t.turns = turns.New(p.window)
	t.turns.Frame.Hide()
	return t
}

func (t *tabs) parts() []fyne.CanvasObject {
	return []fyne.CanvasObject{t.ground, t.choice, t.page.Frame, t.review.Container, t.turns.Frame}
}

func (t *tabs) arrange(box widgets.Box) {
	widgets.Place(t.ground, box)
	widgets.Place(t.choice, widgets.Box{X: margin - 10, Y: box.Y, W: t.choice.TabsWidth(), H: tabsHeight})
	below := widgets.Box{Y: box.Y + tabsHeight, W: box.W, H: box.H - tabsHeight}
	widgets.Place(t.page.Frame, below)
	widgets.Place(t.turns.Frame, below)
	widgets.Place(t.review.Container, below.From(1))
	if t.picture != nil && box.W != t.width {
		t.showPicture()
	}
}

// Turn shows the next tab, or the one before.
func (p *Pane) Turn(by int) {
	if choice := p.tabs.choice; p.Visible() {
		choice.Select((choice.Selected + by + len(choice.Options)) % len(choice.Options))
	}
}

// Scroll scrolls the question by a key, if that is too long for its card, and else the tab.
func (p *Pane) Scroll(key fyne.KeyName) {
	scroll := p.tabs.page.Scroll
	if text := p.ask.text; text.Frame.Visible() && text.MinSize().Height > text.Scroll.Size().Height+1 {
		scroll = text.Scroll
	} else if p.tabs.review.Visible() {
		p.tabs.review.Scroll(key)
		return
	} else if p.tabs.turns.Frame.Visible() {
		scroll = p.tabs.turns.Scroll
	}
	widgets.ScrollByKey(scroll, key)
}

// WantsRoom reports whether the tab that the user has chosen shows code, which needs all the width that it can get.
func (p *Pane) WantsRoom() bool { return p.tabs.preferred == changesTab }

// showChanges turns to the review, and gives that the keyboard.
func (p *Pane) showChanges() {
	if !p.Visible() {
		return
	}
	if p.tabs.choice.Selected != changesTab {
		p.tabs.choice.Select(changesTab)
	}
	p.tabs.review.TakeFocus()
}

func (t *tabs) sendComments() {
	if t.pane.Visible() && t.review.Visible() {
		t.review.SendComments()
	}
}

func (t *tabs) stop() { t.cancel() }

// show follows the pane's builder, given what that was before.
func (t *tabs) show(before builder.Builder) {
	b := t.pane.builder
	if before.Ref() == b.Ref() && (before.Status != b.Status || before.LastReply != b.LastReply) {
		t.readUsage()
	}
	switch {
	case before.Ref() != b.Ref():
		t.usage = nil
		t.choice.Selected = t.preferred
		if _, converses := agent.BuiltIn(b.Agent); !converses && t.preferred == conversationTab {
			t.choice.Selected = screenTab
		}
		t.choice.Refresh()
		t.begin()
	case t.choice.Selected == changesTab:
		t.review.Follow(b)
	case t.choice.Selected == turnsTab:
		if before.Status != b.Status || before.LastReply != b.LastReply {
			t.turns.Again()
		}
	case before.Status != b.Status, before.ConversationID != b.ConversationID:
		t.read()
	case !before.LastActivity.Equal(b.LastActivity), before.LastReply != b.LastReply:
		t.again()
	}
}

// begin shows a tab from nothing.
func (t *tabs) begin() {
	t.conversation = conversation{most: inspect.UsualSteps, open: map[string]bool{}}
	t.setPicture(nil)
	if t.review.HasFocus() || t.turns.Focused {
		t.pane.window.Canvas().Focus(t.choice)
	}
	widgets.SetVisible(t.review.Container, t.choice.Selected == changesTab)
	widgets.SetVisible(t.turns.Frame, t.choice.Selected == turnsTab)
	widgets.SetVisible(t.page.Frame, t.choice.Selected < changesTab)
	t.page.OnFold = nil
	t.page.Reset(nil)
	t.read()
}

// read begins to read the tab anew, as often as the builder's status calls for. Nothing announces an agent's output or its edits.
func (t *tabs) read() {
	t.cancel()
	ctx, cancel := context.WithCancel(t.pane.shown)
	t.cancel = cancel
	b := t.pane.builder
	at := t.pane.window.Desk
	t.followUsage(ctx)
	switch t.choice.Selected {
	case conversationTab:
		most := t.conversation.most
		reading := desk.Reading[inspect.StepsRequest, inspect.Recent]{
			Action: inspect.Steps, Request: inspect.StepsRequest{Ref: b.Ref(), Most: most},
			Prepare: prepared(t, func(recent inspect.Recent) func() { return t.prepareSteps(recent, most) }),
		}
		if b.Status == builder.Working || b.Status == builder.Stalled {
			reading.Soonest = time.Second
			reading.Latest = 4 * time.Second
		}
		t.again = desk.Read(ctx, at, reading)
	case screenTab:
		reading := desk.Reading[builder.Ref, inspect.Picture]{Action: inspect.Look, Request: b.Ref(),
			Prepare: prepared(t, t.preparePicture)}
		if b.Status.Running() {
			reading.Soonest = 200 * time.Millisecond
			reading.Latest = time.Second
		}
		t.again = desk.Read(ctx, at, reading)
	case changesTab:
		t.review.Begin(ctx, b)
	case turnsTab:
		t.turns.Begin(ctx, timeline.Choice{Ref: b.Ref()})
	}
}

// prepared shows a reading's error in place of its result.
func prepared[Result any](t *tabs, prepare func(Result) func()) func(Result, error) func() {
	return func(result Result, err error) func() {
		if err == nil {
			return prepare(result)
		}
		return func() {
			t.setPicture(nil)
			t.page.Set([]widgets.Line{widgets.Paragraph(widgets.Sentence(err.Error(), t.pane.builder.ID)+".", widgets.Quiet)})
		}
	}
}
