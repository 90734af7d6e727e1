package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/muster-app/muster/app/builder"
)

// Header is the top of a window: its title over a line that says how things stand, and its main buttons.
func Header(title, subtitle *Text, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	top := container.NewBorder(nil, nil, nil, Inset(0, 6, Row(8, buttons...)), title)
	return container.New(layout.NewCustomPaddedLayout(10, 2, 10, 10), Column(-10, top, subtitle))
}

// TitledRow is a name and a title over a line of small print, beside buttons. The first button is the main one, and stands last.
func TitledRow(name, title, facts string, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	id := NewText(builder.Shorten(builder.OneLine(name), 32), Strong, Whole)
	first := container.NewBorder(nil, nil, id, nil,
		container.New(layout.NewCustomPaddedLayout(0, 0, -8, 0), NewText(builder.OneLine(title), Body, Cut)))
	slices.Reverse(buttons)
	return Inset(2, 8,
		container.NewBorder(nil, nil, nil, Row(4, buttons...), Column(-11, first, NewText(builder.OneLine(facts), Caption, Cut))))
}
