package widgets

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/kit/look"
)

// Box is a rectangle.
type Box struct{ X, Y, W, H float32 }

// Holds reports whether a point is in the box.
func (b Box) Holds(p fyne.Position) bool {
	return p.X >= b.X && p.X < b.X+b.W && p.Y >= b.Y && p.Y < b.Y+b.H
}

// From returns the part of the box that lies right of x.
func (b Box) From(x float32) Box { return Box{x, b.Y, b.X + b.W - x, b.H} }

// UpTo returns the part of the box that lies left of x.
func (b Box) UpTo(x float32) Box { return Box{b.X, b.Y, x - b.X, b.H} }

// Meets reports whether two boxes share some height.
func (b Box) Meets(other Box) bool { return b.Y < other.Y+other.H && other.Y < b.Y+b.H }

// Drawing is a widget that is painted from scratch at each refresh. With a widget
// for each part of each row, Fyne would build and lay out all that is scrolled away too.
type Drawing struct {
	widget.BaseWidget
	Paint func(*Sketch)
	Least func() fyne.Size
	// self is what embeds it, and tips are those of its latest painting.
	self fyne.Widget
	tips []tip
}

// ExtendBaseWidget implements Fyne's way of embedding.
func (d *Drawing) ExtendBaseWidget(self fyne.Widget) {
	d.self = self
	d.BaseWidget.ExtendBaseWidget(self)
}

func (d *Drawing) canvas() fyne.Canvas { return canvasOf(d.self) }

// NewIcon returns a mark as an object of its own.
func NewIcon(mark look.Mark) *Drawing {
	icon := NewDrawing(fyne.NewSquareSize(MarkSize+2), nil)
	icon.Paint = func(s *Sketch) { s.Mark(Box{X: 1, H: icon.Size().Height}, mark) }
	return icon
}

// NewDrawing returns a drawing of a least size.
func NewDrawing(least fyne.Size, paint func(*Sketch)) *Drawing {
	d := &Drawing{Paint: paint, Least: func() fyne.Size { return least }}
	d.ExtendBaseWidget(d)
	return d
}

// NewSheet returns a drawing that is one box, to lie behind something. Either colour may be empty.
func NewSheet(fill, stroke fyne.ThemeColorName, radius float32) *Drawing {
	sheet := NewDrawing(fyne.Size{}, nil)
	sheet.Paint = func(s *Sketch) { s.Rect(Box{W: sheet.Size().Width, H: sheet.Size().Height}, radius, fill, stroke) }
	return sheet
}

// CreateRenderer implements fyne.Widget.
func (d *Drawing) CreateRenderer() fyne.WidgetRenderer {
	return &Sketch{drawing: d, marks: map[markKey]image.Image{}, anchor: canvas.NewRectangle(nil)}
}

// Sketch is what a Drawing paints on. It uses the same canvas objects again and again.
type Sketch struct {
	drawing *Drawing
	objects []fyne.CanvasObject
	// anchor is always on the canvas, so that refreshing it asks for a new frame.
	anchor *canvas.Rectangle
	texts  pool[canvas.Text]
	rects  pool[canvas.Rectangle]
	images pool[canvas.Image]
	marks  map[markKey]image.Image
	// Scale is the pixels to a unit.
	Scale float32
}

type markKey struct {
	mark   look.Mark
	color  color.Color
	pixels int
}

type pool[T any] struct {
	all  []*T
	used int
}

func (p *pool[T]) next() *T {
	p.used++
	if p.used > len(p.all) {
		p.all = append(p.all, new(T))
	}
	return p.all[p.used-1]
}

// Layout implements fyne.WidgetRenderer.
func (s *Sketch) Layout(fyne.Size) { s.Refresh() }

// Refresh implements fyne.WidgetRenderer.
func (s *Sketch) Refresh() {
	s.objects = append(s.objects[:0], s.anchor)
	s.drawing.tips = s.drawing.tips[:0]
	s.texts.used = 0
	s.rects.used = 0
	s.images.used = 0
	s.Scale = 1
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		// A screen's own density is not in Scale.
		pixels, _ := window.Canvas().PixelCoordinateForPosition(fyne.NewPos(100, 0))
		s.Scale = max(s.Scale, float32(pixels)/100)
	}
	if !s.drawing.Size().IsZero() {
		s.drawing.Paint(s)
	}
	canvas.Refresh(s.anchor)
}

// MinSize implements fyne.WidgetRenderer.
func (s *Sketch) MinSize() fyne.Size { return s.drawing.Least() }

// Objects implements fyne.WidgetRenderer.
func (s *Sketch) Objects() []fyne.CanvasObject { return s.objects }

// Destroy implements fyne.WidgetRenderer.
func (*Sketch) Destroy() {}

