package desk

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/muster-app/muster/windows/kit/look"

	"github.com/muster-app/muster/windows/kit/widgets"
)

// ListPage returns a view that is a header over content which scrolls. Enter has no meaning of its own in it:
// the window may take the focus while the user types elsewhere.
func (w *Window) ListPage(header, content fyne.CanvasObject, least fyne.Size, draw func()) (Page, *container.Scroll) {
	scroll := container.NewVScroll(widgets.Inset(4, 12, content))
	scroll.SetMinSize(least)
	key := func(key fyne.KeyName) {
		if !widgets.ScrollByKey(scroll, key) && key == fyne.KeyEscape {
			w.Escape()
		}
	}
	return Page{Content: container.New(layout.NewBorderLayout(header, nil, nil, nil), header, scroll), Draw: draw, Key: key}, scroll
}

// ShowDocument opens a window on some lines.
func (d *Desk) ShowDocument(kind, title string, build func(*widgets.Document) (header fyne.CanvasObject)) {
	d.Aside(kind, title, func(w *Window) *Page {
		document := widgets.NewDocument()
		document.Side = 22
		document.Scroll.SetMinSize(fyne.NewSize(400, 300))
		header := build(document)
		key := func(key fyne.KeyName) {
			if !widgets.ScrollByKey(document.Scroll, key) && key == fyne.KeyEscape {
				w.Escape()
			}
		}
		content := container.NewStack(widgets.NewSheet(look.Card, "", 0), container.NewBorder(header, nil, nil, nil, document.Frame))
		return &Page{Content: content, Draw: func() {}, Key: key, Enter: func(context.Context) { w.Canvas().Focus(document) }}
	})
}
