package desk

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/muster-app/muster/windows/kit/widgets"
)

// Frame fills a window with a header over content that scrolls, and this bar over that.
func (b *Bar) Frame(
	window fyne.Window, header, content fyne.CanvasObject, least fyne.Size,
) (root *fyne.Container, scroll *container.Scroll) {
	scroll = container.NewVScroll(widgets.Inset(4, 12, content))
	scroll.SetMinSize(least)
	root = container.New(layout.NewBorderLayout(header, nil, nil, nil), container.NewStack(scroll, b.Container), header)
	window.SetContent(root)
	widgets.BindScrollKeys(window, scroll)
	return root, scroll
}