func (s *Sketch) place(object fyne.CanvasObject, box Box) {
	// Between two pixels, text is blurred.
	snap := func(units float32) float32 { return float32(math.Round(float64(units*s.Scale))) / s.Scale }
	object.Move(fyne.NewPos(snap(box.X), snap(box.Y)))
	object.Resize(fyne.NewSize(box.W, box.H))
	s.objects = append(s.objects, object)
}

// Rect paints a box. Either colour may be empty.
func (s *Sketch) Rect(box Box, radius float32, fill, stroke fyne.ThemeColorName) {
	rect := s.rects.next()
	rect.CornerRadius = radius
	rect.FillColor = color.Transparent
	rect.StrokeColor = color.Transparent
	rect.StrokeWidth = 0
	if fill != "" {
		rect.FillColor = theme.Color(fill)
	}
	if stroke != "" {
		rect.StrokeColor = theme.Color(stroke)
		rect.StrokeWidth = 1
	}
	s.place(rect, box)
}

// Ring paints the ring that shows the keyboard's focus, within a box.
func (s *Sketch) Ring(box Box, radius float32) {
	s.Rect(Box{box.X + 1, box.Y + 1, box.W - 2, box.H - 2}, radius, "", theme.ColorNamePrimary)
	s.rects.all[s.rects.used-1].StrokeWidth = 2
}

// Tip gives a box a tooltip.
func (s *Sketch) Tip(box Box, text string) { s.drawing.tips = append(s.drawing.tips, tip{box, text}) }

// Key paints a key of the keyboard at the left of a box, and returns where it ends.
func (s *Sketch) Key(box Box, name string) (right float32) {
	const height = 19
	width := Caption.Measure(name).Width
	key := Box{box.X, box.Y + (box.H-height)/2, max(height, width+11), height}
	s.Rect(key, 4, look.Raised, theme.ColorNameInputBorder)
	s.Text(key.From(key.X+(key.W-width)/2), name, Caption.In(theme.ColorNameForeground))
	return key.X + key.W
}

// Panel is Rect for a large box of an opaque colour. Without a graphics card, the shader for
// round corners is slow, so it paints only the two ends.
func (s *Sketch) Panel(box Box, radius float32, fill fyne.ThemeColorName) {
	s.Rect(Box{box.X, box.Y, box.W, 2 * radius}, radius, fill, "")
	s.Rect(Box{box.X, box.Y + box.H - 2*radius, box.W, 2 * radius}, radius, fill, "")
	s.Rect(Box{box.X, box.Y + radius, box.W, box.H - 2*radius}, 0, fill, "")
}

// Text paints a line at the left of a box, and returns where it ends. One that is cut to fit is whole in its tooltip.
func (s *Sketch) Text(box Box, whole string, style Style) (right float32) {
	text := style.Cut(whole, box.W)
	if text == "" {
		return box.X
	}
	if text != whole {
		s.Tip(box, whole)
	}
	size := style.Measure(text)
	s.put(Box{box.X, box.Y + (box.H-size.Height)/2, size.Width, size.Height}, text, style)
	return box.X + size.Width
}

// TextOn paints a line on a baseline, which lines fonts up that differ in their measures.
func (s *Sketch) TextOn(x, baseline float32, text string, style Style) {
	if text != "" {
		size, rise := fyne.CurrentApp().Driver().RenderedTextSize(text, style.points(), style.face(), nil)
		s.put(Box{x, baseline - rise, size.Width, size.Height}, text, style)
	}
}

func (s *Sketch) put(box Box, text string, style Style) {
	line := s.texts.next()
	line.Text = text
	line.TextSize = style.points()
	line.TextStyle = style.face()
	line.Color = theme.Color(style.ink())
	s.place(line, box)
}

// TextRight paints a line at the right of a box, and returns where it begins.
func (s *Sketch) TextRight(box Box, text string, style Style) (left float32) {
	left = box.X + box.W - style.Measure(style.Cut(text, box.W)).Width
	s.Text(Box{left, box.Y, box.W, box.H}, text, style)
	return left
}

// Image paints a picture, which must not be changed afterwards.
func (s *Sketch) Image(box Box, picture image.Image) {
	shown := s.images.next()
	s.place(shown, box)
	if shown.Image != picture {
		shown.Image = picture
		shown.ScaleMode = canvas.ImageScaleFastest
		shown.Refresh()
	}
}

// MarkSize is the width and the height of a mark.
const MarkSize = 14

// Mark paints a mark at the left of a box.
func (s *Sketch) Mark(box Box, mark look.Mark) { s.Icon(box, mark, MarkSize) }

// Icon is Mark at any size.
func (s *Sketch) Icon(box Box, mark look.Mark, size float32) {
	key := markKey{mark, theme.Color(mark.Color), int(size*s.Scale + 0.5)}
	if s.marks[key] == nil {
		s.marks[key] = mark.Image(key.pixels)
	}
	s.Image(Box{box.X, box.Y + (box.H-size)/2 + 0.5, size, size}, s.marks[key])
}
