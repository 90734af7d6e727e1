package diffview

import (
	"path"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const barHeight = 40

// splitSetting is the name under which the choice of two sides is kept, as a draft is.
const splitSetting = "diff side by side"

// bar is the strip above the patch. Between its two ends it names the file at the top, where the tree does not.
type bar struct {
	view              *View
	ground            *widgets.Drawing
	tree, split, find *widgets.Button
	left, right       []fyne.CanvasObject
	free              widgets.Box
}

func newBar(v *View, left, right []fyne.CanvasObject) *bar {
	b := &bar{view: v, right: right}
	b.ground = widgets.NewDrawing(fyne.Size{}, b.paint)
	b.tree = widgets.NewIconButton(look.Sidebar, "Show or hide the tree of files (T)", v.toggleTree)
	b.split = widgets.NewIconButton(look.Columns, "Side by side (S)", v.toggleSplit)
	b.find = widgets.NewIconButton(look.Search, "Find (/)", v.finder.open)
	b.left = append([]fyne.CanvasObject{b.tree, b.split, b.find}, left...)
	return b
}

func (b *bar) parts() []fyne.CanvasObject { return slices.Concat(b.right, b.left) }

func (b *bar) arrange(width float32) {
	b.free = widgets.Box{X: 8, Y: (barHeight - 30) / 2, W: width - 16, H: 30}
	for _, part := range slices.Backward(b.right) {
		if needed := part.MinSize().Width; part.Visible() {
			widgets.Place(part, b.free.From(b.free.X+b.free.W-needed))
			b.free.W -= needed + 4
		}
	}
	for _, part := range b.left {
		needed := max(0, min(part.MinSize().Width, b.free.W))
		widgets.Place(part, b.free.UpTo(b.free.X+needed))
		b.free = b.free.From(b.free.X + needed + 2)
	}
	b.tree.On = b.view.tree.frame.Visible()
	b.split.On = b.view.split
	b.find.On = b.view.finder.field.Visible()
	for _, part := range []fyne.CanvasObject{b.tree, b.split, b.find, b.ground} {
		part.Refresh()
	}
}

func (b *bar) paint(s *widgets.Sketch) {
	v := b.view
	top := v.text.Frame.Position()
	size := b.ground.Size()
	s.Rect(widgets.Box{Y: top.Y - 1, W: size.Width, H: 1}, 0, theme.ColorNameSeparator, "")
	if v.tree.frame.Visible() {
		s.Rect(widgets.Box{X: top.X - 1, Y: top.Y, W: 1, H: size.Height - top.Y}, 0, theme.ColorNameSeparator, "")
	} else if v.current < len(v.files) && v.text.Top() > 0 && b.free.W > 70 {
		s.Text(b.free.From(b.free.X+8), builder.OneLine(path.Base(v.files[v.current].name)), widgets.Caption)
	}
	v.finder.paint(s)
}

// Arrange places the parts again, as after a change to those of the bar.
func (v *View) Arrange() { v.arrange(v.Size()) }

func (v *View) arrange(size fyne.Size) {
	const roomForTree, roomForAll = 700, 1050
	if size.Width < 1 {
		return
	}
	v.bar.ground.Resize(size)
	free := widgets.Box{Y: barHeight, W: size.Width, H: size.Height - barHeight}
	taken := v.finder.arrange(free)
	free.Y += taken
	free.H -= taken
	// Two sides need the width more, unless the user has asked for the tree.
	usual := len(v.files) > 1 && (size.Width >= roomForAll || size.Width >= roomForTree && !v.split)
	widgets.SetVisible(v.tree.frame, usual != v.tree.toggled)
	if v.tree.frame.Visible() {
		width := min(max(170, size.Width*0.24), 300)
		widgets.Place(v.tree.frame, free.UpTo(width-1))
		free = free.From(width)
	}
	widgets.Place(v.text.Frame, free)
	v.bar.arrange(size.Width)
}

func (v *View) toggleTree() {
	v.tree.toggled = !v.tree.toggled
	v.Arrange()
}

func (v *View) toggleSplit() {
	v.split = !v.split
	setting := ""
	if v.split {
		setting = "yes"
	}
	v.window.SetDraft(splitSetting, setting)
	v.lay()
	v.Arrange()
}
