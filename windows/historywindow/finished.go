package historywindow

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/timeline"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
	"github.com/muster-app/muster/windows/turns"
)

const finishedHeight = 52

var fateMarks = map[builder.Fate]look.Mark{
	builder.EndedMerged: look.Done, builder.EndedPullRequest: look.Replied, builder.EndedHandedOff: look.HandedOff,
	builder.EndedDropped: look.Removed, builder.EndedUnknown: look.Removed,
}

// finished is the builders that are over, beside the turns of the one that is selected.
type finished struct {
	widgets.Pointable
	view    *View
	scroll  *container.Scroll
	content *fyne.Container
	turns   *turns.List
	// rows are those of all that pass the search.
	all, rows []timeline.Past
	selected  timeline.Choice
	// shown ends with the view, and cancel ends the reading of the turns.
	shown  context.Context
	cancel context.CancelFunc
	again  func()
}

func newFinished(v *View) *finished {
	f := &finished{view: v, turns: turns.New(v.window), cancel: func() {}, again: func() {}}
	f.Paint = f.paint
	f.Least = func() fyne.Size { return fyne.NewSize(listWidth, float32(len(f.rows))*finishedHeight+10) }
	f.ExtendBaseWidget(f)
	scroll, frame := widgets.NewViewport(f)
	f.scroll = scroll
	card := container.New(layout.NewCustomPaddedLayout(0, 10, 0, 10), widgets.NewCard(f.turns.Frame))
	f.content = container.NewBorder(nil, nil, frame, nil, card)
	f.content.Hide()
	return f
}

// begin reads the builders until a context ends.
func (f *finished) begin(ctx context.Context) {
	f.shown = ctx
	f.selected = timeline.Choice{}
	f.again = desk.Read(ctx, f.view.window.Desk, desk.Reading[action.None, timeline.Finished]{
		Action: timeline.ListFinished,
		Prepare: func(found timeline.Finished, err error) func() {
			return func() {
				if err != nil {
					f.view.window.Bar.Fail(err)
				}
				f.all = found.Builders
				f.draw()
			}
		},
	})
}

func (f *finished) draw() {
	f.rows = slices.DeleteFunc(slices.Clone(f.all), func(one timeline.Past) bool {
		return !widgets.Matches(f.view.search.Text, one.ID, one.Title, one.Agent, one.Place(), one.Ended.Words())
	})
	widgets.Refit(f.scroll)
	f.step(0)
}

// step selects the next one up or down, or the first where none is selected.
func (f *finished) step(by int) {
	at := slices.IndexFunc(f.rows, func(one timeline.Past) bool { return one.Choice == f.selected })
	f.choose(min(max(0, at+by), len(f.rows)-1))
}

func (f *finished) choose(i int) {
	defer f.Refresh()
	if i >= 0 && f.rows[i].Choice == f.selected {
		return
	}
	f.cancel()
	if i < 0 {
		f.selected = timeline.Choice{}
		f.turns.Reset([]widgets.Line{
			widgets.Paragraph("A builder is listed here, with its turns, from its cleanup until it is purged.", widgets.Quiet),
		})
		return
	}
	ctx, cancel := context.WithCancel(f.shown)
	f.cancel = cancel
	f.selected = f.rows[i].Choice
	f.turns.Begin(ctx, f.selected)
	widgets.Reveal(f.scroll, f.box(i))
}

func (*finished) box(i int) widgets.Box {
	return widgets.Box{X: 10, Y: float32(i) * finishedHeight, W: listWidth - 20, H: finishedHeight - 3}
}

func (f *finished) paint(s *widgets.Sketch) {
	if len(f.rows) == 0 {
		s.Text(widgets.Box{X: 16, W: listWidth - 32, H: headingHeight}, "No finished builder.", widgets.Quiet)
	}
	for i, one := range f.rows {
		card := f.box(i)
		if !card.Meets(widgets.Visible(f.scroll)) {
			continue
		}
		s.Rect(card, 6, look.Card, "")
		if one.Choice == f.selected {
			s.Rect(card, 6, theme.ColorNameSelection, theme.ColorNamePrimary)
		}
		mark := fateMarks[one.Ended]
		s.Mark(widgets.Box{X: card.X + 9, Y: card.Y, H: 31}, mark)
		row := widgets.Box{X: card.X + 30, Y: card.Y + 7, W: card.W - 40, H: 17}
		s.Text(row.From(s.Text(row, builder.OneLine(one.ID), widgets.Strong)+8), builder.OneLine(one.Title), widgets.Body)
		row.Y += 18
		right := s.Text(row, one.Ended.Words(), widgets.Caption.In(mark.WordColor()))
		s.Text(row.From(right), " · "+builder.OneLine(f.view.window.Ago(one.At)+" · "+one.Agent+" · "+one.Place()), widgets.Caption)
	}
}

// Tapped implements fyne.Tappable.
func (f *finished) Tapped(event *fyne.PointEvent) {
	if i := int(event.Position.Y / finishedHeight); i < len(f.rows) {
		f.view.window.Canvas().Unfocus()
		f.choose(i)
	}
}

// typedKey reports whether a key was the list's.
func (f *finished) typedKey(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyDown:
		f.step(+1)
	case fyne.KeyUp:
		f.step(-1)
	case fyne.KeyReturn, fyne.KeyEnter:
		f.turns.TakeFocus()
	default:
		return widgets.ScrollByKey(f.turns.Scroll, key)
	}
	return true
}
