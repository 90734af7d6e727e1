package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/muster-app/muster/windows/kit/look"
)

const buttonHeight, buttonMargin = 30, 12

// Button is the one kind of button. Enter presses it too, its focus is a ring, and that scrolls it into view.
type Button struct {
	Focusable
	Text       string
	Importance widget.Importance
	OnTapped   func()
	// Icon, if set, stands in place of the text, which is then its tooltip.
	Icon look.Mark
	// Lead, if set, stands before the text.
	Lead look.Mark
	// On marks one that stands for something switched on.
	On bool
	// Within is the scroller that holds it, if one does.
	Within            *container.Scroll
	disabled, hovered bool
}

// NewButton returns a button. One with no label is hidden.
func NewButton(label string, importance widget.Importance, pressed func()) *Button {
	b := &Button{Text: label, Importance: importance, OnTapped: pressed}
	b.Hidden = label == ""
	b.Paint = b.paint
	b.Least = func() fyne.Size {
		if b.Icon != (look.Mark{}) {
			return fyne.NewSquareSize(buttonHeight)
		}
		return fyne.NewSize(b.style().Measure(b.Text).Width+2*buttonMargin+b.leadWidth(), buttonHeight)
	}
	b.ExtendBaseWidget(b)
	return b
}

// NewIconButton returns a button that shows an icon, and its label as a tooltip.
func NewIconButton(icon look.Mark, label string, pressed func()) *Button {
	b := NewButton(label, widget.LowImportance, pressed)
	b.Icon = icon
	return b
}

func (b *Button) style() Style {
	filled := b.Importance == widget.HighImportance || b.Importance == widget.DangerImportance
	style := Style{Points: 13, Bold: filled}
	if b.disabled {
		return style.In(theme.ColorNameDisabled)
	}
	if filled {
		return style.In(theme.ColorNameForegroundOnPrimary)
	}
	return style
}

func (b *Button) paint(s *Sketch) {
	size := b.Size()
	box := Box{0, (size.Height - buttonHeight) / 2, size.Width, buttonHeight}
	face := Box{box.X + 1, box.Y + 1, box.W - 2, box.H - 2}
	if b.Focused {
		s.Ring(box, 7)
		face = Box{box.X + 3, box.Y + 3, box.W - 6, box.H - 6}
	}
	switch {
	case b.On:
		s.Rect(face, 6, theme.ColorNamePressed, "")
	case b.Importance == widget.LowImportance:
	case b.disabled:
		s.Rect(face, 6, theme.ColorNameDisabledButton, "")
	case b.Importance == widget.HighImportance:
		s.Rect(face, 6, theme.ColorNamePrimary, "")
	case b.Importance == widget.DangerImportance:
		s.Rect(face, 6, theme.ColorNameError, "")
	default:
		s.Rect(face, 6, look.Card, theme.ColorNameInputBorder)
	}
	if b.hovered && !b.disabled {
		s.Rect(face, 6, theme.ColorNameHover, "")
	}
	if b.Icon != (look.Mark{}) {
		s.Mark(Box{X: (box.W - MarkSize) / 2, Y: box.Y, H: box.H}, b.Icon)
		s.Tip(box, b.Text)
		return
	}
	if b.leadWidth() > 0 {
		s.Mark(box.From(buttonMargin-4), b.Lead)
		box = box.From(b.leadWidth())
	}
	style := b.style()
	s.Text(box.From(box.X+max(2, (box.W-style.Measure(b.Text).Width)/2)), b.Text, style)
}

func (b *Button) leadWidth() float32 {
	if b.Lead == (look.Mark{}) {
		return 0
	}
	return MarkSize
}

// Set changes the label, hiding the button if that is empty, and enables or disables it.
func (b *Button) Set(label string, enabled bool) {
	SetVisible(b, label != "")
	if b.Text != label || b.disabled == enabled {
		b.Text = label
		b.disabled = !enabled
		b.Refresh()
	}
}

// Enable implements fyne.Disableable.
func (b *Button) Enable() { b.Set(b.Text, true) }

// Disable implements fyne.Disableable.
func (b *Button) Disable() { b.Set(b.Text, false) }

// Disabled implements fyne.Disableable.
func (b *Button) Disabled() bool { return b.disabled }

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	if !b.disabled && b.Visible() && b.OnTapped != nil {
		b.OnTapped()
	}
}

// Below returns the point of the canvas at which the button's menu opens.
func (b *Button) Below() fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(b).AddXY(0, b.Size().Height+2)
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		b.Tapped(nil)
	default:
		passKey(b, event)
	}
}

// TypedRune implements fyne.Focusable.
func (b *Button) TypedRune(r rune) {
	if r != ' ' {
		passRune(b, r)
	}
}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() {
	b.Focusable.FocusGained()
	revealWithin(b.Within, b)
}

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(event *desktop.MouseEvent) {
	b.ShowTip(event)
	if !b.hovered {
		b.hovered = true
		b.Refresh()
	}
}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	b.Focusable.MouseOut()
	b.hovered = false
	b.Refresh()
}
