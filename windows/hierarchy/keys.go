package hierarchy

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/muster-app/muster/windows/kit/widgets"
)

func (v *View) bindKeys() {
	widgets.BindKeys(v.window, v.typedKey)
	canvas := v.window.Canvas()
	widgets.BindTyping(v.window, v.typedRune)
	bind := func(shortcut fyne.Shortcut, do func()) {
		canvas.AddShortcut(shortcut, func(fyne.Shortcut) {
			if canvas.Overlays().Top() == nil {
				do()
			}
		})
	}
	bind(&fyne.ShortcutUndo{}, func() { v.bar.Press(undo) })
	for name, do := range map[fyne.KeyName]func(){
		fyne.KeyF: func() { canvas.Focus(v.search) }, fyne.KeyM: v.toggleNeedsMe, fyne.KeyO: v.askWorkspace,
		fyne.KeyN: func() { v.askSpawn(v.board.selected.Home(), false) },
	} {
		bind(&desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault}, do)
	}
}

// typedRune types into the filter, and leaves the focus on the board, so that the arrows and Enter go on working.
func (v *View) typedRune(r rune) {
	if r == ' ' && v.filter.text == "" {
		v.jump()
	} else {
		v.search.SetText(v.filter.text + string(r))
	}
}

func (v *View) typedKey(name fyne.KeyName) {
	switch name {
	case fyne.KeyF3:
		v.jump()
	case fyne.KeyF10:
		v.showMore()
	case fyne.KeyBackspace:
		_, size := utf8.DecodeLastRuneInString(v.filter.text)
		v.search.SetText(v.filter.text[:len(v.filter.text)-size])
	case fyne.KeyEscape:
		v.escape()
	case fyne.KeyReturn, fyne.KeyEnter, desktop.KeyMenu:
		if one := v.board.current(); one.item != nil {
			v.window.Canvas().Focus(v.board)
			v.board.choose(one)
			v.showMenu(*one.item, v.board.menuPoint(one))
		}
	default:
		if v.picture.Visible() && v.board.move(name) {
			v.window.Canvas().Focus(v.board)
		}
	}
}

// escape undoes one thing at a time. It never closes this window, which is meant to stay open.
func (v *View) escape() {
	switch {
	case v.filter.text != "":
		v.search.SetText("")
	case v.bar.Dismiss():
	case v.filter.needsMe:
		v.toggleNeedsMe()
	}
	if v.picture.Visible() {
		v.window.Canvas().Focus(v.board)
	}
}

// jump selects the next builder that needs the user.
func (v *View) jump() {
	if v.board.arranged.nextNeeding(key{}).item == nil {
		v.search.SetText("") // it may be hiding them
	}
	if next := v.board.arranged.nextNeeding(v.board.selected); next.item != nil {
		v.window.Canvas().Focus(v.board)
		v.board.choose(next)
	}
}
