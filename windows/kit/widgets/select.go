package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/windows/kit/look"
)

// Select is one of any number of options, which a menu lists.
type Select struct {
	Focusable
	Options []string
	// Selected is -1 while none is, and Hint shows then.
	Selected int
	Hint     string
	// OnChanged may be nil.
	OnChanged func()
}

// NewSelect returns one with an option selected.
func NewSelect(options []string, selected int) *Select {
	s := &Select{Options: options, Selected: selected}
	s.Paint = s.paint
	s.Least = func() fyne.Size {
		return fyne.NewSize(min(max(120, Body.Measure(s.Value()).Width+38), 220), choiceHeight)
	}
	s.ExtendBaseWidget(s)
	return s
}

// Value returns the selected option, or "".
func (s *Select) Value() string {
	if s.Selected < 0 {
		return ""
	}
	return s.Options[s.Selected]
}

func (s *Select) paint(sketch *Sketch) {
	box := Box{W: s.Size().Width, H: s.Size().Height}
	sketch.Rect(box, 6, theme.ColorNameInputBackground, theme.ColorNameInputBorder)
	if s.Focused {
		sketch.Ring(box, 6)
	}
	sketch.Mark(Box{X: box.W - MarkSize - 8, H: box.H}, look.Unfolded)
	inner := Box{8, 0, box.W - 36, box.H}
	if s.Selected < 0 {
		sketch.Text(inner, s.Hint, Quiet)
	} else {
		sketch.Text(inner, s.Value(), Body)
	}
}

func (s *Select) choose(i int) {
	s.Selected = min(max(0, i), len(s.Options)-1)
	s.Refresh()
	if s.OnChanged != nil {
		s.OnChanged()
	}
}

// Tapped implements fyne.Tappable.
func (s *Select) Tapped(*fyne.PointEvent) {
	var entries []Entry
	for i, option := range s.Options {
		entries = append(entries, Entry{Label: option, Do: func() { s.choose(i) }})
	}
	ShowMenu(s.canvas(), fyne.CurrentApp().Driver().AbsolutePositionForObject(s).AddXY(0, s.Size().Height), entries)
}

// TypedKey implements fyne.Focusable.
func (s *Select) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyUp, fyne.KeyLeft:
		s.choose(s.Selected - 1)
	case fyne.KeyDown, fyne.KeyRight:
		s.choose(s.Selected + 1)
	case fyne.KeySpace, fyne.KeyReturn:
		s.Tapped(nil)
	default:
		passKey(s, event)
	}
}
