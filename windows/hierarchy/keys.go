package hierarchy

import (
	"slices"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/muster-app/muster/windows/kit/desk"
)

func (v *View) keys() []desk.Key {
	return slices.Concat([]desk.Key{
		{Name: "Arrows", Does: "Select, or with Shift select several"},
		{Name: "Ctrl+A", Does: "Select all that are shown", Shortcut: &fyne.ShortcutSelectAll{}, Do: v.board.selectAll},
		{Name: "Enter", Does: "Open the menu of what is selected"},
		{Name: "Space", Does: "Select the next that needs you"},
		desk.Ctrl(fyne.KeyM, "Show only those that need you", v.toggleNeedsMe),
		desk.Ctrl(fyne.KeyF, "Search, as any letter does", func() { v.window.Canvas().Focus(v.search) }),
		desk.Ctrl(fyne.KeyL, "Fold or unfold the workspace", func() { v.toggleFold(v.board.selected.Home()) }),
		desk.Ctrl(fyne.KeyD, "Switch between compact and roomy rows", v.toggleDensity),
		{Name: "F10", Does: "Open the menu More"},
	}, v.pane.Keys())
}

// typedRune types into the search, and leaves the focus on the board, so that the arrows and Enter go on working.
func (v *View) typedRune(r rune) {
	switch {
	case v.filter.text == "" && v.pane.Digit(r):
	case v.pane.HasFocus():
		v.pane.Write(string(r))
	case r == ' ' && v.filter.text == "":
		v.jump()
	default:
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
			v.board.TakeFocus()
			v.board.reveal(one)
			v.showMenu(*one.item, v.board.menuPoint(one))
		}
	default:
		if v.picture.Visible() && v.board.move(name) {
			v.board.TakeFocus()
		}
	}
}

// escape undoes one thing at a time. It never closes this window, which is meant to stay open.
func (v *View) escape() {
	switch {
	case v.pane.HasFocus():
	case v.filter.text != "":
		v.search.SetText("")
	case v.window.Bar.Dismiss():
	case len(v.board.several) > 0:
		v.board.choose(v.board.current())
	case v.split():
		v.closePane()
	case v.filter.needsMe:
		v.toggleNeedsMe()
	}
	if v.picture.Visible() {
		v.board.TakeFocus()
	}
}

// jump selects the next builder that needs the user.
func (v *View) jump() {
	if v.board.arranged.nextNeeding(key{}).item == nil {
		v.search.SetText("") // it may be hiding them
	}
	for _, need := range v.window.Snapshot.Inbox() {
		if need.Incoming == nil && slices.Contains(v.shape.Folded, need.Home()) {
			v.shape.setFolded(need.Home(), false)
			v.reshaped()
		}
	}
	if next := v.board.arranged.nextNeeding(v.board.selected); next.item != nil {
		v.board.TakeFocus()
		v.board.choose(next)
	}
}
