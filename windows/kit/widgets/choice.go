package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/windows/kit/look"
)

const choiceHeight, tabGap = 30, 20

// Choice is one of a few options. Unlike Fyne's radio group, it is one stop for Tab, and the arrows move it.
type Choice struct {
	Focusable
	Options []string
	// Selected is -1 while none is.
	Selected int
	// Upright stacks the options, and Tabs sets them as the heads of pages.
	Upright, Tabs bool
	// OnChanged and OnSubmitted may be nil.
	OnChanged, OnSubmitted func()
}

// NewChoice returns a choice of the first option.
func NewChoice(options ...string) *Choice {
	c := &Choice{Options: options}
	c.Paint = c.paint
	c.Least = func() fyne.Size {
		if c.Upright {
			return fyne.NewSize(0, choiceHeight*float32(len(c.Options)))
		}
		return fyne.NewSize(0, choiceHeight)
	}
	c.ExtendBaseWidget(c)
	return c
}

func (c *Choice) paint(s *Sketch) {
	if c.Tabs {
		c.paintTabs(s)
		return
	}
	whole := Box{W: c.Size().Width, H: c.Size().Height}
	s.Rect(whole, 7, look.MachineGround, "")
	for i, option := range c.Options {
		box := c.box(i)
		style := Style{Points: 13, Color: look.Muted}
		if i == c.Selected {
			s.Rect(Box{box.X + 3, box.Y + 3, box.W - 6, box.H - 6}, 5, look.Raised, theme.ColorNameInputBorder)
			style = Style{Points: 13, Bold: true}
		}
		margin := max(6, (box.W-style.Measure(option).Width)/2)
		if c.Upright {
			margin = 12
		}
		s.Text(Box{box.X + margin, box.Y, box.W - margin - 4, box.H}, option, style)
	}
	if c.Focused {
		s.Ring(whole, 7)
	}
}

func (c *Choice) paintTabs(s *Sketch) {
	for i, option := range c.Options {
		box := c.box(i)
		style := Quiet
		if i == c.Selected {
			style = Strong
			s.Rect(Box{box.X + tabGap/2, box.H - 2, box.W - tabGap, 2}, 0, theme.ColorNamePrimary, "")
		}
		if i == c.Selected && c.Focused {
			s.Ring(Box{box.X + 2, 1, box.W - 4, box.H - 5}, 5)
		}
		s.Text(Box{box.X + (box.W-style.Measure(option).Width)/2, 0, box.W, box.H - 3}, option, style)
	}
}

// TabsWidth returns the width that the options take as tabs.
func (c *Choice) TabsWidth() float32 {
	last := c.box(len(c.Options) - 1)
	return last.X + last.W
}

func (c *Choice) box(i int) (box Box) {
	size := c.Size()
	if c.Upright {
		height := size.Height / float32(len(c.Options))
		return Box{0, height * float32(i), size.Width, height}
	}
	// Each has the width of its words, and a share of what is left.
	spare := size.Width
	for _, option := range c.Options {
		spare -= Strong.Measure(option).Width
	}
	share := spare / float32(len(c.Options))
	if c.Tabs {
		share = tabGap
	}
	for _, option := range c.Options[:i+1] {
		box = Box{box.X + box.W, 0, Strong.Measure(option).Width + share, size.Height}
	}
	return box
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
			return
		}
	}
}

// TypedKey implements fyne.Focusable.
func (c *Choice) TypedKey(event *fyne.KeyEvent) {
	switch {
	case event.Name == fyne.KeyLeft, event.Name == fyne.KeyUp && !c.Tabs:
		c.Select(c.Selected - 1)
	case event.Name == fyne.KeyRight, event.Name == fyne.KeyDown && !c.Tabs:
		c.Select(c.Selected + 1)
	case event.Name == fyne.KeyReturn && c.OnSubmitted != nil:
		c.OnSubmitted()
	default:
		passKey(c, event)
	}
}
