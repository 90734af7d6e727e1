package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Button is a button for the keyboard too: Enter presses it, and focus scrolls it into view.
type Button struct {
	widget.Button
	// Within is the scroller that holds it, if one does.
	Within *container.Scroll
}

// NewButton returns a button. One with no label is hidden.
func NewButton(label string, importance widget.Importance, pressed func()) *Button {
	button := &Button{}
	button.Text = label
	button.Importance = importance
	button.OnTapped = pressed
	button.Hidden = label == ""
	button.ExtendBaseWidget(button)
	return button
}

// Set changes the label, hiding the button if that is empty, and enables or disables it.
func (b *Button) Set(label string, enabled bool) {
	if b.Text != label {
		b.SetText(label)
	}
	SetVisible(b, label != "")
	if enabled && b.Disabled() {
		b.Enable()
	} else if !enabled && !b.Disabled() {
		b.Disable()
	}
}

// MinSize gives the label some room.
func (b *Button) MinSize() fyne.Size { return b.Button.MinSize().AddWidthHeight(12, 0) }

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		b.Tapped(nil)
	default:
		passKey(b, event)
	}
}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() {
	b.Button.FocusGained()
	revealWithin(b.Within, b)
}
