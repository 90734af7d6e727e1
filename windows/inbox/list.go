package inbox

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const leastListWidth, headHeight, footHeight, rowHeight, margin = 260, 50, 36, 72, 8

// list is the inbox's entries. Only those in view are painted.
type list struct {
	widgets.Focusable
	view   *View
	scroll *container.Scroll
	frame  *fyne.Container
}

func newList(v *View) *list {
	l := &list{view: v}
	l.PartAt = l.at
	l.Paint = l.paint
	l.Least = func() fyne.Size { return fyne.NewSize(0, float32(len(v.needs))*rowHeight) }
	l.ExtendBaseWidget(l)
	l.scroll, l.frame = widgets.NewViewport(l)
	return l
}

func (l *list) box(i int) widgets.Box {
	return widgets.Box{X: margin, Y: float32(i) * rowHeight, W: l.Size().Width - 2*margin, H: rowHeight - 2}
}

func (l *list) reveal(i int) { widgets.Reveal(l.scroll, l.box(i)) }

func (l *list) menuPoint() fyne.Position {
	box := l.box(max(0, l.view.index()))
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(l).AddXY(box.X+30, box.Y+box.H)
}

func (l *list) paint(s *widgets.Sketch) {
	shown := widgets.Visible(l.scroll)
	selected := l.view.index()
	for i := max(0, int(shown.Y/rowHeight)); i < len(l.view.needs) && l.box(i).Y < shown.Y+shown.H; i++ {
		box := l.box(i)
		switch {
		case i == selected && l.Focused:
			s.Rect(box, 8, look.Raised, theme.ColorNamePrimary)
		case i == selected:
			s.Rect(box, 8, look.Raised, theme.ColorNameSeparator)
		case l.Hovers(i):
			s.Rect(box, 8, theme.ColorNameHover, "")
		}
		l.paintNeed(s, widgets.Box{X: box.X + 10, Y: box.Y + 7, W: box.W - 20, H: 20}, l.view.needs[i])
	}
}

func (l *list) paintNeed(s *widgets.Sketch, line widgets.Box, need builder.Need) {
	mark := look.AttentionMark(&need.Attention)
	s.Mark(line, mark)
	line = line.From(line.X + widgets.MarkSize + 8)
	waited := strings.TrimSuffix(strings.TrimPrefix(l.view.window.Ago(need.Attention.Since), "just "), " ago")
	left := s.TextRight(line, waited, widgets.Caption)
	left = s.TextRight(line.UpTo(left-6), need.Attention.Kind.Word(), widgets.Label.In(mark.WordColor()))
	name, title := builder.Builder{ID: need.ID, Title: need.Title}.Names()
	first := line.UpTo(left - 8)
	s.Text(first.From(s.Text(first, name, widgets.Strong)+7), need.Place(), widgets.Caption)

	style := widgets.Style{Points: 12.5}
	text := need.Attention.Text
	switch {
	case need.Attention.Command != "":
		style = widgets.Code
		text = "$ " + strings.TrimPrefix(text, "Run ")
	case !need.Attention.Asks():
		style.Color = look.Muted
	}
	line.Y += 20
	line.H = 17
	rows := style.Wrap(text, line.W, 2)
	for _, words := range rows {
		s.Text(line, words, style)
		s.Tip(line, text)
		line.Y += line.H
	}
	if len(rows) == 1 {
		s.Text(line, title, widgets.Caption)
	}
}

func (l *list) at(position fyne.Position) int {
	if i := int(position.Y / rowHeight); i < len(l.view.needs) {
		return i
	}
	return -1
}

// Tapped implements fyne.Tappable.
func (l *list) Tapped(event *fyne.PointEvent) {
	l.TakeFocus()
	l.view.choose(l.at(event.Position))
}

// TappedSecondary implements fyne.SecondaryTappable.
func (l *list) TappedSecondary(event *fyne.PointEvent) {
	if l.at(event.Position) >= 0 {
		l.Tapped(event)
		l.view.showMenu(event.AbsolutePosition)
	}
}

// paintHead paints what stands above and below the list.
func (v *View) paintHead(s *widgets.Sketch) {
	size := v.head.Size()
	head := widgets.Box{X: margin + 10, Y: 10, W: size.Width - 2*margin - 20, H: 30}
	s.Text(head.From(s.Text(head, "Inbox", widgets.Title)+8), strconv.Itoa(len(v.needs)), widgets.Quiet)

	foot := widgets.Box{X: head.X, Y: size.Height - footHeight, W: head.W, H: footHeight - 4}
	hints := [][2]string{{"a–z", "reply"}, {"Del", "done"}, {"?", "keys"}}
	if attention := v.pane.Builder().Attention; attention.Asks() {
		hints = [][2]string{{"1–9", "answer"}, {"a–z", "reply"}, {"?", "keys"}}
	}
	for _, hint := range hints {
		foot = foot.From(s.Text(foot.From(s.Key(foot, hint[0])+5), hint[1], widgets.Caption) + 12)
	}
}
