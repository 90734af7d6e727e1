package inbox

import (
	"fmt"
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/actions"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// incoming stands in the pane's place for a teammate's builder.
type incoming struct {
	*fyne.Container
	view         *View
	shown        builder.Incoming
	title, facts *widgets.Text
	note         *widgets.Document
	issue        *widgets.Button
}

func newIncoming(v *View) *incoming {
	i := &incoming{
		view: v, title: widgets.NewText("", widgets.Title, widgets.Cut), facts: widgets.NewText("", widgets.Caption, widgets.Cut),
		note: widgets.NewDocument(),
	}
	i.note.Side = 16
	pickUp := widgets.NewButton("Pick Up…", widget.HighImportance, func() { v.actions.PickUp(i.shown) })
	i.issue = widgets.NewButton("", widget.LowImportance, func() { v.actions.IssueEntry(i.shown).Do() })
	head := widgets.Inset(8, 10, widgets.Column(-8, widgets.Beside(i.title, widgets.Row(4, i.issue, pickUp)), i.facts))
	i.Container = container.NewStack(widgets.NewSheet(look.Card, "", 0), container.NewBorder(head, nil, nil, nil, i.note.Frame))
	i.Hide()
	return i
}

func (i *incoming) show(one *builder.Incoming) {
	widgets.SetVisible(i.Container, one != nil)
	if one == nil {
		return
	}
	if !reflect.DeepEqual(*one, i.shown) {
		i.shown = *one
		i.note.Reset(actions.HandoffLines(*one))
	}
	i.title.Set(builder.OneLine(one.ID))
	i.facts.Set(i.view.actions.IncomingFacts(*one))
	label := ""
	if issue := i.view.actions.IssueEntry(*one); issue.Enabled() {
		label = issue.Label
	}
	i.issue.Set(label, true)
	widgets.Relayout(i.Container)
}

func (i *incoming) entries() []widgets.Entry {
	return []widgets.Entry{{Label: "Pick Up…", Do: func() { i.view.actions.PickUp(i.shown) }}, i.view.actions.IssueEntry(i.shown)}
}

// empty is the inbox with nothing in it.
type empty struct {
	*fyne.Container
	view  *View
	words *widgets.Drawing
}

func newEmpty(v *View) *empty {
	e := &empty{view: v}
	e.words = widgets.NewDrawing(fyne.NewSize(520, 118), e.paint)
	onward := widgets.NewButton("Show the Hierarchy", widget.MediumImportance, func() { v.window.Go(role.HierarchyWindow) })
	e.Container = container.NewCenter(widgets.Column(8, e.words, container.NewCenter(onward)))
	e.Hide()
	return e
}

func (e *empty) show(nothing bool) {
	widgets.SetVisible(e.Container, nothing && e.view.window.Known)
	e.words.Refresh()
}

func (e *empty) paint(s *widgets.Sketch) {
	const iconSize = 36
	width := e.words.Size().Width
	centre := func(y float32, text string, style widgets.Style) {
		s.Text(widgets.Box{X: (width - style.Measure(text).Width) / 2, Y: y, W: width, H: 22}, text, style)
	}
	s.Icon(widgets.Box{X: (width - iconSize) / 2, H: iconSize}, look.Inbox, iconSize)
	centre(46, "Nothing needs you", widgets.Title)
	centre(72, "Questions, failures, replies and handoffs appear here.", widgets.Quiet)
	working := 0
	for _, b := range e.view.window.Snapshot.Builders {
		if b.Status == builder.Working {
			working++
		}
	}
	if working > 0 {
		centre(92, fmt.Sprintf("%s at work.", builder.Count(working, "builder")), widgets.Quiet)
	}
}
