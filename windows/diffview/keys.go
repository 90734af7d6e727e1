package diffview

import (
	"slices"
	"unicode"

	"fyne.io/fyne/v2"

	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Keys are those that work while the keyboard is with the patch.
func (v *View) Keys() []desk.Key {
	keys := []desk.Key{
		{Name: "N, P", Does: "In a diff, go to the next file or the one before"},
		{Name: "/", Does: "In a diff, find a text"},
		{Name: "S, T", Does: "In a diff, show it side by side, or show its tree"},
	}
	if v.review == nil {
		return keys
	}
	return append(keys,
		desk.Key{Name: "C, Enter", Does: "In a diff, comment on the lines that Up, Down and Shift have selected"},
		desk.Key{Name: "V", Does: "In a diff, mark the file as viewed"},
		desk.Key{Name: "E, X", Does: "In a diff, edit or resolve the selected comment"})
}

// TakeFocus gives the patch the keyboard.
func (v *View) TakeFocus() { v.window.Canvas().Focus(v.text) }

// HasFocus reports whether the keyboard is with a part of the view.
func (v *View) HasFocus() bool {
	focused, _ := v.window.Canvas().Focused().(fyne.CanvasObject)
	return focused == v.text || slices.Contains(v.Objects, focused)
}

// Scroll scrolls the patch by a key.
func (v *View) Scroll(key fyne.KeyName) { widgets.ScrollByKey(v.text.Scroll, key) }

func (v *View) typedRune(r rune) bool {
	at := v.places[min(v.text.Caret().Line, len(v.places)-1)]
	switch unicode.ToLower(r) {
	case 'n':
		v.goTo(v.current + 1)
	case 'p':
		v.goTo(v.current - 1)
	case '/':
		v.finder.open()
	case 's':
		v.toggleSplit()
	case 't':
		v.toggleTree()
	case 'c':
		v.comment()
	case 'v':
		v.toggleViewed(v.current)
	case 'e':
		if at.comment != nil {
			v.review.Edit(*at.comment)
		}
	case 'x':
		if at.comment != nil {
			v.review.Resolve(*at.comment)
		}
	default:
		// Or a word that was meant for the reply box would be half there and half here.
		return unicode.IsLetter(r)
	}
	return true
}

func (v *View) typedKey(key fyne.KeyName) bool {
	caret := v.text.Caret()
	switch {
	case key == fyne.KeyDown:
		v.step(+1)
	case key == fyne.KeyUp:
		v.step(-1)
	case v.split && (key == fyne.KeyLeft || key == fyne.KeyRight):
		v.text.SelectLine(widgets.Part{Line: min(caret.Line, len(v.places)-1), Right: key == fyne.KeyRight}, false)
	case key == fyne.KeyF3:
		v.finder.step()
	case key == fyne.KeyEscape && v.finder.field.Visible():
		v.finder.close()
	default:
		return false
	}
	return true
}

// step selects the next line or the one before. Where the selection is out of sight, it begins at the first line of code in view.
func (v *View) step(by int) {
	caret := v.text.Caret()
	if v.text.Chosen() != nil && caret.Line >= v.text.Top() && caret.Line <= v.text.Bottom() {
		caret.Line = max(0, min(caret.Line+by, len(v.places)-1))
		v.text.SelectLine(caret, widgets.Shifted())
		return
	}
	line := v.text.Top()
	for line < v.text.Bottom() && v.places[line].hunk == nil {
		line++
	}
	v.text.SelectLine(widgets.Part{Line: line, Right: v.split}, false)
}
