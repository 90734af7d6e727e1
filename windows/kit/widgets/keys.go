package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// KeyOverOverlay takes a key that what lies over a window has no use for: Esc closes that, and some keys scroll it.
func KeyOverOverlay(overlay fyne.CanvasObject, key fyne.KeyName) {
	if key == fyne.KeyEscape {
		overlay.Hide()
	} else if scroll := scrollerIn(overlay); scroll != nil {
		ScrollByKey(scroll, key)
	}
}

// RuneOverOverlay takes what is typed while nothing of a dialog has the focus, as after a click beside its inputs.
// It goes to the first of those.
func RuneOverOverlay(canvas fyne.Canvas, r rune) {
	canvas.FocusNext()
	if field, isField := canvas.Focused().(*Field); isField {
		field.TypedRune(r)
	} else {
		canvas.Unfocus() // or a space would press a button
	}
}

func scrollerIn(object fyne.CanvasObject) *container.Scroll {
	switch object := object.(type) {
	case *container.Scroll:
		return object
	case *widget.PopUp:
		return scrollerIn(object.Content)
	case *fyne.Container:
		for _, child := range object.Objects {
			if scroll := scrollerIn(child); scroll != nil {
				return scroll
			}
		}
	}
	return nil
}
