package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/app/builder"
)

// Mark is a shape and a colour. It always stands beside a word.
type Mark struct {
	name, path string
	Color      fyne.ThemeColorName
}

const (
	disc = "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3z"
	ring = disc + "M8 4.8a3.2 3.2 0 1 1 0 6.4 3.2 3.2 0 0 1 0-6.4z"
)

// The marks that are no status.
var (
	Queued   = Mark{"queued", "M2 6.8h2.4v2.4H2zM6.8 6.8h2.4v2.4H6.8zM11.6 6.8H14v2.4h-2.4z", Muted}
	Starting = Mark{"starting", "M4.5 2.8 13.2 8l-8.7 5.2z", Moss}
	Done     = Mark{"done", "M6.4 12.8 2 8.4l1.6-1.6 2.8 2.8 6-6L14 5.2z", Moss}
	Failed   = Mark{"failed", "M4.6 3 8 6.4 11.4 3 13 4.6 9.6 8l3.4 3.4-1.6 1.6L8 9.6 4.6 13 3 11.4 6.4 8 3 4.6z", theme.ColorNameError}
	Paused   = Mark{"paused", "M4 3.5h3v9H4zM9 3.5h3v9H9z", Muted}
	Removed  = Mark{"removed", "M3 6.9h10v2.2H3z", Muted}
)

var statusMarks = map[builder.Status]Mark{
	builder.Working: {"working", disc, Moss},
	builder.Waiting: {"waiting", "M8 1.8 14.2 8 8 14.2 1.8 8z", Rust},
	builder.Idle:    {"idle", ring, Muted},
	builder.Stalled: {"stalled", "M8 2.4 14 13H2z", Ochre},
	builder.Stopped: {"stopped", "M3.5 3.5h9v9h-9z", Muted},
	builder.Unknown: {"unknown", "M3 3h4v2H5v2H3zM9 3h4v4h-2V5H9zM3 9h2v2h2v2H3zM11 9h2v4H9v-2h2z", Muted},
}

// StatusMark returns a status's mark.
func StatusMark(status builder.Status) Mark { return statusMarks[status] }

// Icon returns the mark as an icon that follows the theme.
func (m Mark) Icon() fyne.Resource {
	svg := `<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16" viewBox="0 0 16 16"><path fill="#000" d="` + m.path + `"/></svg>`
	return theme.NewColoredResource(fyne.NewStaticResource("mark-"+m.name+".svg", []byte(svg)), m.Color)
}
