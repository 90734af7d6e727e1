package hierarchy

import (
	"image"
	"image/color"
	"image/draw"

	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/windows/kit/look"
)

// spark is all that a sparkline's picture depends on.
type spark struct {
	buckets   [builder.ActivityBuckets]uint8
	ink, base color.Color
	scale     float32
}

// maxSparks bounds the pictures that are kept. Quiet rows share one.
const maxSparks = 512

// sparkline returns a builder's activity as a picture, and has the board painted again when time would move it.
func (p painter) sparkline(b builder.Builder) image.Image {
	s := spark{ink: theme.Color(look.Muted), base: theme.Color(theme.ColorNameSeparator), scale: p.Scale}
	if b.Detail != nil {
		s.buckets = b.Detail.Activity.At(p.now)
	}
	if b.Status == builder.Working {
		s.ink = theme.Color(look.Moss)
	}
	if s.buckets != (spark{}).buckets {
		p.repaintAt(p.now.Truncate(builder.ActivityBucket).Add(builder.ActivityBucket))
	}
	if p.sparks[s] == nil {
		if len(p.sparks) >= maxSparks {
			clear(p.sparks)
		}
		p.sparks[s] = s.draw()
	}
	return p.sparks[s]
}

func (s spark) draw() image.Image {
	pixels := func(units float32) int { return int(units*s.scale + 0.5) }
	picture := image.NewRGBA(image.Rect(0, 0, pixels(sparkWidth), pixels(sparkHeight)))
	for i, count := range s.buckets {
		height := float32(2)
		ink := s.base
		if count > 0 {
			height = 2 + (sparkHeight-2)*float32(min(count, builder.FullBucket))/float32(builder.FullBucket)
			ink = s.ink
		}
		left := pixels(float32(i*barWidth + 1))
		draw.Draw(picture, image.Rect(left, pixels(sparkHeight-height), left+pixels(barWidth-1), pixels(sparkHeight)),
			image.NewUniform(ink), image.Point{}, draw.Src)
	}
	return picture
}
