package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Focusable is a drawing that Tab stops at. It leaves every key to its window, unless what embeds it takes some.
type Focusable struct {
	Pointable
	// Focused is for its painter, which must show that.
	Focused bool
}

// TakeFocus gives it the keyboard.
func (f *Focusable) TakeFocus() {
	if canvas := f.canvas(); canvas != nil {
		canvas.Focus(f.self.(fyne.Focusable))
	}
}

// FocusGained implements fyne.Focusable.
func (f *Focusable) FocusGained() {
	f.Focused = true
	f.Refresh()
}

// FocusLost implements fyne.Focusable.
func (f *Focusable) FocusLost() {
	f.Focused = false
	f.Refresh()
}

// TypedRune implements fyne.Focusable.
func (f *Focusable) TypedRune(r rune) { passRune(f.self, r) }

// TypedKey implements fyne.Focusable.
func (f *Focusable) TypedKey(event *fyne.KeyEvent) { passKey(f.self, event) }

// KeyDown implements desktop.Keyable.
func (f *Focusable) KeyDown(event *fyne.KeyEvent) { passPress(f.self, event, true) }

// KeyUp implements desktop.Keyable.
func (f *Focusable) KeyUp(event *fyne.KeyEvent) { passPress(f.self, event, false) }

func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// passKey hands a key that a focused widget has no use for to its window.
func passKey(from fyne.CanvasObject, event *fyne.KeyEvent) {
	if canvas := canvasOf(from); canvas != nil && canvas.OnTypedKey() != nil {
		canvas.OnTypedKey()(event)
	}
}

func passRune(from fyne.CanvasObject, r rune) {
	if canvas := canvasOf(from); canvas != nil && canvas.OnTypedRune() != nil && canvas.Overlays().Top() == nil {
		canvas.OnTypedRune()(r)
	}
}

// passPress lets the window tell a key that is held from one that is pressed again.
func passPress(from fyne.CanvasObject, event *fyne.KeyEvent, down bool) {
	canvas, hasKeys := canvasOf(from).(desktop.Canvas)
	switch {
	case !hasKeys || canvas.OnKeyDown() == nil:
	case down:
		canvas.OnKeyDown()(event)
	default:
		canvas.OnKeyUp()(event)
	}
}

func passShortcut(from fyne.CanvasObject, shortcut fyne.Shortcut) {
	if canvas, takes := canvasOf(from).(fyne.Shortcutable); takes {
		canvas.TypedShortcut(shortcut)
	}
}

// Shifted reports whether Shift is down.
func Shifted() bool {
	driver, hasKeys := fyne.CurrentApp().Driver().(desktop.Driver)
	return hasKeys && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

// Arranged is a layout by two functions, for a view that places its few parts itself.
type Arranged struct {
	Least   func() fyne.Size
	Arrange func(fyne.Size)
}

// MinSize implements fyne.Layout.
func (a Arranged) MinSize([]fyne.CanvasObject) fyne.Size { return a.Least() }

// Layout implements fyne.Layout.
func (a Arranged) Layout(_ []fyne.CanvasObject, size fyne.Size) { a.Arrange(size) }

// Place moves and resizes an object.
func Place(object fyne.CanvasObject, box Box) {
	object.Move(fyne.NewPos(box.X, box.Y))
	object.Resize(fyne.NewSize(box.W, box.H))
}
