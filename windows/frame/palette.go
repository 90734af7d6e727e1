package frame

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/kit/widgets"
)

const paletteWidth, hitHeight, shownHits = 700, 34, 10

// palette is the list under the search box. The box keeps the focus, and its arrows move through this.
type palette struct {
	widgets.Pointable
	hits    []hit
	current int
	// searching is true while more hits may come.
	searching bool
	scroll    *container.Scroll
	popUp     *widget.PopUp
}

func (f *Frame) showPalette() {
	p := &palette{}
	p.Paint = p.paint
	p.Least = func() fyne.Size { return fyne.NewSize(0, float32(len(p.hits))*hitHeight) }
	p.ExtendBaseWidget(p)
	scroll, list := widgets.NewViewport(p)
	p.scroll = scroll
	size := f.Canvas().Size()

	show := func(hits []hit, current int) {
		p.hits = hits
		rows := float32(min(max(1, len(p.hits)), shownHits))
		scroll.SetMinSize(fyne.NewSize(min(paletteWidth, size.Width-60), min(rows*hitHeight, size.Height-190)))
		p.popUp.Resize(p.popUp.MinSize())
		widgets.Refit(scroll)
		p.move(current)
	}
	field := widgets.NewField("Search builders, actions and all that was said")
	endSearch := func() {}
	field.OnChanged = func(query string) {
		endSearch()
		p.searching = worthSearching(query)
		show(f.search(query), 0)
		if p.searching {
			ctx, cancel := context.WithCancel(f.life)
			endSearch = cancel
			// They come last, so that nothing moves under the user's choice.
			f.searchSaid(ctx, query, func(more []hit) {
				p.searching = false
				show(append(p.hits, more...), p.current)
			})
		}
	}
	field.OnKey = func(key fyne.KeyName) bool {
		by, moves := map[fyne.KeyName]int{fyne.KeyDown: 1, fyne.KeyUp: -1, fyne.KeyPageDown: shownHits, fyne.KeyPageUp: -shownHits}[key]
		p.move(p.current + by)
		return moves
	}
	field.OnSubmitted = func(string) { p.choose() }
	reach := -theme.InnerPadding() / 2
	edge := widgets.Inset(reach, reach, widgets.NewSheet("", theme.ColorNameInputBorder, 0))
	p.popUp = widget.NewPopUp(container.NewStack(edge, widgets.Inset(6, 6, widgets.Column(6, field, list))), f.Canvas())
	field.OnChanged("")
	p.popUp.ShowAtPosition(fyne.NewPos((size.Width-p.popUp.MinSize().Width)/2, 64))
	f.Canvas().Focus(field)
}

func (p *palette) move(to int) {
	p.current = max(0, min(to, len(p.hits)-1))
	widgets.Reveal(p.scroll, p.box(p.current))
	p.Refresh()
}

func (p *palette) choose() {
	if len(p.hits) > 0 {
		p.popUp.Hide()
		p.hits[p.current].do()
	}
}

func (p *palette) box(i int) widgets.Box {
	return widgets.Box{Y: float32(i) * hitHeight, W: p.Size().Width, H: hitHeight}
}

func (p *palette) paint(s *widgets.Sketch) {
	if len(p.hits) == 0 && p.searching {
		s.Text(p.box(0).From(10), "Searching…", widgets.Quiet)
	} else if len(p.hits) == 0 {
		s.Text(p.box(0).From(10), "Nothing matches.", widgets.Quiet)
	}
	for i, one := range p.hits {
		box := p.box(i)
		if !box.Meets(widgets.Visible(p.scroll)) {
			continue
		}
		if i == p.current {
			s.Rect(box, 6, theme.ColorNameSelection, "")
		}
		s.Mark(box.From(10), one.mark)
		box = box.UpTo(s.TextRight(box.UpTo(box.W-12), one.place, widgets.Caption) - 10)
		s.Text(box.From(s.Text(box.From(34), one.label, widgets.Body)+8), one.detail, widgets.Caption)
	}
}

// Tapped implements fyne.Tappable.
func (p *palette) Tapped(event *fyne.PointEvent) {
	if i := int(event.Position.Y / hitHeight); i < len(p.hits) {
		p.current = i
		p.choose()
	}
}

// MouseIn implements desktop.Hoverable. A list that opens under a resting pointer keeps its choice.
func (*palette) MouseIn(*desktop.MouseEvent) {}

// MouseMoved implements desktop.Hoverable.
func (p *palette) MouseMoved(event *desktop.MouseEvent) {
	if i := int(event.Position.Y / hitHeight); i < len(p.hits) && i != p.current {
		p.current = i
		p.Refresh()
	}
}
