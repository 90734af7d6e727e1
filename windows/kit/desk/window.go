package desk

import (
	"context"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/role"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Window is what the views of one window share. It belongs to Fyne's goroutine.
type Window struct {
	fyne.Window
	*Desk
	Bar *Bar
	// Snapshot is the latest. Known is false until the first, and Lost true while it may be out of date.
	Snapshot    builder.Snapshot
	Known, Lost bool
	// Go shows a view in place, by the word that would open its window. Leave is Esc with nothing left to undo.
	Go    func(word string)
	Leave func()
	// Arrange places the window's parts again, and Help shows its keys.
	Arrange, Help func()
	// Repeating is true while what is typed comes from a key that is held down.
	Repeating bool

	page   *Page
	redraw *time.Timer
	due    time.Time
	// down is true from a key's press to its release, and fresh until that has typed.
	down, fresh bool
}

// Page is a view, as its window sees it. Only Content and Draw are needed.
type Page struct {
	Content fyne.CanvasObject
	// Draw brings it up to date with the window's snapshot. It is called only while the view is shown.
	Draw func()
	// Enter is called each time that the view comes to be shown, with a context that ends when it no longer is.
	Enter func(context.Context)
	// Hear takes the rest of the word that has asked for the view.
	Hear func(role.Word)
	// Key and Rune get what the focused widget has no use for.
	Key  func(fyne.KeyName)
	Rune func(rune)
	// Keys are for the list of keys. Those with a shortcut are bound too.
	Keys []Key
	// Chosen returns the builder that is selected.
	Chosen func() builder.Ref
	// Detailed asks for snapshots with what costs git to know.
	Detailed bool
}

// Key is a line in the list of keys.
type Key struct {
	Name, Does string
	Shortcut   fyne.Shortcut
	Do         func()
}

// Ctrl returns the shortcut of a key with Ctrl, or on a Mac with Command.
func Ctrl(name fyne.KeyName, does string, do func()) Key {
	shortcut := &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault}
	return Key{Name: "Ctrl+" + string(name), Does: does, Shortcut: shortcut, Do: do}
}

// NewWindow returns a window at the size that the last of its kind was closed at.
func (d *Desk) NewWindow(kind string, usual fyne.Size, closed func()) *Window {
	w := &Window{Window: fyne.CurrentApp().NewWindow("Muster"), Desk: d, page: &Page{Draw: func() {}}}
	w.Go = func(string) {}
	w.Leave = w.Close
	w.Arrange = func() {}
	w.Help = func() {}
	w.Bar = newBar(w)
	file := filepath.Join(d.Data, "window-"+kind+".json")
	size, err := safefile.ReadJSON[fyne.Size](file)
	if err != nil || min(size.Width, size.Height) < 200 || max(size.Width, size.Height) > 8000 {
		size = usual
	}
	w.SetPadded(false)
	w.Resize(size)
	w.CenterOnScreen()
	w.SetOnClosed(func() {
		if now := w.Canvas().Size(); now != size {
			_ = safefile.WriteJSON(file, now) // the next one then has the usual size
		}
		w.page = &Page{Draw: func() {}}
		d.saveDrafts()
		closed()
	})
	w.bindKeys()
	return w
}

// SetPage gives the keys to a view.
func (w *Window) SetPage(page *Page) {
	for _, key := range w.page.Keys {
		if key.Shortcut != nil {
			w.Canvas().RemoveShortcut(key.Shortcut)
		}
	}
	w.page = page
	w.Bind(page.Keys...)
}

// Page returns the view that is shown.
func (w *Window) Page() *Page { return w.page }

// Bind gives the window shortcuts. They do nothing while a dialog or a menu is open.
func (w *Window) Bind(keys ...Key) {
	for _, key := range keys {
		if key.Shortcut == nil {
			continue
		}
		w.Canvas().AddShortcut(key.Shortcut, func(fyne.Shortcut) {
			if w.Canvas().Overlays().Top() == nil {
				key.Do()
			}
		})
	}
}

func (w *Window) bindKeys() {
	canvas := w.Canvas()
	canvas.SetOnTypedKey(func(event *fyne.KeyEvent) {
		widgets.HideTip(canvas)
		if overlay := canvas.Overlays().Top(); overlay != nil {
			widgets.KeyOverOverlay(overlay, event.Name)
		} else if w.page.Key != nil {
			w.page.Key(event.Name)
		}
	})
	canvas.SetOnTypedRune(func(r rune) {
		w.Repeating = w.down && !w.fresh
		w.fresh = false
		switch {
		case canvas.Overlays().Top() != nil:
			widgets.RuneOverOverlay(canvas, r)
		case r == '?':
			w.Help()
		case w.page.Rune != nil:
			w.page.Rune(r)
		}
	})
	canvas.AddShortcut(Ctrl(fyne.KeyReturn, "", nil).Shortcut, func(fyne.Shortcut) { widgets.AcceptDialog(canvas) })
	if keys, hasKeys := canvas.(desktop.Canvas); hasKeys {
		keys.SetOnKeyDown(func(*fyne.KeyEvent) {
			w.down = true
			w.fresh = true
		})
		keys.SetOnKeyUp(func(*fyne.KeyEvent) { w.down = false })
	}
}

// Escape closes the notice, or else leaves.
func (w *Window) Escape() {
	if !w.Bar.Dismiss() {
		w.Leave()
	}
}

// FocusIfFree gives something the keyboard, unless that is taken.
func (w *Window) FocusIfFree(wanted fyne.Focusable) {
	if canvas := w.Canvas(); canvas.Focused() == nil && canvas.Overlays().Top() == nil {
		canvas.Focus(wanted)
	}
}

// RedrawAt has the view drawn again when time alone will have changed it. The zero time means never.
func (w *Window) RedrawAt(at time.Time) {
	if at.IsZero() || !w.due.IsZero() && !at.Before(w.due) {
		return
	}
	if w.redraw != nil {
		w.redraw.Stop()
	}
	w.due = at
	w.redraw = time.AfterFunc(time.Until(at), func() {
		w.ToUI(func() {
			w.due = time.Time{}
			w.page.Draw()
		})
	})
}

// Ago words how long ago something was, and has the view drawn again when that changes.
func (w *Window) Ago(then time.Time) string {
	words, changes := builder.Ago(then, time.Now())
	w.RedrawAt(changes)
	return words
}
