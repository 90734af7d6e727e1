package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/kit/look"
)

const progressHeight = 4

// Progress is a thin bar. With nothing to do it is blank, and keeps its room so that nothing below it jumps.
type Progress struct {
	widget.BaseWidget
	done, left int
}

// NewProgress returns a blank bar.
func NewProgress() *Progress {
	bar := &Progress{}
	bar.ExtendBaseWidget(bar)
	return bar
}

// Set shows how much is done and how much is left.
func (p *Progress) Set(done, left int) {
	if p.done != done || p.left != left {
		p.done, p.left = done, left
		p.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (p *Progress) CreateRenderer() fyne.WidgetRenderer {
	return &progressRenderer{bar: p, track: canvas.Rectangle{CornerRadius: 2}, fill: canvas.Rectangle{CornerRadius: 2}}
}

type progressRenderer struct {
	bar         *Progress
	track, fill canvas.Rectangle
}

func (r *progressRenderer) Layout(size fyne.Size) {
	r.track.Hidden = r.bar.left == 0
	r.fill.Hidden = r.bar.left == 0
	r.track.FillColor = theme.Color(theme.ColorNameSeparator)
	r.fill.FillColor = theme.Color(look.Moss)
	r.track.Resize(size)
	share := float32(r.bar.done) / float32(max(1, r.bar.done+r.bar.left))
	r.fill.Resize(fyne.NewSize(max(2*progressHeight, size.Width*share), size.Height))
}

func (r *progressRenderer) Refresh() {
	r.Layout(r.bar.Size())
	canvas.Refresh(r.bar)
	r.track.Refresh()
	r.fill.Refresh()
}

func (*progressRenderer) MinSize() fyne.Size { return fyne.NewSize(0, progressHeight) }
func (r *progressRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{&r.track, &r.fill}
}
func (*progressRenderer) Destroy() {}
