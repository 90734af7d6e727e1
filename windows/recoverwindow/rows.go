package recoverwindow

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	statusWidth = 100
	// lineGap closes up the padding that Fyne puts around each line of text.
	lineGap = -11
)

// rowView is a row's widgets. They are kept between snapshots, and the focus with them.
type rowView struct {
	*fyne.Container
	shown                        row
	mark                         *widgets.Drawing
	word, id, title, facts, note *widgets.Text
	primary, secondary           *widgets.Button
}

func newRowView(view *View) *rowView {
	v := &rowView{
		word: widgets.NewText("", widgets.Caption, widgets.Whole),
		id:   widgets.NewText("", widgets.Strong, widgets.Whole), title: widgets.NewText("", widgets.Body, widgets.Cut),
		facts: widgets.NewText("", widgets.Caption, widgets.Cut), note: widgets.NewText("", widgets.Caption, widgets.Wrap),
	}
	v.mark = widgets.NewDrawing(fyne.NewSquareSize(widgets.MarkSize+3), func(s *widgets.Sketch) {
		if v.shown.word != "" {
			s.Mark(widgets.Box{X: 2, H: v.mark.Size().Height}, v.shown.mark)
		}
	})
	v.primary = widgets.NewButton("", widget.MediumImportance, func() { v.shown.primary.press(view, v.shown.builder) })
	v.secondary = widgets.NewButton("", widget.LowImportance, func() { v.shown.secondary.press(view, v.shown.builder) })
	v.primary.Within = view.scroll
	v.secondary.Within = view.scroll

	status := container.NewGridWrap(fyne.NewSize(statusWidth, 30),
		container.New(layout.NewCustomPaddedHBoxLayout(-2), widgets.Row(0, v.mark), widgets.Row(0, v.word)))
	name := container.New(layout.NewBorderLayout(nil, nil, v.id, nil), v.id,
		container.New(layout.NewCustomPaddedLayout(0, 0, -8, 0), v.title))
	text := widgets.Column(lineGap, name, v.facts, v.note)
	buttons := widgets.Row(4, v.secondary, v.primary)
	// The order of the objects is that of the Tab key.
	v.Container = widgets.Inset(2, 10, container.New(layout.NewBorderLayout(nil, nil, status, buttons), status, text, buttons))
	return v
}

func (v *rowView) show(r row) {
	v.shown = r
	v.mark.Refresh()
	v.word.SetColored(r.word, r.mark.WordColor())
	v.id.Set(builder.Shorten(builder.OneLine(r.builder.ID), 32))
	v.title.Set(builder.OneLine(r.builder.Title))
	v.facts.Set(builder.OneLine(r.facts))
	noteColor := theme.ColorNameForeground
	if r.failure {
		noteColor = theme.ColorNameError
	}
	v.note.SetColored(sentence(r.note, r.failure), noteColor)
	v.primary.Set(r.primary.label, !r.busy)
	v.secondary.Set(r.secondary.label, !r.busy)
}

// sentence sets a message as one line. An error may begin with a program's name, whose case matters.
func sentence(text string, isError bool) string {
	if isError {
		return builder.Shorten(builder.OneLine(text), 600)
	}
	return widgets.Sentence(text)
}

// list shows rows on one card for each workspace.
type list struct {
	*fyne.Container
	newRow func() *rowView
	order  []builder.Ref
	rows   map[builder.Ref]*rowView
}

func newList(newRow func() *rowView) *list {
	return &list{Container: widgets.Column(8), newRow: newRow}
}

func (l *list) show(rows []row) {
	var order []builder.Ref
	views := map[builder.Ref]*rowView{}
	for _, r := range rows {
		ref := r.builder.Ref()
		views[ref] = l.rows[ref]
		if views[ref] == nil {
			views[ref] = l.newRow()
		}
		views[ref].show(r)
		order = append(order, ref)
	}
	l.rows = views
	if !slices.Equal(order, l.order) {
		l.order = order
		l.deal()
	}
	widgets.SetVisible(l.Container, len(rows) > 0)
}

// deal lays the rows out on cards.
func (l *list) deal() {
	l.Objects = nil
	cards := map[builder.Ref]*fyne.Container{}
	for _, ref := range l.order {
		card := cards[ref.Home()]
		if card == nil {
			card = widgets.Column(0, heading(ref))
			cards[ref.Home()] = card
			l.Objects = append(l.Objects, widgets.NewCard(card))
		}
		card.Objects = append(card.Objects, widgets.Inset(0, 1, widget.NewSeparator()), l.rows[ref].Container)
	}
	l.Refresh()
}

func heading(of builder.Ref) fyne.CanvasObject {
	name := widgets.NewText(builder.Shorten(of.Place(), 60), widgets.Strong, widgets.Whole)
	return widgets.Inset(1, 6,
		container.NewBorder(nil, nil, name, nil, widgets.NewText(widgets.PathOn(of.Machine, of.Workspace), widgets.Quiet, widgets.Cut)))
}
