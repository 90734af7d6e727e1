package look

import (
	"fmt"
	"image"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"

	"github.com/muster-app/muster/app/builder"
)

// Mark is a shape and a colour. It always stands beside a word.
type Mark struct {
	name, path string
	Color      fyne.ThemeColorName
	outlined   bool
}

func filled(name, path string, color fyne.ThemeColorName) Mark {
	return Mark{name: name, path: path, Color: color}
}

// In returns the mark in another colour.
func (m Mark) In(color fyne.ThemeColorName) Mark {
	m.Color = color
	return m
}

const (
	disc = "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3z"
	ring = disc + "M8 4.6A3.4 3.4 0 0 1 8 11.4A3.4 3.4 0 0 1 8 4.6z"
)

// The marks that are no status.
var (
	Queued    = filled("queued", "M2 6.8h2.4v2.4H2zM6.8 6.8h2.4v2.4H6.8zM11.6 6.8H14v2.4h-2.4z", Muted)
	Starting  = filled("starting", "M4.5 2.8 13.2 8l-8.7 5.2z", Moss)
	Done      = filled("done", "M6.4 12.8 2 8.4l1.6-1.6 2.8 2.8 6-6L14 5.2z", Moss)
	Failed    = filled("failed", "M4.6 3 8 6.4 11.4 3 13 4.6 9.6 8l3.4 3.4-1.6 1.6L8 9.6 4.6 13 3 11.4 6.4 8 3 4.6z", theme.ColorNameError)
	Paused    = filled("paused", "M4 3.5h3v9H4zM9 3.5h3v9H9z", Muted)
	Held      = filled("held", "M1 3h14v1.2L8 9 1 4.2zM1 5.8l7 4.8 7-4.8V13H1z", theme.ColorNameForeground)
	Leftover  = filled("leftover", "M1.5 3h5L8 4.6h6.5V13h-13zM2.9 6v5.6h10.2V6z", Muted)
	Plus      = filled("plus", "M7.2 3h1.6v4.2H13v1.6H8.8V13H7.2V8.8H3V7.2h4.2z", Muted)
	Machine   = filled("machine", "M1 2.5h14v9H9.5v1.2h2V14h-7v-1.3h2v-1.2H1zM2.4 3.9v6.2h11.2V3.9z", Muted)
	HandedOff = filled("handed-off", "M2 7h8L7.4 4.4 8.8 3l5 5-5 5-1.4-1.4L10 9H2z", Muted)
	More      = Queued
	Warning   = filled("warning", "M8 2.4 14 13H2z", Ochre)
	Replied   = filled("replied", "M2.5 3h11v7.6H8.2L5 13.4v-2.8H2.5z", theme.ColorNameForeground)
	Removed   = filled("removed", "M3 6.9h10v2.2H3z", Muted)
)

var statusMarks = map[builder.Status]Mark{
	builder.Working: filled("working", disc, Moss),
	builder.Waiting: filled("waiting", "M8 1.8 14.2 8 8 14.2 1.8 8z", Rust),
	builder.Idle:    filled("idle", ring, Muted),
	builder.Stalled: filled("stalled", "M8 2.4 14 13H2z", Ochre),
	builder.Stopped: filled("stopped", "M3.5 3.5h9v9h-9z", Muted),
	builder.ShownAsleep: filled("asleep",
		"M7 2.5C4.3 3 2.5 5.3 2.5 8C2.5 11 5 13.5 8 13.5C10.7 13.5 13 11.7 13.5 9C9 11 5 7 7 2.5z", Muted),
	builder.Unknown: filled("unknown", "M3 3h4v2H5v2H3zM9 3h4v4h-2V5H9zM3 9h2v2h2v2H3zM11 9h2v4H9v-2h2z", Muted),
}

// StatusMark returns a status's mark.
func StatusMark(status builder.Status) Mark { return statusMarks[status] }

// AttentionMark returns the mark for why a builder needs the user.
func AttentionMark(attention *builder.Attention) Mark {
	switch {
	case attention.Asks():
		return StatusMark(builder.Waiting)
	case attention.Is(builder.HasError, builder.FailedChecks):
		return Failed
	case attention.Is(builder.WasMerged):
		return Done
	case attention.Is(builder.IsInterrupted):
		return Paused.In(Ochre)
	case attention.Is(builder.IsStalled):
		return StatusMark(builder.Stalled)
	case attention.Is(builder.IsUnread, builder.WantsChanges):
		return Replied
	}
	return HandedOff
}

// WordColor is the colour of the word beside the mark. Ochre is too pale for small text, and so are the others on some grounds.
func (m Mark) WordColor() fyne.ThemeColorName {
	switch m.Color {
	case Ochre:
		return theme.ColorNameForeground
	case Rust:
		return RustText
	case Moss:
		return MossText
	default:
		return m.Color
	}
}

func (m Mark) svg(color string) string {
	paint := `fill="` + color + `"`
	if m.outlined {
		paint = `fill="none" stroke="` + color + `" stroke-width="1.3" stroke-linecap="round" stroke-linejoin="round"`
	}
	return `<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16" viewBox="0 0 16 16"><path ` + paint + ` d="` + m.path +
		`"/></svg>`
}

// Image draws the mark in the present theme. Fyne would parse an icon again at each refresh.
func (m Mark) Image(pixels int) image.Image {
	red, green, blue, _ := theme.Color(m.Color).RGBA()
	picture := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	if icon, err := oksvg.ReadIconStream(strings.NewReader(m.svg(fmt.Sprintf("#%02x%02x%02x", red>>8, green>>8, blue>>8)))); err == nil {
		icon.SetTarget(0, 0, float64(pixels), float64(pixels))
		// The library scales a path, and not the width of its line.
		for i := range icon.SVGPaths {
			icon.SVGPaths[i].LineWidth *= float64(pixels) / 16
		}
		icon.Draw(rasterx.NewDasher(pixels, pixels, rasterx.NewScannerGV(pixels, pixels, picture, picture.Bounds())), 1)
	}
	return picture
}
