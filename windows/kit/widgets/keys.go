package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// BindKeys gives a window its keys. While something lies over it, Esc closes that, and no other key gets through.
func BindKeys(window fyne.Window, typed func(fyne.KeyName)) {
	window.Canvas().SetOnTypedKey(func(event *fyne.KeyEvent) {
		withMenu, hasMenu := window.(interface{ ShowMenu() })
		switch overlay := window.Canvas().Overlays().Top(); {
		case overlay == nil && hasMenu && event.Name == fyne.KeyF10:
			withMenu.ShowMenu()
		case overlay == nil:
			typed(event.Name)
		case event.Name == fyne.KeyEscape:
			overlay.Hide()
		default:
			if scroll := scrollerIn(overlay); scroll != nil {
				ScrollByKey(scroll, event.Name)
			}
		}
	})
}

// BindTyping gives a window what is typed while nothing has the focus. A click beside a dialog's inputs takes
// the focus from them, so then it goes to the first of those.
func BindTyping(window fyne.Window, typed func(rune)) {
	canvas := window.Canvas()
	canvas.SetOnTypedRune(func(r rune) {
		if canvas.Overlays().Top() == nil {
			typed(r)
			return
		}
		canvas.FocusNext()
		if field, isField := canvas.Focused().(*Field); isField {
			field.TypedRune(r)
		} else {
			canvas.Unfocus() // or a space would press a button
		}
	})
}

// BindScrollKeys gives a window the keys that scroll, and Esc to close it. Enter has no meaning
// of its own: the window may take the focus while the user types elsewhere.
func BindScrollKeys(window fyne.Window, scroll *container.Scroll) {
	BindKeys(window, func(key fyne.KeyName) {
		if !ScrollByKey(scroll, key) && key == fyne.KeyEscape {
			window.Close()
		}
	})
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

// passKey hands a key that a focused widget has no use for to its window.
func passKey(from fyne.CanvasObject, event *fyne.KeyEvent) {
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(from); canvas != nil && canvas.OnTypedKey() != nil {
		canvas.OnTypedKey()(event)
	}
}
