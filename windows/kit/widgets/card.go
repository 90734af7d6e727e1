// Package widgets holds the parts that Muster's windows share.
package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
)

// Card is content on a rounded sheet that follows the theme.
type Card struct {
	widget.BaseWidget
	content fyne.CanvasObject
}

// NewCard puts content on a card.
func NewCard(content fyne.CanvasObject) *Card {
	card := &Card{content: content}
	card.ExtendBaseWidget(card)
	return card
}

// CreateRenderer implements fyne.Widget.
func (c *Card) CreateRenderer() fyne.WidgetRenderer {
	sheet := &canvas.Rectangle{CornerRadius: 8, StrokeWidth: 1}
	renderer := cardRenderer{WidgetRenderer: widget.NewSimpleRenderer(container.NewStack(sheet, c.content)), sheet: sheet}
	renderer.paint()
	return renderer
}

type cardRenderer struct {
	fyne.WidgetRenderer
	sheet *canvas.Rectangle
}

func (r cardRenderer) Refresh() {
	r.paint()
	r.WidgetRenderer.Refresh()
}

func (r cardRenderer) paint() {
	r.sheet.FillColor = theme.Color(look.Card)
	r.sheet.StrokeColor = theme.Color(theme.ColorNameSeparator)
}

// Banner is a card with a mark, a text and buttons. It begins hidden.
func Banner(mark look.Mark, text, buttons fyne.CanvasObject) fyne.CanvasObject {
	card := NewCard(Inset(5, 10, container.NewBorder(nil, nil, NewIcon(mark), buttons, text)))
	card.Hide()
	return card
}

// Inset gives content a margin.
func Inset(vertical, horizontal float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), content)
}

// Column stacks objects with a gap between them, which may be negative to close up lines of text.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), objects...)
}

// Row lines objects up, each at its own height, in the middle of the row.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.NewCenter(container.New(layout.NewCustomPaddedHBoxLayout(gap), objects...))
}

// Beside puts something of its own width right of something that takes the rest, and after it for Tab.
func Beside(wide, narrow fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewBorderLayout(nil, nil, nil, narrow), wide, narrow)
}

// SetVisible shows or hides an object, and does nothing if it already is so.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if visible && !object.Visible() {
		object.Show()
	} else if !visible && object.Visible() {
		object.Hide()
	}
}

// Relayout places an object's descendants again, after some were shown or
// hidden. Unlike Refresh, it does not draw every line of text anew.
func Relayout(object fyne.CanvasObject) {
	switch object := object.(type) {
	case *fyne.Container:
		if object.Hidden {
			return
		}
		if object.Layout != nil {
			object.Layout.Layout(object.Objects, object.Size())
		}
		for _, child := range object.Objects {
			Relayout(child)
		}
	case *container.Scroll:
		// Twice: the height of wrapped text is known only once it has its width.
		for range 2 {
			object.Content.Resize(object.Content.MinSize().Max(object.Size()))
			Relayout(object.Content)
		}
		ScrollBy(object, 0)
	case *Card:
		Relayout(object.content)
	}
}

// Fact shortens a name that stands in a row's line of facts, so that it does not push out those after it.
func Fact(name string) string { return builder.Shorten(name, 32) }
