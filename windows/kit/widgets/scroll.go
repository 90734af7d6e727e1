package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// ScrollBy scrolls down, or up for a negative distance, as far as there is content.
func ScrollBy(scroll *container.Scroll, distance float32) {
	limit := max(0, scroll.Content.MinSize().Height-scroll.Size().Height)
	offset := fyne.NewPos(0, min(max(0, scroll.Offset.Y+distance), limit))
	if offset == scroll.Offset {
		return
	}
	scroll.ScrollToOffset(offset)
	if scroll.OnScrolled != nil {
		scroll.OnScrolled(offset) // Fyne calls it only for the mouse
	}
}

// Reveal scrolls as little as it takes to show a box of the content.
func Reveal(scroll *container.Scroll, box Box) {
	if above := box.Y - scroll.Offset.Y; above < 0 {
		ScrollBy(scroll, above)
	} else if below := above + box.H - scroll.Size().Height; below > 0 {
		ScrollBy(scroll, below)
	}
}

// revealWithin scrolls to an object that has gained the focus, if it is within a scroller.
func revealWithin(scroll *container.Scroll, object fyne.CanvasObject) {
	if scroll == nil {
		return
	}
	const margin = 40
	driver := fyne.CurrentApp().Driver()
	top := driver.AbsolutePositionForObject(object).Y - driver.AbsolutePositionForObject(scroll).Y
	Reveal(scroll, Box{Y: scroll.Offset.Y + top - margin, H: object.Size().Height + 2*margin})
}

// ScrollByKey scrolls for the arrows and the page keys, and reports whether the key is one of them.
func ScrollByKey(scroll *container.Scroll, key fyne.KeyName) bool {
	page := scroll.Size().Height - 60
	distance, scrolls := map[fyne.KeyName]float32{
		fyne.KeyDown: 48, fyne.KeyUp: -48, fyne.KeyPageDown: page, fyne.KeyPageUp: -page, fyne.KeyEnd: 1e9, fyne.KeyHome: -1e9,
	}[key]
	ScrollBy(scroll, distance)
	return scrolls
}

// Visible returns the part of a scroller's content that shows.
func Visible(scroll *container.Scroll) Box {
	return Box{0, scroll.Offset.Y, scroll.Size().Width, scroll.Size().Height}
}

// NewViewport returns a scroller for a drawing that paints only what shows.
func NewViewport(drawing fyne.Widget) (scroll *container.Scroll, frame *fyne.Container) {
	scroll = container.NewVScroll(drawing)
	scroll.OnScrolled = func(fyne.Position) { drawing.Refresh() }
	return scroll, container.New(viewportLayout{scroll}, scroll)
}

// viewportLayout paints the drawing again when more of it shows, though its own size may be the same.
type viewportLayout struct{ scroll *container.Scroll }

func (l viewportLayout) MinSize([]fyne.CanvasObject) fyne.Size { return l.scroll.MinSize() }

func (l viewportLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	if size != l.scroll.Size() {
		l.scroll.Resize(size)
		Refit(l.scroll)
	}
}

// Refit gives a viewport's drawing the height that it now needs, and paints it.
func Refit(scroll *container.Scroll) {
	scroll.Content.Resize(scroll.Content.MinSize().Max(scroll.Size()))
	ScrollBy(scroll, 0)
	scroll.Refresh()
}
