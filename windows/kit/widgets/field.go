package widgets

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Field is a text input that leaves Tab, Esc and the keys that it has no use for to its window.
type Field struct {
	widget.Entry
	// Within is the scroller that holds it, if one does.
	Within *container.Scroll
}

// NewField returns an empty input of one row.
func NewField(hint string) *Field {
	field := &Field{}
	field.PlaceHolder = hint
	field.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	field.ExtendBaseWidget(field)
	return field
}

// SetText puts the cursor after the text. Fyne's own leaves it in front, where typing would then go.
func (f *Field) SetText(text string) {
	f.CursorColumn = utf8.RuneCountInString(text)
	f.Entry.SetText(text)
}

// FocusGained implements fyne.Focusable.
func (f *Field) FocusGained() {
	f.Entry.FocusGained()
	revealWithin(f.Within, f)
}

// AcceptsTab implements fyne.Tabbable.
func (*Field) AcceptsTab() bool { return false }

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	vertical := slices.Contains([]fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown}, event.Name)
	if event.Name == fyne.KeyEscape || event.Name == fyne.KeyF3 || event.Name == fyne.KeyF10 || vertical && !f.MultiLine {
		passKey(f, event)
		return
	}
	f.Entry.TypedKey(event)
}

// TypedShortcut submits on Ctrl+Enter, and leaves the shortcuts for quitting and the settings to its window.
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	keys, custom := shortcut.(*desktop.CustomShortcut)
	switch {
	case custom && keys.KeyName == fyne.KeyReturn && f.OnSubmitted != nil:
		f.OnSubmitted(f.Text)
	case custom && (keys.KeyName == fyne.KeyQ || keys.KeyName == fyne.KeyComma):
		if canvas, takes := fyne.CurrentApp().Driver().CanvasForObject(f).(fyne.Shortcutable); takes {
			canvas.TypedShortcut(shortcut)
		}
	default:
		f.Entry.TypedShortcut(shortcut)
	}
}

// Check is a check box that leaves other keys than Space to its window.
type Check struct{ widget.Check }

// NewCheck returns a check box.
func NewCheck(label string, checked bool) *Check {
	check := &Check{}
	check.Text = label
	check.Checked = checked
	check.ExtendBaseWidget(check)
	return check
}

// TypedKey implements fyne.Focusable.
func (c *Check) TypedKey(event *fyne.KeyEvent) { passKey(c, event) }

// Matches reports whether each word of a filter is in one of some texts, in any case.
func Matches(filter string, texts ...string) bool {
	if filter == "" {
		return true
	}
	all := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(filter)), func(word string) bool { return !strings.Contains(all, word) })
}
