package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Choice is one of a few options. Unlike Fyne's radio group, it is one stop for Tab, and the arrows move it.
type Choice struct {
	Drawing
	Options  []string
	Selected int
	// Upright stacks the options.
	Upright bool
	// OnChanged and OnSubmitted may be nil.
	OnChanged, OnSubmitted func()
	focused                bool
}

// NewChoice returns a choice of the first option.
func NewChoice(options ...string) *Choice {
	c := &Choice{Options: options}
	c.Paint, c.Least = c.paint, func() fyne.Size {
		rows := 1
		if c.Upright {
			rows = len(options)
		}
		return fyne.NewSize(0, 30*float32(rows))
	}
	c.ExtendBaseWidget(c)
	return c
}

func (c *Choice) paint(s *Sketch) {
	size := c.Size()
	var border fyne.ThemeColorName
	if c.focused {
		border = theme.ColorNamePrimary
	}
	s.Rect(Box{0, 0, size.Width, size.Height}, 6, theme.ColorNameBackground, border)
	for i, option := range c.Options {
		box, style := c.box(i), Body
		if i == c.Selected {
			s.Rect(Box{box.X + 3, box.Y + 3, box.W - 6, box.H - 6}, 4, theme.ColorNamePrimary, "")
			style = Strong.In(theme.ColorNameForegroundOnPrimary)
		}
		margin := max(6, (box.W-style.Measure(option).Width)/2)
		if c.Upright {
			margin = 10
		}
		s.Text(Box{box.X + margin, box.Y, box.W - margin - 4, box.H}, option, style)
	}
}

func (c *Choice) box(i int) Box {
	size := c.Size()
	count := float32(len(c.Options))
	if c.Upright {
		return Box{0, size.Height / count * float32(i), size.Width, size.Height / count}
	}
	return Box{size.Width / count * float32(i), 0, size.Width / count, size.Height}
}

// Select chooses an option.
func (c *Choice) Select(i int) {
	c.Selected = min(max(0, i), len(c.Options)-1)
	c.Refresh()
	if c.OnChanged != nil {
		c.OnChanged()
	}
}

// Tapped implements fyne.Tappable.
func (c *Choice) Tapped(event *fyne.PointEvent) {
	for i := range c.Options {
		if c.box(i).Holds(event.Position) {
			c.Select(i)
		}
	}
}

// FocusGained implements fyne.Focusable.
func (c *Choice) FocusGained() {
	c.focused = true
	c.Refresh()
}

// FocusLost implements fyne.Focusable.
func (c *Choice) FocusLost() {
	c.focused = false
	c.Refresh()
}

// TypedRune implements fyne.Focusable.
func (*Choice) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (c *Choice) TypedKey(event *fyne.KeyEvent) {
	switch {
	case event.Name == fyne.KeyLeft, event.Name == fyne.KeyUp:
		c.Select(c.Selected - 1)
	case event.Name == fyne.KeyRight, event.Name == fyne.KeyDown:
		c.Select(c.Selected + 1)
	case event.Name == fyne.KeyReturn && c.OnSubmitted != nil:
		c.OnSubmitted()
	default:
		passKey(c, event)
	}
}
